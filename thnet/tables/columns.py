"""Which columns hold the sentences and the label: by the user's word, else by name, else by content."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from thnet.messages import THNetError
from thnet.tables import names
from thnet.tables.cells import filled
from thnet.tables.labels import parse_label
from thnet.tables.reader import Table

Choice = str | int | None  # A column's name or, as text, its number from 1; an int is an index from 0.


@dataclass(frozen=True)
class PairColumns:
    first: int
    second: int
    label: int | None = None

    def describe(self, table: Table) -> str:
        names = [table.columns[index] for index in (self.first, self.second, self.label) if index is not None]
        return f"columns {', '.join(map(repr, names))}" + (
            f" of sheet {table.source.sheet!r}" if table.source.sheet else ""
        )


def find_column(table: Table, choice: str | int) -> int:
    """The index of the column that the user named."""
    if isinstance(choice, int) and 0 <= choice < len(table.columns):
        return choice
    wanted = str(choice).strip()
    for spelling in (table.columns, [name.lower() for name in table.columns]):
        for form in (wanted, wanted.lower()):
            if form in spelling:
                return spelling.index(form)
    if isinstance(choice, str) and wanted.isdecimal() and 0 < int(wanted) <= len(table.columns):
        return int(wanted) - 1
    raise THNetError(
        "{file} has no column {column}. Its columns are: {columns}.",
        file=table.name,
        column=choice,
        columns=_list(table, range(len(table.columns))),
    )


def find_pair_columns(
    table: Table, *, first: Choice = None, second: Choice = None, label: Choice = None, need_label: bool = False
) -> PairColumns:
    one, two, labels = (None if choice is None else find_column(table, choice) for choice in (first, second, label))
    if one is None or two is None:
        others = [index for index in _sentence_columns(table, given={one, two} - {None}) if index != labels]
        wanted = (one is None) + (two is None)
        if len(others) > wanted:
            raise THNetError(
                "Several columns of {file} could hold the sentences: {columns}. Choose two with --first and --second.",
                file=table.name,
                columns=_list(table, others),
            )
        if len(others) < wanted:
            raise THNetError(
                "Two columns of sentences are needed, and {file} has: {columns}. "
                "Check its delimiter, or choose them with --first and --second.",
                file=table.name,
                columns=_list(table, range(len(table.columns))),
            )
        one, two = (others.pop(0) if index is None else index for index in (one, two))
    if one == two or labels in (one, two):
        raise THNetError("Choose a different column of {file} for each sentence and for the label.", file=table.name)
    return PairColumns(one, two, _find_label(table, {one, two}, needed=need_label) if labels is None else labels)


def find_text_column(table: Table, choice: Choice = None) -> int:
    """The column of sentences in a list, or of questions in an FAQ."""
    if choice is not None:
        return find_column(table, choice)
    found = [0] if len(table.columns) == 1 else named(table, names.TEXT) or _text_columns(table, set(), wanted=1)
    if len(found) != 1:
        raise THNetError(
            "Choose the column of {file} that holds the sentences. It could be: {columns}.",
            file=table.name,
            columns=_list(table, found or range(len(table.columns))),
        )
    return found[0]


def named(table: Table, pattern: str) -> list[int]:
    return [index for index, name in enumerate(table.header or []) if names.matches(pattern, name)]


def _sentence_columns(table: Table, *, given: Collection[int | None]) -> list[int]:
    sides = [(named(table, first), named(table, second)) for first, second in names.PAIRS]
    for ones, twos in sides:
        found = [index for index in ones + twos if index not in given]
        if ones and twos and (len(found) == 2 - len(given) or not given):
            return found
    if not given and (halves := [index for ones, twos in sides[:3] for index in ones + twos]):
        return sorted(halves + named(table, names.TEXT))  # With sentence1 missing, a topic must not stand in for it.
    return _text_columns(table, given, wanted=2 - len(given))


def _text_columns(table: Table, given: Collection[int | None], *, wanted: int) -> list[int]:
    """The columns that read as sentences. Weaker signs count only while they leave enough columns."""
    excluded = {*given, *named(table, f"{names.LABEL}|{names.IDENTIFIER}|{names.OUTPUT}")}
    values = {index: _values(table, index) for index in range(len(table.columns)) if index not in excluded}
    found = [
        index
        for index, texts in values.items()
        if 2 * sum(bool(re.search(r"[^\W\d_]", text)) for text in texts) > len(texts) and not _holds_labels(texts)
    ]
    chinese = [index for index in found if 2 * sum(map(names.has_chinese, values[index])) > len(values[index])]
    found = chinese if len(chinese) >= wanted else found
    long = [index for index in found if sum(map(len, values[index])) > 4 * len(values[index])]
    return long if len(long) >= wanted else found


def _find_label(table: Table, sentences: set[int], *, needed: bool) -> int | None:
    found = [index for index in named(table, names.LABEL) if index not in sentences]
    if not found:
        excluded = {*sentences, *named(table, f"{names.IDENTIFIER}|{names.OUTPUT}")}
        others = [index for index in range(len(table.columns)) if index not in excluded]
        found = [index for index in others if _holds_labels(_values(table, index))]
    if not needed:
        return found[0] if len(found) == 1 and _values(table, found[0]) else None
    found = found or named(table, names.PREDICTION)  # Someone has corrected our own output.
    if len(found) > 1:
        raise THNetError(
            "Several columns of {file} could hold the label: {columns}. Choose one with --label.",
            file=table.name,
            columns=_list(table, found),
        )
    if not found:
        raise THNetError(
            "{file} has no column of labels such as 0 and 1. Add one, or choose it with --label.", file=table.name
        )
    return found[0]


def _values(table: Table, column: int) -> list[str]:
    return filled([row.cells[column] for row in table.sample if row.fault is None])


def _holds_labels(texts: list[str]) -> bool:
    labels = [parse_label(text) for text in texts]
    return any(labels) and labels.count(None) <= 0.1 * len(labels)


def _list(table: Table, indices: Collection[int]) -> str:
    return ", ".join(table.columns[index][:40] for index in list(indices)[:20]) + (", …" if len(indices) > 20 else "")
