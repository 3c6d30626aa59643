"""Which columns hold the sentences and the label: by the user's word, else by name, else the only ones that can."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from thnet.messages import THNetError
from thnet.tables import names
from thnet.tables.cells import filled
from thnet.tables.labels import holds_labels
from thnet.tables.reader import Table

Choice = str | int | None  # A column's name or, as text, its number from 1; an int is an index from 0.

_LETTER = re.compile(r"[^\W\d_]")
_PROSE = re.compile(r"[\u3400-\u9fff]|[A-Za-z] [A-Za-z]")


@dataclass(frozen=True)
class PairColumns:
    first: int
    second: int
    label: int | None = None

    def describe(self, table: Table) -> str:
        sentences = f"columns {table.columns[self.first]!r} and {table.columns[self.second]!r}"
        sheet = f" of sheet {table.source.sheet!r}" if table.source.sheet else ""
        label = "" if self.label is None else f", with the label column {table.columns[self.label]!r}"
        return sentences + sheet + label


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
                "Several columns of {file} could hold the sentences: {columns}.",
                command_hint="Choose two with --first and --second.",
                file=table.name,
                columns=_list(table, others),
            )
        if len(others) < wanted:
            raise THNetError(
                "Two columns of sentences are needed, and {file} has: {columns}.",
                command_hint="Give its delimiter with --delimiter, or the columns with --first and --second.",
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
    found = [0] if len(table.columns) == 1 else named(table, names.TEXT)
    # Beside the questions as they were asked, a standard question names their entry.
    found = [index for index in found if index not in named(table, names.STANDARD)] or found
    if not found:
        found = _text_columns(table, named(table, f"{names.ANSWER}|{names.CATEGORY}|{names.INTENT}"), wanted=1)
    if len(found) != 1:
        could_be_list = table.header is None and not table.source.typed
        raise THNetError(
            "Choose the column of {file} that holds the sentences. It could be: {columns}.",
            command_hint="Use --column"
            + (", or --delimiter none if each line is one sentence." if could_be_list else "."),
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
    """The columns that could hold sentences. Columns of codes, such as A-17, count only if there are too few others."""
    excluded = {*given, *named(table, f"{names.LABEL}|{names.IDENTIFIER}|{names.OUTPUT}")}
    values = {index: _values(table, index) for index in range(len(table.columns)) if index not in excluded}
    lettered = [index for index, texts in values.items() if _mostly(_LETTER, texts) and not holds_labels(texts)]
    prose = [index for index in lettered if _mostly(_PROSE, values[index])]
    return prose if len(prose) >= wanted else lettered


def _find_label(table: Table, sentences: set[int], *, needed: bool) -> int | None:
    """Any column of yes and no could be about something else, so its content counts only where there are no names."""
    others = [index for index in range(len(table.columns)) if index not in sentences]
    if table.header is None:
        found = [index for index in others if holds_labels(_values(table, index))]
    else:
        found = [index for index in named(table, names.LABEL) if index in others]
    if len(found) == 1 and (needed or _values(table, found[0])):
        return found[0]
    if not needed:
        return None
    if not others:
        raise no_room_for_labels(table)
    raise THNetError(
        "Choose the column of {file} that holds the labels. It could be: {columns}.",
        command_hint="Use --label.",
        file=table.name,
        columns=_list(table, found or others),
    )


def no_room_for_labels(table: Table) -> THNetError:
    return THNetError(
        "{file} has no column of labels. Add one named label, with 1 for the same meaning and 0 for a different one.",
        file=table.name,
    )


def _values(table: Table, column: int) -> list[str]:
    return filled([row.cells[column] for row in table.sample if row.fault is None])


def _mostly(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return 2 * sum(bool(pattern.search(text)) for text in texts) > len(texts)


def _list(table: Table, indices: Collection[int]) -> str:
    return ", ".join(table.columns[index][:40] for index in list(indices)[:20]) + (", …" if len(indices) > 20 else "")
