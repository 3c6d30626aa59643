"""`thnet app`: serve the app."""

from __future__ import annotations

import argparse
import os
import sys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, help="default: 8501, or the next free one")
    parser.add_argument("--host", help="default: 127.0.0.1, this machine only; 0.0.0.0 shares the app, with no login")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to 65535")
    return int(text)


def run(args: argparse.Namespace) -> None:
    from thnet.ui.server import is_shared, serve

    if is_shared(args.host):
        print("THNet has no login: whoever reaches this address can use its models and jobs.", file=sys.stderr)
    desktop = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    serve(host=args.host, port=args.port, open_browser=desktop and sys.stdout.isatty() and not args.no_browser)
