"""The words of a collection of sentences that the lexicon lacks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher


@dataclass(frozen=True)
class Gap:
    word: str
    count: int
    example: str  # The first sentence that holds it.


@dataclass(frozen=True)
class Coverage:
    sentences: int
    too_long: int  # Sentences past the model's length, which are left out.
    words: int  # With repeats.
    gaps: list[Gap]  # Most frequent first.

    @property
    def lacking(self) -> float:
        """The share of the running text that has no entry of its own."""
        return sum(gap.count for gap in self.gaps) / max(self.words, 1)


def is_word(segment: str) -> bool:
    """Whether a lexicon might hold this segment. Punctuation and figures are no gap in it."""
    return any(map(str.isalpha, segment))


def find_gaps(matcher: Matcher, texts: Iterable[str]) -> Coverage:
    """Cut `texts` as the model does, and count the words that have no entry. Memory grows with the vocabulary only."""
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    sentences = too_long = 0
    for text in filter(None, map(str.strip, texts)):
        if len(text) > matcher.max_length:
            too_long += 1
            continue
        sentences += 1
        words = list(filter(is_word, matcher.words(text)))
        counts.update(words)
        examples |= {word: text for word in words if word not in examples and word not in matcher.lexicon}
    gaps = [Gap(word, counts[word], text) for word, text in examples.items()]
    return Coverage(sentences, too_long, counts.total(), sorted(gaps, key=lambda gap: -gap.count))
