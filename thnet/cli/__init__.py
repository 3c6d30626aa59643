"""The `thnet` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

from __future__ import annotations

import argparse
import importlib
import io
import signal
import sys
from collections.abc import Sequence

from thnet import __version__
from thnet.messages import THNetError

COMMANDS = {
    "app": "Open the app in a browser.",
    "explain": "Judge one pair of sentences and show why.",
    "score": "Add a verdict to every row of a table of pairs.",
    "evaluate": "Measure a model on labelled pairs.",
    "train": "Train or fine-tune a model on labelled pairs.",
    "ablate": "Run a study that compares settings on labelled pairs.",
    "match": "Find the best FAQ entries for each question.",
    "topics": "Find the topics of a list of questions.",
    "dedupe": "Group the sentences of a list that mean the same.",
}


def build_parser(command: str | None = None) -> argparse.ArgumentParser:
    """The parser, with the options of `command` alone: only that command's module is imported."""
    parser = argparse.ArgumentParser(prog="thnet", description="Judge whether two Chinese sentences mean the same.")
    parser.add_argument("--version", action="version", version=f"thnet {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if name == command:
            module = importlib.import_module(f"thnet.cli.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows defaults to a code page without Chinese, and a file's name may not be Unicode at all.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # An exception, unlike the signal's own way, lets a command remove its drafts.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    args = build_parser(words[0] if words else None).parse_args(words)
    try:
        args.run(args)
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        return 1
    except (THNetError, OSError) as error:
        print(f"thnet: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
