"""Options that say how to read a table, for every command that takes one."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thnet.tables.cells import DELIMITERS

if TYPE_CHECKING:
    from thnet.tables.columns import PairColumns
    from thnet.tables.reader import Table


def add_table_options(parser: argparse.ArgumentParser, *, label: bool = True) -> None:
    """Options for a table of pairs."""
    group = _add_layout_options(parser, "")
    group.add_argument("--first", metavar="COLUMN", help="the first sentence's column: a name, or a number from 1")
    group.add_argument("--second", metavar="COLUMN", help="the second sentence's column")
    if label:
        group.add_argument("--label", metavar="COLUMN", help="the label's column")


def add_list_options(parser: argparse.ArgumentParser, *, prefix: str = "") -> None:
    """Options for a table with one column of sentences. `prefix` tells a second table's options apart."""
    group = _add_layout_options(parser, prefix)
    group.add_argument(_flag(prefix, "column"), metavar="COLUMN", help="the sentences: a name, or a number from 1")


def layout_options(args: argparse.Namespace, *, prefix: str = "") -> dict[str, Any]:
    """Keyword arguments for `open_table`."""
    sheet, header, delimiter = (_value(args, prefix, name) for name in ("sheet", "header", "delimiter"))
    return {"sheet": sheet, "header": header, "delimiter": DELIMITERS.get(delimiter)}


def column_options(args: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `find_pair_columns`."""
    return {name: getattr(args, name, None) for name in ("first", "second", "label")}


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

    table = open_table(path, **layout_options(args, prefix=prefix))
    return table, find_text_column(table, _value(args, prefix, "column"))


def _add_layout_options(parser: argparse.ArgumentParser, prefix: str) -> argparse._ArgumentGroup:
    group = parser.add_argument_group(f"{prefix} table".strip(), "Each of these is found from the file unless given.")
    group.add_argument(_flag(prefix, "sheet"), metavar="SHEET", help="a workbook's sheet: a name, or a number from 1")
    group.add_argument(
        _flag(prefix, "header"), action=argparse.BooleanOptionalAction, help="whether a row names the columns"
    )
    group.add_argument(_flag(prefix, "delimiter"), choices=list(DELIMITERS), help="what separates the cells")
    return group


def _flag(prefix: str, name: str) -> str:
    return f"--{prefix}-{name}" if prefix else f"--{name}"


def _value(args: argparse.Namespace, prefix: str, name: str) -> Any:
    return getattr(args, f"{prefix}_{name}" if prefix else name)
