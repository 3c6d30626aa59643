"""Tables with one column of sentences, and what matching and grouping add to them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from thnet.analysis.duplicates import SentenceGroups
from thnet.analysis.retrieval import Hits
from thnet.analysis.shortlist import MAX_SENTENCES, Text
from thnet.analysis.verdicts import DECIMALS
from thnet.messages import Message, THNetError
from thnet.tables.cells import Cell
from thnet.tables.faq import FaqTable
from thnet.tables.reader import Row, Table
from thnet.tables.writer import extend_header, write_table

MATCH, NO_MATCH = "match", "no match"


@dataclass(frozen=True)
class SentenceList:
    table: Table
    column: int

    @cached_property
    def rows(self) -> list[Row]:
        """All the rows, held in memory."""
        rows = list(islice(self.table.rows(), MAX_SENTENCES + 1))
        if len(rows) > MAX_SENTENCES:
            raise THNetError(
                "{file} has over {limit:,} rows. Split it, for example by topic.",
                file=self.table.name,
                limit=MAX_SENTENCES,
            )
        return rows

    @property
    def source(self) -> str:
        """Where the sentences come from, for a person to check."""
        return f"{self.table.name}: {self.table.columns[self.column]}"

    @property
    def other_columns(self) -> list[int]:
        return [column for column in range(len(self.table.columns)) if column != self.column]

    def text(self, position: int) -> str:
        return self.rows[position].text(self.column)

    def texts(self, rows: Iterable[Row] | None = None) -> list[Text]:
        return [row.fault_in(self.column) or row.text(self.column) for row in (self.rows if rows is None else rows)]

    def header(self, role: str) -> list[str]:
        """The table's own header. If it has none, names that let an output be read back in the same way."""
        names = enumerate(self.table.columns)
        return self.table.header or [role if column == self.column else name for column, name in names]

    def unread(self, notes: dict[int, Message]) -> Message:
        """How many rows the model could not read, with the first of them."""
        return _unread(self.table, {self.rows[position].number: note for position, note in notes.items()})


def faq_warnings(faq: FaqTable, notes: dict[tuple[int, int], Message]) -> list[Message]:
    """What a person should know about rows of the FAQ that no question can find. notes: those of the learnt `Faq`."""
    by_row = faq.left_out | {faq.entries[entry].rows[phrasing]: note for (entry, phrasing), note in notes.items()}
    return [_unread(faq.table, by_row)] if by_row else []


def write_matches(
    output: Path, questions: SentenceList, faq: FaqTable, found: Iterable[tuple[list[Row], Hits]], threshold: float
) -> None:
    """A row for each hit: the question's cells, the entry with its verdict, and the FAQ's other cells."""
    own, others = questions.header("question"), faq.other_columns
    header = extend_header(own, ["rank", "match", "probability", "verdict", "phrasing"])
    taken = {name.strip().lower() for name in [*header, "note"]}
    names = [faq.table.columns[column] for column in others]
    header = extend_header(header, [*(f"faq_{name}" if name.lower() in taken else name for name in names), "note"])

    def hit(hits: Hits, position: int, rank: int) -> list[Cell]:
        if position in hits.notes:
            return [None] * (4 + len(others))
        entry, probability = faq.entries[hits.entries[position, rank]], float(hits.probabilities[position, rank])
        verdict = MATCH if probability >= threshold else NO_MATCH
        phrasing = entry.phrasings[hits.phrasings[position, rank]]
        return [entry.question, _rounded_down(probability), verdict, phrasing, *(entry.cells[k] for k in others)]

    def cells() -> Iterator[list[Cell]]:
        for rows, hits in found:
            for position, row in enumerate(rows):
                for rank in range(hits.entries.shape[1]):
                    yield [*row.cells, rank + 1, *hit(hits, position, rank), _note(hits.notes, position)]

    write_table(output, header, cells(), like=questions.table, numeric=[header[len(own)], header[len(own) + 2]])


def write_groups(
    output: Path,
    sentences: SentenceList,
    grouping: SentenceGroups,
    *,
    unique: bool = False,
    only: np.ndarray | None = None,
) -> None:
    """Every row, in order, with its group.

    unique: the representatives' rows alone, largest group first. only: the groups to write.
    """
    own = sentences.header("sentence")
    header = extend_header(own, ["group", "group_size", "representative", "probability", "note"])
    groups, sizes = grouping.groups.tolist(), grouping.sizes.tolist()

    def cells(position: int) -> list[Cell]:
        group, note = groups[position], _note(grouping.notes, position)
        probability = None if note else round(float(grouping.probabilities[position]), DECIMALS)
        representative = sentences.text(grouping.representatives[group])
        return [*sentences.rows[position].cells, group + 1, sizes[group], representative, probability, note]

    positions = grouping.representatives if unique else np.arange(len(groups))
    if only is not None:
        positions = positions[np.isin(grouping.groups[positions], only)]
    numeric = [header[len(own) + offset] for offset in (0, 1, 3)]
    write_table(output, header, map(cells, positions.tolist()), like=sentences.table, numeric=numeric)


def _rounded_down(probability: float) -> float:
    """So that 0.49996 is not shown as 0.5 beside "no match"."""
    return math.floor(probability * 10**DECIMALS) / 10**DECIMALS


def _note(notes: dict[int, Message], position: int) -> str | None:
    return str(notes[position]) if position in notes else None


def _unread(table: Table, by_row: dict[int, Message]) -> Message:
    return Message(
        "Rows of {file} that could not be read: {count:,}. The first is row {row}: {reason}",
        file=table.name,
        count=len(by_row),
        row=min(by_row),
        reason=by_row[min(by_row)],
    )
