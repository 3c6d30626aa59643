"""Quantities, with their sign, unit, range and bound; and numbered places, whose unit is 栋, 层 or 号线."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from thnet.text.facts.fact import PLAIN, Claim, Fact, FactKind
from thnet.text.facts.units import CLASSIFIERS, COUNT, LOOSE, PLACES, UNITS
from thnet.text.numbers import NUMBER, number_value

VERSION = "version"


def _by_word(meanings: dict[str, str]) -> dict[str, frozenset[str]]:
    return {word: frozenset(signs) for words, signs in meanings.items() for word in words.split()}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_COMPARING = _by_word({"超过 超出 大于 高于 多于": ">", "小于 低于 少于": "<"})
_BEFORE = _COMPARING | _by_word(
    {
        "≥ >= ⩾ ≧ 大于等于 大于或等于 至少 最少 最低 起码 满 年满": "≥",
        "≤ <= ⩽ ≦ 小于等于 小于或等于 至多 最多 最高 顶多": "≤",
        ">": ">",
        "< 不到 不足 不满 未满 没到 不够": "<",
        "将近 接近": "<≈",
        "≈ 大约 大概 约 差不多": "≈",
    }
)
_AFTER = _by_word(
    {"及以上 或以上": "≥", "以上": ">≥", "及以下 或以下": "≤", "以下 以内 之内 内": "<≤", "左右 上下": "≈"}
)
_NEGATED = {">": "≤", "<": "≥"}
_LOW_END, _HIGH_END, _ODD = frozenset(">≥"), frozenset("<≤"), frozenset(">")

_UNIT = rf"(?:{_any_of(UNITS)})(?!(?<=[a-zA-Z])[a-zA-Z])"
_MINUS = "[-−负]|零下|地下"
_NEIGHBOURS = "一[二两]|[二两]三|三[四五]|四五|五六|六七|七八|八九"
_MORE = "[多余几](?![少大久长高重远])"
_NOT = "(?:[不没未别勿]|禁止|严禁)(?:有|能|得|可以?|要|会|应该?|允?许)?"
_BOUND = rf"""(?:(?P<negation>{_NOT})(?={_any_of(_COMPARING)}))?
    (?P<before>{_any_of(_BEFORE)})(?:[是为要有了]|需要?)?"""
_QUANTITY = re.compile(
    rf"""
    (?:{_BOUND})?
    (?P<minus>{_MINUS})?
    (?P<currency>[$¥€£]|人民币|rmb|usd)?\ ?
    (?:(?P<parts>[百千万]|{NUMBER})分之)?
    (?<![几数0-9])(?!(?<=张)三|(?<=李)四|(?<=王)五)
    (?:
        (?P<head>[一二两三四五六七八九]?[十百千万])?(?P<neighbours>{_NEIGHBOURS})(?P<scale>[十百千]?[万亿]?)
            (?![零〇一二三四五六七八九十折])(?:(?<=[十百千万亿])|(?={_UNIT}))
      | (?:(?P<low>{NUMBER})\ ?(?P<low_unit>{_UNIT})?[-~—–〜到至]++(?P<high_minus>{_MINUS})?)?
        (?P<number>{NUMBER}|半(?=个|{_UNIT}))
    )
    (?P<odd>个?{_MORE}(?=[万亿])|{_MORE})?(?:(?(odd)|个)(?P<odd_scale>[万亿]))?
    (?:(?P<inner>个半|个多)(?={_UNIT}|月)|\ (?=[a-zA-Z]))?
    (?:(?P<unit>{_UNIT}|折|(?<=个[半多])月)
        (?P<tail>半(?![天年个小])|{_MORE}
            |(?<=[米块度])(?:[0-9]{{1,2}}|[一二三四五六七八九]{{1,2}})(?![0-9.十百千万]|{_UNIT}))?
    )?
    (?P<after>{_any_of(_AFTER)})?
    """,
    re.VERBOSE,
)
_SPELLED_OUT = re.compile(".*[十百千万亿点].*|.{3,}")  # 三十 is a number wherever it stands; the 三 of 三明治 is not.
_NO_NUMBER = re.compile("[伍陆拾肆]|[一二三四五六七八九]{2}")  # As in 队伍 and 统一六位
_MULTIPLIER = re.compile("[百千]?[万亿]$|[百千]$")
_MONTH_AND_DAY = re.compile(r"(1[0-2]|0?[1-9])[-.]([12][0-9]|3[01]|0?[1-9])")


def find_quantities(text: str) -> Iterator[Fact]:
    """text: in normal form, with its dates and codes blanked out."""
    last: Fact | None = None
    for match in _QUANTITY.finditer(text):
        for fact in _facts(match, follows_a_fact=bool(last and last.end == match.start())):
            if last and (whole := _sum(last, fact, between=text[last.end : fact.start])):
                fact = whole
            elif last:
                yield last
            last = fact
    if last:
        yield last


def _facts(match: re.Match[str], *, follows_a_fact: bool) -> list[Fact]:
    """One fact, or the two ends of a range."""
    unit = _unit(match)
    if not _is_quantity(match, unit):
        return []
    # In 1890年-1950年 and 型号A-3 the dash is no sign.
    joins = match["minus"] == "-" and (follows_a_fact or re.match("[a-z0-9\0]", match.string[: match.start()][-1:]))
    sign = -1 if match["minus"] and not joins else 1
    if match["neighbours"]:
        low, high = (number_value((match["head"] or "") + digit + match["scale"]) for digit in match["neighbours"])
        return _range(match, (sign * low, unit), (sign * high, unit))
    number = _number(match)
    if not match["low"]:
        return [_fact(match, sign * number, unit, _bounds(match))]
    low = number_value(match["low"]) / _parts(match)
    multiplier = None if match["low_unit"] else _MULTIPLIER.search(match["number"])
    if multiplier and low * (scale := number_value("1" + multiplier[0])) < number:
        low *= scale  # 3到5万
    return _range(match, (sign * low, match["low_unit"] or unit), (-number if match["high_minus"] else number, unit))


def _unit(match: re.Match[str]) -> str:
    if match["parts"]:
        return "%"
    return "个月" if match["unit"] == "月" else match["currency"] or match["unit"] or ""


def _is_quantity(match: re.Match[str], unit: str) -> bool:
    numeral = match["number"]
    if numeral is None or numeral[0].isascii():
        return True
    if match[0] == "十分" or (_NO_NUMBER.fullmatch(match["low"] or numeral) and unit != "折"):  # 十分 is "very".
        return False
    ordinal = match.string[: match.start()].endswith("第")
    return bool(unit or ordinal or match["low"] or _SPELLED_OUT.fullmatch(numeral))


def _parts(match: re.Match[str]) -> Fraction:
    """What divides the number of 百分之五 or 三分之一 into a percentage."""
    return (number_value(match["parts"]) or 1) / Fraction(100) if match["parts"] else Fraction(1)


def _number(match: re.Match[str]) -> Fraction:
    number = Fraction(1, 2) if match["number"] == "半" else number_value(match["number"]) / _parts(match)
    tail = match["tail"] or ""
    if match["odd_scale"]:
        number *= number_value("1" + match["odd_scale"])
    if match["inner"] == "个半" or tail == "半":
        number += Fraction(1, 2)
    elif tail and not re.match(_MORE, tail):
        number += number_value(tail) / 10 ** len(tail)  # 一米七五
    return number


def _bounds(match: re.Match[str]) -> frozenset[str]:
    if match["before"]:
        signs = _BEFORE[match["before"]]
        return frozenset(_NEGATED[sign] for sign in signs) if match["negation"] else signs
    if match["odd"] or match["inner"] == "个多" or re.match(_MORE, match["tail"] or ""):
        return _ODD
    return _AFTER.get(match["after"], frozenset())


def _range(match: re.Match[str], low: tuple[Fraction, str], high: tuple[Fraction, str]) -> list[Fact]:
    ends = [_fact(match, *low, _LOW_END), _fact(match, *high, _HIGH_END)]
    # A range keeps no bound of its own, so 至少 and 以内 stay outside it.
    start = match.end("before") if match["before"] else match.start()
    end = min(ends[1].end, match.start("after")) if match["after"] else ends[1].end
    return [fact._replace(start=start, end=end, in_range=True, doubtful=False) for fact in ends]


def _fact(match: re.Match[str], number: Fraction, unit: str, bounds: frozenset[str]) -> Fact:
    numeral = match["number"] or ""
    article = numeral in ("一", "半")
    implied: set[Claim] = {(PLAIN, number), (VERSION, numeral)}
    implied |= {(dimension, number * size) for dimension, size in LOOSE.get(unit, {}).items()}
    claims: set[Claim] = {(dimension, number * size) for dimension, size in UNITS.get(unit, {}).items()}
    if unit == "折":
        paid = number / (10 if number < 10 else 100)  # 八折, 85折
        claims, implied = {("折", paid)}, implied | {("share", paid), ("share", 1 - paid)}
    elif unit in CLASSIFIERS:
        # 一个 conflicts with 两个, but beside 三本 it is likelier an article.
        claims, implied = {(unit, number)} | (set() if article else claims), implied | claims
    elif not unit:
        claims = {(PLAIN, number)}
        implied.add(("share", number))
    if unit in ("", "日", "号") and (date := _MONTH_AND_DAY.match(match[0])):
        implied.add(("date", (int(date[1]), int(date[2]))))
    # 3本 and 3张 count alike but are not one fact, so the classifier is left in the sentence.
    counts = unit in CLASSIFIERS and match.end("unit") == match.end()
    doubtful = article or not (unit or numeral[:1].isascii())
    kind: FactKind = "code" if unit in PLACES or (not unit and len(numeral) > 5 and number % 1000) else "amount"
    start = match.start() + match[0].startswith(" ")
    end = match.start("unit") if counts else match.start() + len(match[0].rstrip())
    return Fact(kind, start, end, frozenset(claims), frozenset(implied), bounds, doubtful=doubtful)


def _sum(large: Fact, small: Fact, *, between: str) -> Fact | None:
    """1小时30分 and 3元5角 are one quantity each."""
    if between not in ("", "零", "又") or large.in_range or small.in_range or large.kind != "amount":
        return None
    parts = dict(small.claims)
    claims = frozenset(
        (dimension, whole + part)
        for dimension, whole in large.claims
        if isinstance(whole, Fraction) and isinstance(part := parts.get(dimension), Fraction)
        if dimension not in (PLAIN, COUNT) and part < whole
    )
    return Fact("amount", large.start, small.end, claims, bounds=large.bounds or small.bounds) if claims else None
