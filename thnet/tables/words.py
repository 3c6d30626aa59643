"""Tables of words with their sememes, or with the word that each means the same as: a lexicon, or a user's words."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from thnet.messages import THNetError
from thnet.tables import names
from thnet.tables.cells import ERRORS
from thnet.tables.columns import named
from thnet.tables.reader import Row, Table, open_table

_SEPARATORS = re.compile(r"[\s,，、;；]+")


class SameAs(TypedDict):
    same_as: str


Senses = list[tuple[str, ...]]


class _WordColumns(NamedTuple):
    word: int
    sememes: int | None
    same_as: int | None


def read_words(path: Path | str, *, name: str | None = None) -> dict[str, Senses | SameAs]:
    """What each word means. A row is one sense, with its sememes between spaces or commas, or one `same_as`."""
    table = _open(path, name)
    columns = _find_columns(table)
    words: dict[str, Senses | SameAs] = {}
    for row in table.rows():
        word, meaning = _read_row(row, columns, table)
        earlier = words.get(word)
        if earlier is None:
            words[word] = meaning
        elif isinstance(earlier, list) and isinstance(meaning, list):
            earlier.extend(meaning)
        elif earlier != meaning:
            raise THNetError(
                "Row {row} of {file} gives “{word}” a second meaning. A word has either sememes or one same_as.",
                row=row.number,
                file=table.name,
                word=word[:40],
            )
    return words


def _open(path: Path | str, name: str | None) -> Table:
    try:
        return open_table(path, name=name)
    except THNetError as error:
        if not error.command_hint:
            raise
        raise THNetError(  # No option says how a table of words is read.
            "{problem} Save the words alone in a table, under the names word and sememes or same_as.",
            problem=error.message,
        ) from None


def _find_columns(table: Table) -> _WordColumns:
    """By name. In a table of two columns one name is enough, and with none they are the word and its sememes."""
    patterns = (names.WORD, names.SEMEMES, names.SAME_AS)
    word, sememes, same_as = (next(iter(named(table, pattern)), None) for pattern in patterns)
    if len(table.columns) == 2:
        if word is None:
            word = 1 if 0 in (sememes, same_as) else 0
        if same_as is None:
            sememes = 1 - word
    if word is None or word in (sememes, same_as) or (sememes is None and same_as is None):
        raise THNetError("{file} needs the column word, and sememes or same_as.", file=table.name)
    return _WordColumns(word, sememes, same_as)


def _read_row(row: Row, columns: _WordColumns, table: Table) -> tuple[str, Senses | SameAs]:
    word, sememes, same_as = ("" if column is None else row.text(column).strip() for column in columns)
    sense = tuple(filter(None, _SEPARATORS.split(sememes)))
    # Unquoted commas between sememes do no harm in the last column, which takes all that follows.
    misaligned = row.fault and columns.sememes != len(table.columns) - 1
    if not word or bool(sense) == bool(same_as) or misaligned or not ERRORS.isdisjoint((word, sememes, same_as)):
        raise THNetError(
            "Row {row} of {file} needs one word, and either its sememes or its same_as, each in its column.",
            row=row.number,
            file=table.name,
        )
    return word, SameAs(same_as=same_as) if same_as else [sense]
