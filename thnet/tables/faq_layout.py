"""Which columns of an FAQ hold its questions, and which rows belong together: by the user's word, else by name.

Content never decides what a column is for while another reading is possible. It only gives reason to ask.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from thnet.messages import Message, THNetError
from thnet.tables.cells import filled
from thnet.tables.columns import Choice, find_column, named
from thnet.tables.names import ANSWER, IDENTIFIER, INTENT, LABEL, PHRASINGS, STANDARD, TEXT
from thnet.tables.reader import Table

MAX_PHRASINGS = 100_000
NO_COLUMN = "none"  # As a choice: the FAQ has no such column.

_ASKS = re.compile(r"[?？吗嗎呢]\s*$|怎[么麼样樣]|如何|咋|什[么麼]|啥|哪|多[少久]|能不能|可不可以|是否|^我[想要]")
_SEVERAL = re.compile(r"[|｜]|##")
_ABOUT_ASKING = re.compile("[问問]法|[说說]法|相似|同义|别名|phras|synonym|alias", re.IGNORECASE)
_MOSTLY = 0.9  # Values that are fewer than this share of the rows count as repeated.
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True)
class FaqLayout:
    question: int  # The column with each entry's first question.
    phrasings: tuple[int, ...] = ()  # Columns with further ways to ask it.
    entry: int | None = None  # Rows that agree in this column are one entry. None: those with the same question.
    fill_down: bool = False  # Whether a row that is blank in `entry` belongs to the entry above it.


class UnclearLayout(THNetError):
    """A question for the user. `choice` is the argument of `find_faq_layout` that answers it."""

    def __init__(self, message: Message, *, choice: str, guess: FaqLayout) -> None:
        super().__init__(message)
        self.choice = choice
        self.guess = guess  # For a form to start from.


def find_faq_layout(
    table: Table,
    *,
    question: Choice = None,
    phrasings: Sequence[str | int] | None = None,
    entry: Choice = None,
    fill_down: bool | None = None,
) -> FaqLayout:
    """What is not given is found, or asked for with `UnclearLayout`. `phrasings` may be empty, `entry` NO_COLUMN."""
    # The first rows can mislead: in a long FAQ, they may all be one entry, or no two of them.
    table = replace(table, sample=list(islice(table.rows(), MAX_PHRASINGS)))
    more = None if phrasings is None else [find_column(table, c) for c in phrasings if c != NO_COLUMN]
    key = None if entry in (None, NO_COLUMN) else find_column(table, entry)
    first = _find_question(table, taken={key, *(more or [])}) if question is None else find_column(table, question)
    if more is None:
        more = [c for c in named(table, f"{STANDARD}|{TEXT}|{PHRASINGS}") if c != key]
    layout = FaqLayout(first, tuple(c for c in dict.fromkeys(more) if c != first), None if key == first else key)
    if entry is None:
        layout = replace(layout, entry=_find_entry(table, layout))
    if phrasings is None:
        _ask_about_phrasings(table, layout)
    if entry is None and layout.entry is None:
        _ask_about_entry(table, layout)
    if layout.entry is None:
        return layout
    return replace(layout, fill_down=_find_fill_down(table, layout, layout.entry) if fill_down is None else fill_down)


def _find_question(table: Table, *, taken: set[int | None]) -> int:
    for pattern in (STANDARD, TEXT, PHRASINGS):
        if found := [column for column in named(table, pattern) if column not in taken]:
            return found[0]
    texts = [column for column in _unnamed_text(table) if column not in taken]
    found = texts if len(texts) == 1 else [column for column in texts if _holds_questions(table, column)]
    if len(table.columns) == 1 or len(found) == 1:
        return found[0] if found else 0
    message = Message(
        "Which column of {file} holds the questions? Its columns are: {columns}.",
        file=table.name,
        columns=", ".join(name[:40] for name in table.columns[:20]),
    )
    raise UnclearLayout(message, choice="question", guess=FaqLayout((found or texts or [0])[0]))


def _find_entry(table: Table, layout: FaqLayout) -> int | None:
    """The intent; else, unless each row names its standard question, the answer."""
    asked = {layout.question, *layout.phrasings}
    intents = [column for column in named(table, INTENT) if column not in asked and _values(table, column)]
    if intents:
        return intents[0]
    if layout.phrasings or layout.question in named(table, STANDARD):
        return None
    answers = [column for column in named(table, ANSWER) if column not in asked]
    if answers:
        return answers[0] if len(set(_values(table, answers[0]))) > 1 else None  # One answer for all tells nothing.
    labels = [column for column in named(table, LABEL) if column not in asked]
    return labels[0] if labels and _could_name_entries(table, labels[0], layout) else None


def _ask_about_phrasings(table: Table, layout: FaqLayout) -> None:
    used = {layout.question, *layout.phrasings, layout.entry}
    doubtful = [column for column in _unnamed_text(table) if column not in used and _may_hold_phrasings(table, column)]
    if doubtful:
        message = Message(
            "Does the column “{column}” of {file} hold more ways to ask each question?",
            column=table.columns[doubtful[0]],
            file=table.name,
        )
        raise UnclearLayout(
            message, choice="phrasings", guess=replace(layout, phrasings=(*layout.phrasings, *doubtful))
        )


def _ask_about_entry(table: Table, layout: FaqLayout) -> None:
    if layout.phrasings or layout.question in named(table, STANDARD):
        return
    for column in range(len(table.columns)):
        if column != layout.question and _could_name_entries(table, column, layout):
            message = Message(
                "Are the rows of {file} that agree in the column “{column}” ways to ask one question?",
                file=table.name,
                column=table.columns[column],
            )
            raise UnclearLayout(message, choice="entry", guess=replace(layout, entry=column))


def _find_fill_down(table: Table, layout: FaqLayout, column: int) -> bool:
    """Merged cells that were saved as CSV leave each value once, with blanks under it."""
    values = _values(table, column)
    if len(set(values)) < len(values) or len(values) > 0.7 * len(table.sample):
        return False
    if column in named(table, INTENT):
        return True
    message = Message(
        "Many rows of {file} are blank in the column “{column}”. Do they belong to the entry above them?",
        file=table.name,
        column=table.columns[column],
    )
    raise UnclearLayout(message, choice="fill_down", guess=replace(layout, fill_down=True))


def _could_name_entries(table: Table, column: int, layout: FaqLayout) -> bool:
    """Whether its values repeat, and rows that share one agree in all other text but their questions."""
    values = _values(table, column)
    if not 1 < len(set(values)) < _MOSTLY * len(table.sample):
        return False
    others = [c for c in [*_unnamed_text(table), *named(table, ANSWER)] if c != layout.question]
    rows = [row for row in table.sample if row.text(column).strip()]
    return len({tuple(row.text(c).strip() for c in [column, *others]) for row in rows}) == len(set(values))


def _unnamed_text(table: Table) -> list[int]:
    """The columns of text whose names do not say what they are for."""
    known = named(table, "|".join([STANDARD, TEXT, PHRASINGS, INTENT, ANSWER, IDENTIFIER]))
    return [c for c in range(len(table.columns)) if c not in known and _share(table, c, _LETTER) > 0.5]


def _may_hold_phrasings(table: Table, column: int) -> bool:
    by_name = _ABOUT_ASKING.search(table.columns[column])
    return bool(by_name) or _holds_questions(table, column) or _share(table, column, _SEVERAL) >= 0.3


def _holds_questions(table: Table, column: int) -> bool:
    return _share(table, column, _ASKS) >= 0.3


def _share(table: Table, column: int, pattern: re.Pattern[str]) -> float:
    values = _values(table, column)
    return sum(bool(pattern.search(value)) for value in values) / max(len(values), 1)


def _values(table: Table, column: int) -> list[str]:
    return filled([row.cells[column] for row in table.sample])
