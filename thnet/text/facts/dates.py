"""Dates and times. Each part is a fact of its own, so a date with its year agrees with the same date without."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fractions import Fraction

from thnet.text.facts.fact import PLAIN, Claim, Fact, FactRule
from thnet.text.numbers import number_value

_NUMERALS = "0-9零〇一二两三四五六七八九十百千万"
_ALONE = rf"(?<![{_NUMERALS}])"
_TENS = "[二三四五]?十[一二三四五六七八九]?"
_SMALL = f"(?:[0-9]{{1,2}}|{_TENS}|[零〇]?[一二两三四五六七八九]|零)"
_DIGIT = "[0-9零〇一二三四五六七八九]"
_DAYS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_YEARS = {"前": -2, "去": -1, "今": 0, "明": 1, "后": 2}
_STEPS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
_STEP = "(?<![一以晚早马网线])(?P<step>上上?|下下?|这|本)个?"
# The first hour of the twelve that a word for a part of the day can mean.
_PERIODS = {"凌晨": 0, "清晨": 0, "早上": 1, "早晨": 1, "早": 1, "上午": 1, "am": 0, "中午": 10, "下午": 12, "pm": 12}
_PERIODS |= {"傍晚": 12, "晚上": 17, "晚间": 17, "晚": 17, "夜里": 18, "夜间": 18, "半夜": 18, "深夜": 18}
_QUARTERS = {"半": 30, "一刻": 15, "三刻": 45}


def _fact(match: re.Match[str], claims: Iterable[Claim], implied: Iterable[Claim] = ()) -> Fact:
    return Fact("date", match.start(), match.end(), frozenset(claims), frozenset(implied))


def _whole(numeral: str) -> int:
    return int(number_value(numeral))


def _date(match: re.Match[str]) -> list[Fact]:
    parts = match.groupdict()
    year, month, day = (_whole(parts[name]) if parts.get(name) else None for name in ("year", "month", "day"))
    if (month is not None and not 1 <= month <= 12) or (day is not None and not 1 <= day <= 31):
        return []
    facts = []
    if year is not None:
        years = [year] if year >= 100 else [1900 + year, 2000 + year]
        claims, implied = [("year", full) for full in years], [(PLAIN, year), ("month", 12 * year)]
        facts.append(_fact(match, claims, [*implied, ("month", 12 * (year % 100))]))
    if day is not None:
        facts.append(_fact(match, [("date", (month, day))], [("month of year", month), ("day of month", day)]))
    elif month is not None:
        facts.append(_fact(match, [("month of year", month)], [(PLAIN, month), ("month", month)]))
    return facts


def _slashed(match: re.Match[str]) -> list[Fact]:
    """3/5 is a date or a fraction."""
    above, below = int(match[1]), int(match[2])
    claims: list[Claim] = [("date", (above, below)), ("share", Fraction(above, below))]
    return [_fact(match, claims)._replace(kind="amount")]


def _clock(match: re.Match[str]) -> list[Fact]:
    hour, period = _whole(match["hour"]), match["period"] or match["suffix"]
    written = match["minute"] or match["said"] or match["quarter"]
    minute = 0 if not written else _QUARTERS.get(written) or _whole(written)
    if hour > 24 or minute > 59 or (match[0] in ("一点", "一时", "1点")):  # 一点 is mostly "a little".
        return []
    if hour > 12 or (match["hour"][0] in "0零" and not period):
        hours = [hour]
    elif period:
        hours = [_PERIODS[period] + (hour - _PERIODS[period]) % 12]
    else:
        hours = [hour, hour + 12]
    short = match["short"] or match["short_after"]
    minute -= (_QUARTERS.get(short) or _whole(short)) if short else 0
    clock = [("clock", ((60 * each + minute) % 1440, int(match["second"] or 0))) for each in hours]
    return [_fact(match, clock, [] if minute else [(PLAIN, hour)])]


def _weekday(match: re.Match[str]) -> list[Fact]:
    facts = []
    if match["step"]:
        facts.append(_fact(match, [("weeks from now", _STEPS[match["step"]])])._replace(doubtful=True))
    if day := match["day"]:
        facts.append(_fact(match, [("weekday", 7 if day in "日天" else _whole(day))]))
    return facts


def _from_now(dimension: str, steps: dict[str, int]) -> Callable[[re.Match[str]], list[Fact]]:
    """Such words also hide in others, as 后天 does in 然后天气."""
    return lambda match: [_fact(match, [(dimension, steps[match["step"]])])._replace(doubtful=True)]


_YEAR = rf"(?P<year>[12一二]{_DIGIT}{{3}}|{_DIGIT}{{2}}(?=年{_SMALL}月))"
_MONTH_AND_DAY = rf"(?P<month>{_SMALL})月份?(?:(?P<day>{_SMALL})(?:[日号]|(?![{_NUMERALS}.:%个天次元块点岁年月])))?"
_CLOCK = rf"""
    (?:(?P<period>{"|".join(sorted(_PERIODS, key=len, reverse=True))})的?)?
    (?:差(?P<short>一刻|{_SMALL})分?)?
    (?<![{_NUMERALS}.:第])(?P<hour>{_SMALL})
    (?:
        :(?P<minute>[0-9]{{2}})(?::(?P<second>[0-9]{{2}}))?(?![0-9])
      | [点时](?:过(?=[^分]{{1,3}}分))?(?:(?P<quarter>半|[一三]刻)|(?P<said>[0-9]{{2}}|{_TENS}|{_SMALL}(?=分))分?
            |差(?P<short_after>一刻|{_SMALL})分?|钟|整|(?![{_NUMERALS}]))
      | (?=\ ?[ap]m)
    )
    (?:\ ?(?P<suffix>[ap]m)(?![a-z]))?
"""

_APART = "(?<![0-9a-z./])"
_DASHED = rf"{_APART}(?P<year>[12][0-9]{{3}})([-/.])(?P<month>[0-9]{{1,2}})\2(?P<day>[0-9]{{1,2}})[日号]?(?![0-9])"
_PACKED = rf"{_APART}(?P<year>(?:19|20)[0-9]{{2}})(?P<month>[01][0-9])(?P<day>[0-3][0-9])(?![0-9a-z元块])"
_DASHED_MONTH = rf"{_APART}(?P<year>(?:19|20)[0-9]{{2}})[-/](?P<month>[01]?[0-9])(?![-/0-9])"
_WEEKDAY = rf"(?:{_STEP})?{_ALONE}(?:周|星期|礼拜)(?:(?P<day>[1-7一二三四五六日天])(?![次个天回遍]|小时))?"
_NO_WORD_BEFORE = "(?<![以之然最说证目过失])"
_NEAR_DAY = rf"{_NO_WORD_BEFORE}(?P<step>大?[前后](?=天)|[昨今明](?=[天日儿晚早夜\0]))(?:天|日|儿个?)?"

DATE_RULES = [
    FactRule(re.compile(_DASHED), _date),
    FactRule(re.compile(_PACKED), _date),
    FactRule(re.compile(_DASHED_MONTH), _date),
    FactRule(re.compile(rf"{_APART}([0-9]{{1,2}})[/⁄]([1-9][0-9]?)(?![0-9/.])"), _slashed),
    FactRule(re.compile(_WEEKDAY), _weekday),
    FactRule(re.compile(rf"{_ALONE}(?:{_YEAR}年)?{_MONTH_AND_DAY}"), _date),
    FactRule(re.compile(rf"{_ALONE}{_YEAR}年"), _date),
    FactRule(re.compile(_CLOCK, re.VERBOSE), _clock),
    FactRule(re.compile(_NEAR_DAY), _from_now("days from now", _DAYS)),
    FactRule(re.compile(f"{_NO_WORD_BEFORE}(?P<step>[前去今明后])年"), _from_now("years from now", _YEARS)),
    FactRule(re.compile(f"{_STEP}月"), _from_now("months from now", _STEPS)),
]
