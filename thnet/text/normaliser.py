"""The one normal form of a sentence, used in training and in scoring."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

import opencc
import regex

_INVISIBLE = regex.compile(r"(?V1)[[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]--\s]+")
# NFKC alone would read 10² as 102 and 1½ as 11⁄2.
_POWER = regex.compile(r"(?<=\d)(?=[⁻⁰¹²³⁴-⁹])")
_FRACTION = regex.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_SPACED = r"[\d\p{Latin}\p{Greek}\p{Cyrillic}]"
_STRAY_SPACE = regex.compile(rf"(?<!{_SPACED}) | (?!{_SPACED})")
_TO_SIMPLIFIED = opencc.OpenCC("t2s")


def normalise(text: str) -> str:
    """Half-width, lower-case, simplified text without invisible characters; spaces stay only between Latin words."""
    text = _INVISIBLE.sub("", text)
    if not unicodedata.is_normalized("NFKC", text):
        text = unicodedata.normalize("NFKC", _FRACTION.sub(" ", _POWER.sub("^", text)))
    text = " ".join(text.lower().split())
    if " " in text:
        text = unicodedata.normalize("NFKC", _STRAY_SPACE.sub("", text))
    return str(_TO_SIMPLIFIED.convert(text)).replace("苧", "苎")  # The one character that takes two steps


def own_spelling(text: str, words: Sequence[str]) -> list[str]:
    """The piece of `text` behind each of `words`, the segments of its normal form."""

    def normal_length(end: int) -> int:
        return len(normalise(text[:end]).replace(" ", ""))

    # A word starts at the character that first makes the normal form longer than all the words before it.
    before = accumulate((len(word) for word in words), initial=0)
    starts = [bisect_left(range(len(text) + 1), length + 1, key=normal_length) - 1 for length in before]
    pieces = [_INVISIBLE.sub("", text[start:end]).strip() for start, end in pairwise(starts)]
    # One character can unfold into several words (㈱, …); these show their normal form.
    return [piece if len(normalise(piece)) == len(word) else word for piece, word in zip(pieces, words, strict=True)]
