"""Options that say how to read a table, for every command that takes one."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thnet.messages import THNetError
from thnet.tables.cells import DELIMITERS

if TYPE_CHECKING:
    from thnet.tables.columns import PairColumns
    from thnet.tables.reader import Table

_OUTPUTS = ("output", "report", "summary")
_NAMES_OR_PATHS = ("model", "compare", "lexicon")
_BUILT_IN = ("base", "paper", "default", "openhownet")


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """Options for a table of pairs."""
    group = _add_layout_options(parser, "")
    group.add_argument("--first", metavar="COLUMN", help="the first sentence's column: a name, or a number from 1")
    group.add_argument("--second", metavar="COLUMN", help="the second sentence's column")
    group.add_argument("--label", metavar="COLUMN", help="the label's column")


def add_list_options(parser: argparse.ArgumentParser, *, prefix: str = "") -> None:
    """Options for a table with one column of sentences. `prefix` tells a second table's options apart."""
    group = _add_layout_options(parser, prefix)
    group.add_argument(_flag(prefix, "column"), metavar="COLUMN", help="the sentences: a name, or a number from 1")


def layout_options(args: argparse.Namespace, *, prefix: str = "") -> dict[str, Any]:
    """Keyword arguments for `open_table`."""
    return {name: _value(args, prefix, name) for name in ("sheet", "header", "delimiter", "multiline")}


def column_options(args: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `find_pair_columns`."""
    return {name: getattr(args, name) for name in ("first", "second", "label")}


def pair_options(args: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `read_pairs`."""
    return layout_options(args) | column_options(args)


def open_pairs(path: Path, args: argparse.Namespace, *, need_label: bool = False) -> tuple[Table, PairColumns]:
    from thnet.tables.columns import find_pair_columns
    from thnet.tables.reader import open_table

    table = open_table(path, **layout_options(args))
    return table, find_pair_columns(table, **column_options(args), need_label=need_label)


def open_list(path: Path, args: argparse.Namespace, *, prefix: str = "") -> tuple[Table, int]:
    """A table and the index of its column of sentences."""
    from thnet.tables.columns import find_text_column
    from thnet.tables.reader import open_table

    with hints_for(prefix):
        table = open_table(path, **layout_options(args, prefix=prefix), as_list=not prefix)
        return table, find_text_column(table, _value(args, prefix, "column"))


@contextmanager
def hints_for(prefix: str) -> Iterator[None]:
    """Let the block's errors name a second table's options, such as --faq-header for --header."""
    try:
        yield
    except THNetError as error:
        if prefix:
            error.command_hint = re.sub(rf"--(no-)?(?!no-|{prefix}-)", rf"--\g<1>{prefix}-", error.command_hint)
        raise


def keep_inputs(args: argparse.Namespace, *outputs: Path | None) -> None:
    """Refuse an output that would replace what any other option names. Call it before slow work."""
    from thnet.tables.writer import check_apart

    for output in filter(None, outputs):
        check_apart(output, input_paths(args).values())


def input_paths(args: argparse.Namespace) -> dict[str, Path]:
    """The files and folders that a command reads, by option."""
    paths = {}
    for option, value in vars(args).items():
        may_be_path = option in _NAMES_OR_PATHS and value and value not in _BUILT_IN
        if (isinstance(value, Path) or may_be_path) and option not in _OUTPUTS and Path(value).exists():
            paths[option] = Path(value)
    return paths


def _add_layout_options(parser: argparse.ArgumentParser, prefix: str) -> argparse._ArgumentGroup:
    group = parser.add_argument_group(f"{prefix} table".strip(), "Each of these is found from the file unless given.")
    group.add_argument(_flag(prefix, "sheet"), metavar="SHEET", help="a workbook's sheet: a name, or a number from 1")
    group.add_argument(
        _flag(prefix, "header"), action=argparse.BooleanOptionalAction, help="whether a row names the columns"
    )
    group.add_argument(_flag(prefix, "delimiter"), metavar="CHAR", help=f"one character, or: {', '.join(DELIMITERS)}")
    group.add_argument(
        _flag(prefix, "multiline"),
        action=argparse.BooleanOptionalAction,
        help="whether a cell in quotes may run over several lines",
    )
    return group


def _flag(prefix: str, name: str) -> str:
    return f"--{prefix}-{name}" if prefix else f"--{name}"


def _value(args: argparse.Namespace, prefix: str, name: str) -> Any:
    return getattr(args, f"{prefix}_{name}" if prefix else name)
