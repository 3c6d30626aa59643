"""The checks on users' own words, wherever they come from."""

from __future__ import annotations

import re
from collections.abc import Mapping

from thnet.knowledge.lexicon import Lexicon, Words, as_senses, own_word
from thnet.messages import THNetError
from thnet.tables.words import SameAs

MOST_WORDS = 10_000
LONGEST_WORD = 30
MOST_SEMEMES = 200  # Of one word, over all its senses.

CheckedWords = dict[str, list[list[str]] | SameAs]


def checked_words(words: Words, lexicon: Lexicon) -> CheckedWords:
    """`words` in their normal form, if a model can use every one of them."""
    if len(words) > MOST_WORDS:
        raise THNetError(
            "That makes {count:,} words, and the limit is {limit:,}. Keep fewer.", count=len(words), limit=MOST_WORDS
        )
    checked: CheckedWords = {}
    for word, meaning in words.items():
        normal = _checked_word(word)
        earlier = checked.get(normal, [])
        if isinstance(meaning, Mapping):
            checked[normal] = SameAs(same_as=_checked_word(meaning["same_as"]))
        elif senses := as_senses(meaning):
            _check_senses(word, senses, lexicon)
            checked[normal] = senses if isinstance(earlier, Mapping) else earlier + senses
    lexicon.with_words(checked)  # Refuses words that name each other in a circle.
    return checked


def unknown_sememes(words: Words, lexicon: Lexicon) -> list[str]:
    """Those that the lexicon lacks. They link own words only to each other."""
    senses = (sense for meaning in words.values() if not isinstance(meaning, Mapping) for sense in as_senses(meaning))
    return sorted({sememe for sense in senses for sememe in sense} - lexicon.sememes.keys())


def _checked_word(word: str) -> str:
    if len(word) > LONGEST_WORD:
        raise THNetError(
            "“{word}” is too long. A word has up to {limit} characters.", word=word[:LONGEST_WORD], limit=LONGEST_WORD
        )
    if not any(map(str.isalnum, normal := own_word(word))):
        raise THNetError("“{word}” is no word: it needs a character, a letter or a figure.", word=word)
    return normal


def _check_senses(word: str, senses: list[list[str]], lexicon: Lexicon) -> None:
    sememes = [sememe for sense in senses for sememe in sense]
    if len(sememes) > MOST_SEMEMES:
        raise THNetError("“{word}” has more than {limit} sememes. Keep fewer.", word=word, limit=MOST_SEMEMES)
    parts = re.split(r"[\s,，、;；]+", word.strip())
    if len(parts) > 1 and lexicon.sememes.keys() >= set(parts) and lexicon.sememes.keys().isdisjoint(sememes):
        raise THNetError(
            "“{word}” is a list of sememes, not a word. The columns seem swapped: name them word and sememes.",
            word=word,
        )
