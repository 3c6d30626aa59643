"""What a pair is like, whatever the model says of it: the basis of the slices and the overlap baseline."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from thnet.analysis.vocabulary import is_word
from thnet.text.negation import count_negations
from thnet.text.normaliser import normalise
from thnet.text.numbers import find_numbers

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher

NO_NUMBERS, SAME_NUMBERS, OTHER_NUMBERS = range(3)
TRAITS = np.dtype(
    [
        ("overlap", "f4"),  # Shared characters over all characters.
        ("length", "i4"),  # Characters in the longer sentence.
        ("coverage", "f4"),  # The share of words that the lexicon lists.
        ("negations", "i1"),  # How many of the two sentences are negated.
        ("numbers", "i1"),
        ("tuning", "?"),  # In the half that thresholds are tuned on. Repeats of a pair are in the same half.
    ]
)


class _Sentence(NamedTuple):
    text: str
    words: int
    known: int
    negated: bool
    numbers: set[Fraction]


def describe_pairs(matcher: Matcher, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """(pairs,) of `TRAITS`."""
    sentences = {text: _read(matcher, text) for text in {text for pair in pairs for text in pair}}
    return np.array([_describe(sentences[first], sentences[second]) for first, second in pairs], dtype=TRAITS)


def _read(matcher: Matcher, text: str) -> _Sentence:
    text = text[: 4 * matcher.max_length]  # Longer text is not scored, so its traits are never used.
    normal = normalise(text)
    words = list(filter(is_word, matcher.words(text)))
    known = sum(matcher.lexicon.look_up(word).origin not in ("composed", "missing") for word in words)
    # A lone 一 is mostly an article or part of a word: 一个, 一下, 一样.
    numbers = {value for start, end, value in find_numbers(normal) if normal[start:end] != "一"}
    return _Sentence(normal, len(words), known, count_negations(normal) > 0, numbers)


def _describe(first: _Sentence, second: _Sentence) -> tuple[float, int, float, int, int, bool]:
    one, two = (set(filter(str.isalnum, sentence.text)) for sentence in (first, second))
    words = first.words + second.words
    return (
        len(one & two) / max(len(one | two), 1),
        max(len(first.text), len(second.text)),
        (first.known + second.known) / words if words else 1.0,
        first.negated + second.negated,
        OTHER_NUMBERS if first.numbers != second.numbers else SAME_NUMBERS if first.numbers else NO_NUMBERS,
        zlib.crc32("\t".join(sorted([first.text, second.text])).encode()) % 2 == 0,
    )
