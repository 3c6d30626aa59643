"""Which entry is right for each question, as a column of the questions' file says."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from thnet.analysis.lists import SentenceList
from thnet.messages import Message, THNetError
from thnet.tables.cells import as_text
from thnet.tables.columns import Choice, find_column, named
from thnet.tables.faq import FaqTable
from thnet.tables.names import ANSWER, INTENT, LABEL, STANDARD
from thnet.text.normaliser import normalise

_RIGHT = (
    "(?:right|correct|expected|true|gold)(?:entry|question|answer|intent)?|entry|(?:正确|期望|预期|对应|所属)的?.{0,4}"
)
_NO_ENTRY = {"", "none", "no match", "无", "没有", "无答案", "无匹配", "-"}


@dataclass(frozen=True)
class RightEntries:
    column: int
    entries: list[tuple[int, ...]]  # For each question; empty if the FAQ has no answer to it.
    warnings: list[Message]


def find_right_column(questions: SentenceList, faq: FaqTable) -> int | None:
    """A column that is named as the right entry, or like a telling column of the FAQ, and that holds its entries."""
    table, layout = questions.table, faq.layout
    telling = named(faq.table, f"{INTENT}|{ANSWER}") + ([] if layout.entry is None else [layout.entry])
    shared_names = [faq.table.columns[column] for column in [*telling, layout.question]]
    candidates = [column for pattern in (_RIGHT, INTENT, STANDARD, LABEL, ANSWER) for column in named(table, pattern)]
    candidates += [table.columns.index(name) for name in shared_names if name in (table.header or [])]
    for column in candidates:
        # Labels such as 0 and 1 are also ids of the FAQ, by chance.
        looked_in = faq.other_columns if column in named(table, _RIGHT) else telling
        if column != questions.column and any(_look_up([row.text(column) for row in table.sample], faq, looked_in)):
            return column
    return None


def read_right_entries(questions: SentenceList, faq: FaqTable, column: Choice = None) -> RightEntries:
    """The column names an entry by any one of its columns or phrasings. Blank means that none is right."""
    table = questions.table
    found = find_right_column(questions, faq) if column is None else find_column(table, column)
    values = [] if found is None else [row.text(found) for row in questions.rows]
    entries = _look_up(values, faq, faq.other_columns)
    if found is None or not any(entries):
        raise THNetError(
            "No column of {file} was found to name entries of {faq}. "
            "Give each question's standard question, intent or answer, as the FAQ spells it.",
            file=table.name,
            faq=faq.table.name,
        )
    unknown = [k for k, value in enumerate(values) if not entries[k] and _spelling(value) not in _NO_ENTRY]
    if not unknown:
        return RightEntries(found, entries, [])
    warning = Message(
        "Questions whose right entry is not in {faq} count as outside it: {count:,}. "
        "The first is row {row}: “{value}”.",
        faq=faq.table.name,
        count=len(unknown),
        row=questions.rows[unknown[0]].number,
        value=values[unknown[0]][:80],
    )
    return RightEntries(found, entries, [warning])


def _look_up(values: list[str], faq: FaqTable, columns: list[int]) -> list[tuple[int, ...]]:
    """Each value's entries, by their phrasings or by one of these columns: whichever knows most values."""
    wanted = [_spelling(value) for value in values]
    directories = [_directory(entry.phrasings for entry in faq.entries)]
    directories += [_directory([as_text(entry.cells[c])] for entry in faq.entries) for c in columns]
    best = max(directories, key=lambda directory: sum(value in directory for value in wanted))
    return [tuple(best.get(value, ())) for value in wanted]


def _directory(names_by_entry: Iterable[list[str]]) -> dict[str, list[int]]:
    directory = defaultdict(list)
    for entry, entry_names in enumerate(names_by_entry):
        for name in {_spelling(name) for name in entry_names} - {""}:
            directory[name].append(entry)
    return directory


def _spelling(text: str) -> str:
    return normalise(text).strip().rstrip("?？。.")
