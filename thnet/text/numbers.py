"""The numbers in a sentence, however they are spelled."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from thnet.text.spelling import word_spans

_DIGITS = str.maketrans("零〇一二两俩三仨四五六七八九壹贰叁肆伍陆柒捌玖", "00122233456789123456789")
_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}
_UNIT = f"[{''.join(_UNITS)}]"
_DIGIT = f"[{''.join(map(chr, _DIGITS))}]"
_PART = re.compile(rf"[0-9]+(?:\.[0-9]+)?|{_UNIT}")
_RUN = rf"(?:[0-9]{{1,24}}(?:,[0-9]{{3}}(?![0-9])){{0,4}}(?:\.[0-9]+)?|{_DIGIT}{{1,24}})"
_DECIMALS = rf"(?<![0-9])点{_DIGIT}++(?![十分刻])[万亿]?"  # 三点五 is a decimal; 三点五十 is a time.
_WITH_UNITS = rf"(?={_RUN}|[十拾])(?:{_RUN}?{_UNIT}){{1,12}}{_RUN}?"  # 百度 and 千万别 hold no number.
NUMBER = rf"(?:{_WITH_UNITS}|{_RUN})(?:{_DECIMALS})?"  # A pattern without groups, for use in others
_NUMERAL = re.compile(rf"(?:百分之)?(?P<number>{NUMBER})")


def find_numbers(text: str) -> Iterator[tuple[int, int, Fraction]]:
    """The start, end and value of each numeral in normalised text: 200, 两百, 1.5万, 二〇二四."""
    for match in _NUMERAL.finditer(text):
        yield match.start(), match.end(), number_value(match["number"])


def word_numbers(text: str, words: Sequence[str]) -> tuple[str, ...]:
    """For each word of `text`, the values of the numerals that it overlaps, as text; "" if there are none."""
    found = list(find_numbers(text))
    if not found:
        return ("",) * len(words)
    values = []
    for start, end in word_spans(text, words):
        values.append(" ".join(str(value) for first, last, value in found if first < end and start < last))
    return tuple(values)


@lru_cache(maxsize=4096)
def number_value(numeral: str) -> Fraction:
    """The value of a numeral that matches `NUMBER`."""
    whole, _, decimals = numeral.partition("点")
    if decimals:
        digits = decimals.rstrip("万亿").translate(_DIGITS)
        return (number_value(whole) + Fraction(f"0.{digits}")) * _UNITS.get(decimals[-1], 1)
    total = pending = Fraction(0)
    unit = 1
    parts = _PART.findall(numeral.translate(_DIGITS).replace(",", ""))
    for position, part in enumerate(parts):
        if part not in _UNITS:
            pending = Fraction(part)
            continue
        unit = _UNITS[part]
        lower = total % unit  # In 一亿三千万, 万 multiplies 三千 and leaves 一亿 alone.
        total += (lower + pending or int(position == 0 or unit == 10)) * unit - lower
        pending = Fraction(0)
    if len(parts[-1]) == 1 and unit > 10:
        pending *= unit // 10  # 两千五 is 2500.
    return total + pending
