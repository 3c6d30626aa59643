"""Tables with one column of sentences, and what matching and grouping add to them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from thnet.analysis.duplicates import SentenceGroups
from thnet.analysis.retrieval import Hits
from thnet.analysis.shortlist import MAX_SENTENCES, UNREAD, Text
from thnet.analysis.verdicts import DECIMALS
from thnet.messages import Message, THNetError
from thnet.tables.cells import Cell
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
        return [row.fault or row.text(self.column) for row in (self.rows if rows is None else rows)]

    def header(self, role: str) -> list[str]:
        """The table's own header. If it has none, names that let an output be read back in the same way."""
        names = enumerate(self.table.columns)
        return self.table.header or [role if column == self.column else name for column, name in names]

    def unread(self, notes: dict[int, Message]) -> Message:
        """How many rows the model could not read, with the first of them."""
        first = min(notes)
        return Message(
            "Rows of {file} that could not be read: {count:,}. The first is row {row}: {reason}",
            file=self.table.name,
            count=len(notes),
            row=self.rows[first].number,
            reason=notes[first],
        )


def write_matches(
    output: Path, questions: SentenceList, faq: SentenceList, found: Iterable[tuple[list[Row], Hits]], threshold: float
) -> None:
    """A row for each hit: the question's cells, the entry with its verdict, and the FAQ's other cells."""
    own, others = questions.header("question"), faq.other_columns
    header = extend_header(own, ["rank", "match", "probability", "verdict"])
    taken = {name.strip().lower() for name in [*header, "note"]}
    names = [faq.table.columns[column] for column in others]
    header = extend_header(header, [*(f"faq_{name}" if name.lower() in taken else name for name in names), "note"])

    def hit(entry: int, probability: float) -> list[Cell]:
        if entry == UNREAD:
            return [None] * (3 + len(others))
        verdict = MATCH if probability >= threshold else NO_MATCH
        return [faq.text(entry), round(probability, DECIMALS), verdict, *(faq.rows[entry].cells[k] for k in others)]

    def cells() -> Iterator[list[Cell]]:
        for rows, hits in found:
            for position, row in enumerate(rows):
                ranked = zip(hits.entries[position].tolist(), hits.probabilities[position].tolist(), strict=True)
                for rank, (entry, probability) in enumerate(ranked, 1):
                    yield [*row.cells, rank, *hit(entry, probability), _note(hits.notes, position)]

    write_table(output, header, cells(), like=questions.table, numeric=[header[len(own)], header[len(own) + 2]])


def write_groups(output: Path, sentences: SentenceList, grouping: SentenceGroups, *, unique: bool = False) -> None:
    """Every row, in order, with its group. unique: only the representatives' rows, largest group first."""
    own = sentences.header("sentence")
    header = extend_header(own, ["group", "group_size", "representative", "probability", "note"])
    groups, sizes = grouping.groups.tolist(), grouping.sizes.tolist()

    def cells(position: int) -> list[Cell]:
        group, note = groups[position], _note(grouping.notes, position)
        probability = None if note else round(float(grouping.probabilities[position]), DECIMALS)
        representative = sentences.text(grouping.representatives[group])
        return [*sentences.rows[position].cells, group + 1, sizes[group], representative, probability, note]

    positions = grouping.representatives.tolist() if unique else range(len(groups))
    numeric = [header[len(own) + offset] for offset in (0, 1, 3)]
    write_table(output, header, map(cells, positions), like=sentences.table, numeric=numeric)


def _note(notes: dict[int, Message], position: int) -> str | None:
    return str(notes[position]) if position in notes else None
