"""The one normal form of a sentence, used in training and in scoring."""

from __future__ import annotations

import unicodedata

import opencc
import regex

_INVISIBLE = regex.compile(r"(?V1)[[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]--\s]+")
# NFKC alone would read 10² as 102, 1½ as 11⁄2 and ①2 as 12.
_POWER = regex.compile(r"(?<=\d)(?=[⁻⁰¹²³⁴-⁹])")
_SIGN_FOR_A_NUMBER = r"[\p{No}--[⁰¹²³⁴-⁹₀-₉]]"
_TWO_NUMBERS = regex.compile(rf"(?V1)(?<=[\d\p{{No}}])(?={_SIGN_FOR_A_NUMBER})|(?<={_SIGN_FOR_A_NUMBER})(?=\d)")
# Lower case would make a megawatt a milliwatt, and a byte a bit.
_CASED_UNIT = regex.compile(r"(?<=\d ?)([mM](?:Wh?|V|Ω|Hz|Pa)|[KMG][bB]|TB)(?![A-Za-z0-9])")
_SPACED = r"[\d\p{Latin}\p{Greek}\p{Cyrillic}]"
_STRAY_SPACE = regex.compile(rf"(?<!{_SPACED}) | (?!{_SPACED})")
_TO_SIMPLIFIED = opencc.OpenCC("t2s")


def normalise(text: str) -> str:
    """Half-width, lower-case, simplified text without invisible characters; spaces stay only between Latin words.

    A unit whose case tells its size, such as MW, keeps it.
    """
    text = visible(text)
    if not unicodedata.is_normalized("NFKC", text):
        text = unicodedata.normalize("NFKC", _TWO_NUMBERS.sub(" ", _POWER.sub("^", text)))
    pieces = _CASED_UNIT.split(" ".join(text.split()))
    pieces[::2] = map(str.lower, pieces[::2])
    text = "".join(pieces)
    if " " in text:
        text = unicodedata.normalize("NFKC", _STRAY_SPACE.sub("", text))
    return str(_TO_SIMPLIFIED.convert(text)).replace("苧", "苎")  # The one character that takes two steps


def visible(text: str) -> str:
    return str(_INVISIBLE.sub("", text))
