"""From a place in the normal form back to what the user wrote there."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from thnet.text.normaliser import normalise, visible


class Spelling:
    """A text as it was typed. Places count the characters of its normal form, less the spaces."""

    def __init__(self, text: str, words: Sequence[str]) -> None:
        """words: the segments of its normal form."""
        self._text, self._solid = text, "".join(words)
        if " " in self._solid:
            words, self._solid = [word.replace(" ", "") for word in words], self._solid.replace(" ", "")
        self.starts = [0, *accumulate(map(len, words))]  # Of each word, then the end
        # Most text changes character for character, if at all.
        self._in_step = len(text) == len(self._solid) and text.isprintable() and " " not in text

    def words(self) -> list[str]:
        return [self.between(start, end) for start, end in pairwise(self.starts)]

    def between(self, start: int, end: int) -> str:
        if self._in_step:
            return self._text[start:end]
        piece = visible(self._text[self._source(start) : self._source(end)]).strip()
        # One character can unfold into several words (㈱, …); these show their normal form.
        return piece if _solid_length(piece) == end - start else self._solid[start:end]

    def _source(self, place: int) -> int:
        """The character that first makes the normal form longer than `place`."""
        ends = range(len(self._text) + 1)
        return bisect_left(ends, place + 1, key=lambda end: _solid_length(self._text[:end])) - 1


def word_spans(normal: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """Where each of its segments starts and ends in a normal form."""
    ends = list(accumulate(len(word) - word.count(" ") for word in words))
    places = [place for place, character in enumerate(normal) if character != " "]
    return [(places[start], places[end - 1] + 1) for start, end in pairwise([0, *ends])]


def _solid_length(text: str) -> int:
    return len(normalise(text).replace(" ", ""))
