"""Codes, versions and ids, which are compared letter for letter."""

from __future__ import annotations

import re

from thnet.text.facts.fact import PLAIN, Claim, Fact, FactRule
from thnet.text.facts.quantities import VERSION
from thnet.text.facts.units import UNITS
from thnet.text.numbers import number_value

_SPOKEN = str.maketrans("零〇幺一二三四五六七八九", "001123456789", "-_ ")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_DECIMAL = r"[0-9]+(?:\.[0-9]+)?"
_SYMBOL = "|".join(re.escape(unit) for unit in UNITS if unit.isascii() and unit.isalnum())
_AMOUNT = rf"{_DECIMAL}(?:{_SYMBOL})?"
_MEASURE = re.compile(rf"(?:rmb|usd) ?{_DECIMAL}|{_AMOUNT}(?:[-x]{_AMOUNT})*")
# Names such as iphone 15, windows10 and office2019 have short forms and translations, so only their number is a fact.
_PRODUCT = re.compile(r"[a-z]{4,}[- ]?(?:[0-9]{1,2}|(?:19|20)[0-9]{2})[a-z]*|[0-9]{1,2}[a-z]{3,}")


def _fact(match: re.Match[str], claim: Claim, *implied: Claim) -> Fact:
    return Fact("code", match.start(), match.end(), frozenset([claim]), frozenset(implied))


def _code(match: re.Match[str]) -> list[Fact]:
    """Dashes and spaces do not count. Its number alone may stand for it: 8288 for CA8288."""
    code = match[0].translate(_SPOKEN)
    numbers = [(PLAIN, number_value(digits)) for digits in re.findall("[0-9]{1,24}", code) if digits[0] != "0"]
    return [_fact(match, (PLAIN, int(code)) if code.isdigit() and code[0] != "0" else ("code", code), *numbers)]


def _mixed(match: re.Match[str]) -> list[Fact]:
    token = match[0]
    has_both = re.search("[0-9]", token) and re.search("[a-z]", token)
    return _code(match) if has_both and not _MEASURE.fullmatch(token) and not _PRODUCT.fullmatch(token) else []


def _version(match: re.Match[str]) -> list[Fact]:
    """3.10 is not 3.1, but 3.0 is 3."""
    version = re.sub(r"(\.0)+$", "", match["version"])
    number = [(PLAIN, number_value(version))] if version.count(".") < 2 else []
    return [_fact(match, (VERSION, version), *number)]


def _roman(match: re.Match[str]) -> list[Fact]:
    return [_fact(match, (match["unit"], _ROMAN.index(match["numeral"]) + 1))]


def _letter(match: re.Match[str]) -> list[Fact]:
    """As in A座, 维生素C and XL码."""
    return [_fact(match, ("letter", match[0]))._replace(doubtful=True)]


_START, _END = "(?<![0-9a-zA-Z.])", "(?![0-9a-zA-Z])"
_DOTTED = r"(?P<version>[0-9]{1,9}(?:\.[0-9]{1,9})+)"

_AFTER_A_NAME = "(?<=[a-z]{3})(?<!rmb|usd)|(?<=[a-z]{3} )(?<!rmb |usd )|(?<=版本)|(?<=版本[号是为])"
# Digits that name rather than count: in groups, after a zero, very many, or read out one by one.
_GROUPED = "[0-9]{3,6}(?:[- ][0-9]{3,8}){2,}|0[0-9]{2,3}[- ][0-9]{7,8}"
_DIGITS = rf"{_START}(?<![0-9],)(?:{_GROUPED}|0[0-9]{{2,}}|[0-9]{{16,}}){_END}|[零〇幺一二三四五六七八九]{{5,}}"
_NO_UNIT = "(?<![0-9/°μ'])(?<![0-9][ 个])"

CODE_RULES = [
    FactRule(re.compile(rf"{_START}[a-z0-9][-a-z0-9._+]*@[a-z0-9-]+(?:\.[a-z0-9-]+)+"), _code),
    FactRule(re.compile(rf"{_START}v(?P<version>[0-9]{{1,9}}(?:\.[0-9]{{1,9}})*){_END}"), _version),
    FactRule(re.compile(rf"(?=[0-9])(?:{_AFTER_A_NAME}){_DOTTED}{_END}"), _version),
    FactRule(re.compile(rf"{_START}(?=[0-9.]+版|[0-9]+\.[0-9]+\.[0-9]){_DOTTED}{_END}"), _version),
    FactRule(re.compile(rf"{_START}(?:[a-z]{{1,3}} (?=[0-9]{{3}}))?[a-z0-9]+(?:[-_.][a-z0-9]+)*{_END}"), _mixed),
    FactRule(re.compile(_DIGITS), _code),
    FactRule(re.compile(rf"{_START}(?P<numeral>{'|'.join(_ROMAN)})(?P<unit>[型类级期区代])"), _roman),
    FactRule(re.compile(rf"{_START}{_NO_UNIT}(?:x{{1,3}}[sl]|[a-z])(?![0-9a-zA-Z.'])"), _letter),
]
