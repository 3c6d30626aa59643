"""Tables of words and their sememes: a lexicon, or a user's own words."""

from __future__ import annotations

import re
from pathlib import Path

from thnet.messages import THNetError
from thnet.tables import names
from thnet.tables.columns import named
from thnet.tables.reader import open_table

_SEPARATORS = re.compile(r"[\s,，、;；]+")


def read_words(path: Path | str, *, name: str | None = None) -> dict[str, list[tuple[str, ...]]]:
    """Each word's senses. A row is one sense: a word, and its sememes between spaces or commas."""
    table = open_table(path, name=name)
    found = named(table, names.WORD)[:1] + named(table, names.SEMEMES)[:1]
    if len(found) != 2 and len(table.columns) != 2:
        raise THNetError("{file} needs the columns word and sememes.", file=table.name)
    word_column, sememe_column = found if len(found) == 2 else (0, 1)
    words: dict[str, list[tuple[str, ...]]] = {}
    for row in table.rows():
        word = row.text(word_column).strip()
        sememes = tuple(filter(None, _SEPARATORS.split(row.text(sememe_column))))
        # Unquoted commas between sememes do no harm in the last column, which takes all that follows.
        if not word or not sememes or (row.fault and sememe_column != len(table.columns) - 1):
            raise THNetError(
                "Row {row} of {file} needs one word and at least one sememe, each in its column.",
                row=row.number,
                file=table.name,
            )
        words.setdefault(word, []).append(sememes)
    return words
