"""An FAQ as teams keep it: entries, each with one or more phrasings, read from a table and written back like it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from thnet.messages import Message, THNetError
from thnet.tables.cells import Cell, as_text
from thnet.tables.columns import named
from thnet.tables.faq_layout import MAX_PHRASINGS, FaqLayout, find_faq_layout
from thnet.tables.names import ANSWER
from thnet.tables.reader import Row, Table, open_table
from thnet.tables.writer import write_table

_SEPARATOR = re.compile(r"\r?\n|\r|[|｜]+|#{2,}")
_LIST_SEPARATOR = re.compile(rf"{_SEPARATOR.pattern}|[;；]")  # In a column of further phrasings.
# Questions that share such an answer have nothing else in common.
_BARE_ANSWER = re.compile(
    r"(?:不?(?:可以|能|是|支持|需要|会|行)的?|否|没?有|暂?无|略|同上|待定|待补充|yes|no|n/a|tbd)?\W*", re.I
)


@dataclass
class FaqEntry:
    cells: list[Cell]  # Of each column, the first that is not blank in the entry's rows.
    phrasings: list[str] = field(default_factory=list)  # Never empty, and the first is the entry's question.
    rows: list[int] = field(default_factory=list)  # Of each phrasing, as a spreadsheet numbers them.
    name: str = ""  # Its intent, in an FAQ that names them.

    @property
    def question(self) -> str:
        return self.phrasings[0]


@dataclass(frozen=True)
class FaqTable:
    table: Table
    layout: FaqLayout
    entries: list[FaqEntry]
    left_out: dict[int, Message] = field(default_factory=dict)  # Why a row is in no entry, by its number.

    @property
    def other_columns(self) -> list[int]:
        """The columns that hold no phrasings."""
        asked = {self.layout.question, *self.layout.phrasings}
        return [column for column in range(len(self.table.columns)) if column not in asked]

    def describe(self) -> Message:
        """What was understood, for a person to check."""
        columns, layout = self.table.columns, self.layout
        return Message(
            "{file}: {entries:,} entries with {phrasings:,} phrasings, from {columns}. "
            "Rows with the same “{entry}” are one entry.",
            file=self.table.name,
            entries=len(self.entries),
            phrasings=sum(len(entry.phrasings) for entry in self.entries),
            columns=", ".join(columns[column] for column in (layout.question, *layout.phrasings)),
            entry=columns[layout.question if layout.entry is None else layout.entry],
        )


def read_faq(source: Table | Path | str, layout: FaqLayout | None = None) -> FaqTable:
    """The entries, in the order of their first rows. Rows with different answers are never one entry."""
    table = source if isinstance(source, Table) else open_table(source)
    layout = layout or find_faq_layout(table)
    answers = named(table, ANSWER)[:1]
    entries: list[FaqEntry] = []
    by_key: dict[str, dict[str, FaqEntry]] = {}  # Then by answer.
    left_out: dict[int, Message] = {}
    above: FaqEntry | None = None
    count = 0
    for row in table.rows():
        phrasings = _phrasings(row, layout)
        count += max(len(phrasings), 1)
        if count > MAX_PHRASINGS:
            raise THNetError(
                "{file} has over {limit:,} phrasings. Split it, for example by topic.",
                file=table.name,
                limit=MAX_PHRASINGS,
            )
        if (fault := row.fault_in(layout.question, *layout.phrasings)) or not phrasings:
            left_out[row.number] = fault or Message("The row has no question.")
            above = None
            continue
        answer = row.text(answers[0]).strip() if answers else ""
        if above and _continues(row, layout) and (not answer or answer == as_text(above.cells[answers[0]]).strip()):
            entry = above
        else:
            key = _key(row, layout, answers)
            same_key = by_key.setdefault(key or phrasings[0], {})
            entry = _entry_with(answer, same_key) or FaqEntry(list(row.cells))
            if not entry.phrasings:
                entries.append(entry)
                same_key[answer] = entry
                entry.name = "" if layout.entry in answers else key
        _add(entry, row, phrasings)
        above = entry
    if not entries:
        column = table.columns[layout.question]
        raise THNetError("{file} has no question in its column “{column}”.", file=table.name, column=column)
    for entry in entries:
        _drop_repeats(entry)
    return FaqTable(table, layout, entries, left_out)


def write_entries(path: Path, faq: FaqTable, entries: Sequence[tuple[str, Sequence[str]]]) -> None:
    """New entries, each a name and its phrasings, as rows to paste under those of `faq`.

    Where only the answer holds an entry's rows together, the name stands in for it.
    """
    layout = faq.layout

    def rows() -> Iterator[list[Cell]]:
        for name, phrasings in entries:
            # A separator inside a phrasing would cut it in two when the rows are read.
            whole = [_LIST_SEPARATOR.sub("，", phrasing.strip()) for phrasing in phrasings]
            for cells in _spread(whole, layout, separator):
                cells |= {} if layout.entry is None else {layout.entry: name}
                yield [cells.get(column, "") for column in range(len(faq.table.columns))]

    separator = _usual_separator(faq)
    write_table(path, faq.table.header or faq.table.columns, rows())


def _phrasings(row: Row, layout: FaqLayout) -> list[str]:
    found = _split(row.cells[layout.question], _SEPARATOR)
    return found + [text for column in layout.phrasings for text in _split(row.cells[column], _LIST_SEPARATOR)]


def _split(cell: Cell, separator: re.Pattern[str]) -> list[str]:
    parts = map(as_text, cell) if isinstance(cell, list) else separator.split(as_text(cell))
    return [part.strip() for part in parts if part.strip()]


def _continues(row: Row, layout: FaqLayout) -> bool:
    """Whether the row leaves blank what would name its entry, as the rows under a merged cell do."""
    if layout.entry is not None and row.text(layout.entry).strip():
        return False
    return layout.fill_down or not row.text(layout.question).strip()


def _key(row: Row, layout: FaqLayout, answers: list[int]) -> str:
    """What the rows of one entry share; empty if that is their question."""
    key = "" if layout.entry is None else row.text(layout.entry).strip()
    return "" if layout.entry in answers and _BARE_ANSWER.fullmatch(key) else key


def _entry_with(answer: str, by_answer: dict[str, FaqEntry]) -> FaqEntry | None:
    """Of the entries with one key, that with this answer. A blank answer agrees with any."""
    if not answer:
        return next(reversed(by_answer.values()), None)
    if "" in by_answer:
        by_answer[answer] = by_answer.pop("")
    return by_answer.get(answer)


def _add(entry: FaqEntry, row: Row, phrasings: list[str]) -> None:
    entry.phrasings += phrasings
    entry.rows += [row.number] * len(phrasings)
    entry.cells = [old if as_text(old).strip() else new for old, new in zip(entry.cells, row.cells, strict=True)]


def _drop_repeats(entry: FaqEntry) -> None:
    first_rows: dict[str, int] = {}
    for phrasing, row in zip(entry.phrasings, entry.rows, strict=True):
        first_rows.setdefault(phrasing, row)
    entry.phrasings, entry.rows = list(first_rows), list(first_rows.values())


def _usual_separator(faq: FaqTable) -> str | None:
    """What the FAQ puts between the phrasings in one cell, if it keeps several there."""
    columns = faq.layout.phrasings or (faq.layout.question,)
    separator = _LIST_SEPARATOR if faq.layout.phrasings else _SEPARATOR
    found = Counter(
        mark for row in faq.table.sample for c in columns for mark in separator.findall(row.text(c).strip())
    )
    return found.most_common(1)[0][0] if found else None


def _spread(phrasings: list[str], layout: FaqLayout, separator: str | None) -> list[dict[int, str]]:
    """One entry's rows, each as its cells by column."""
    if not layout.phrasings:
        if separator or layout.entry is None:  # Without a column to join them, rows would be entries of their own.
            return [{layout.question: (separator or "\n").join(phrasings)}]
        return [{layout.question: phrasing} for phrasing in phrasings]
    question, *others = phrasings
    cells = [separator.join(others)] if separator else others
    width = len(layout.phrasings)
    return [
        {layout.question: question, **dict(zip(layout.phrasings, cells[start : start + width], strict=False))}
        for start in range(0, max(len(cells), 1), width)
    ]
