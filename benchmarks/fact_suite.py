"""A seeded, model-labelled suite of facts: for each kind, ways to spell a value and sentences to hold it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from recipes.base.contrasts.numerals import chinese

Spellings = list[str]
Draw = Callable[[Random], tuple[Spellings, Spellings]]  # Of one fact, and of another that is easily taken for it


class FactCase(NamedTuple):
    kind: str
    setting: str  # "conflict", or for a respelling "same sentence", "reworded sentence" or "other order"
    first: str
    second: str


def _said(number: int) -> str:
    return "两" if number == 2 else chinese(number)


def _two(rng: Random, low: int, high: int) -> list[int]:
    return rng.sample(range(low, high + 1), 2)


def _values(spell: Callable[[int], Spellings], low: int, high: int) -> Draw:
    def draw(rng: Random) -> tuple[Spellings, Spellings]:
        one, other = _two(rng, low, high)
        return spell(one), spell(other)

    return draw


def _marks(low: int, high: int, *forms: str) -> Draw:
    """One number under two of `forms`, each a list of spellings. {n} is it in figures, and {c} in characters."""

    def draw(rng: Random) -> tuple[Spellings, Spellings]:
        number = rng.randint(low, high)
        one, other = (form.format(n=number, c=_said(number)).split("|") for form in rng.sample(forms, 2))
        return one, other

    return draw


def _swapped(spell: Callable[[int, int], Spellings], low: int, high: int) -> Draw:
    def draw(rng: Random) -> tuple[Spellings, Spellings]:
        one, other = _two(rng, low, high)
        return spell(one, other), spell(other, one)

    return draw


def _date(month: int, day: int) -> Spellings:
    return [f"{month}月{day}日", f"{month}月{day}号", f"{chinese(month)}月{chinese(day)}号"]


def _full_date(day: int) -> Spellings:
    return [f"2025年3月{day}日", f"2025-03-{day:02}", f"2025/3/{day}", f"二〇二五年三月{chinese(day)}日"]


def _clock(half_hours: int) -> Spellings:
    hour, half = divmod(half_hours, 2)
    said = ("上午" if hour < 12 else "下午" if hour < 18 else "晚上") + _said((hour - 1) % 12 + 1)
    return [f"{hour:02}:{30 * half:02}", f"{said}点{'半' * half}"]


def _about(low: int) -> Spellings:
    return [f"{_said(low)}{chinese(low + 1)}天", f"{low}到{low + 1}天", f"{low}-{low + 1}天", f"{low}天至{low + 1}天"]


def _range_or_number(rng: Random) -> tuple[Spellings, Spellings]:
    low = rng.randint(3, 8)
    return [f"{chinese(low)}{chinese(low + 1)}岁", f"{low}到{low + 1}岁"], [f"{low}{low + 1}岁"]


def _phone(ending: int) -> Spellings:
    return [f"1390000{ending}", f"139-0000-{ending}", f"139 0000 {ending}"]


# Each kind's values, and a sentence for them in two wordings.
KINDS: dict[str, tuple[Draw, str, str]] = {
    "amount": (
        _values(lambda n: [f"{n}00元", f"{_said(100 * n)}块", f"¥{n}00"], 3, 99),
        "维修费收了{}",
        "修理费收了我{}",
    ),
    "large amount": (
        _values(lambda n: [f"{n}万", f"{n}0000", f"{_said(n)}万", f"{n}0,000"], 2, 99),
        "首付需要{}",
        "首付得要{}",
    ),
    "currency": (
        _marks(5, 999, "{n}美元|${n}|{c}美金", "{n}元|{c}块钱", "{n}欧元|€{n}", "{n}日元|{c}日元"),
        "这双鞋卖{}",
        "这双鞋子售价{}",
    ),
    "sign": (_marks(2, 40, "-{n}℃|零下{n}度|零下{c}摄氏度", "{n}℃|{c}度"), "冷库的温度是{}", "冷库温度为{}"),
    "weight": (
        _values(lambda n: [f"{n}公斤", f"{n}000克", f"{2 * n}斤", f"{n}kg"], 1, 30),
        "这个包裹重{}",
        "这件包裹的重量是{}",
    ),
    "dose": (
        _marks(2, 500, "{n}mg|{n}毫克", "{n}g|{c}克", "{n}ml|{c}毫升", "{n}μg|{n}微克"),
        "这种药每次服用{}",
        "这个药每次吃{}",
    ),
    "length": (
        _values(lambda n: [f"1.{n}米", f"1{n}厘米", f"1米{n}", f"1{n}cm"], 11, 99),
        "桌子的长度是{}",
        "桌子长{}",
    ),
    "unit's case": (
        _marks(2, 90, "{n}mW|{n}毫瓦", "{n}MW|{n}兆瓦", "{n}kW|{n}千瓦"),
        "设备的功率是{}",
        "这台设备功率为{}",
    ),
    "duration": (
        _values(lambda n: [f"{_said(n)}个半小时", f"{60 * n + 30}分钟", f"{n}.5小时"], 1, 9),
        "路上要花{}",
        "路上需要{}",
    ),
    "bound": (
        _marks(10, 99, "≥{n}分|至少{n}分|不低于{c}分|{n}分及以上", "≤{n}分|最多{n}分|不超过{c}分"),
        "要求成绩{}",
        "成绩要求是{}",
    ),
    "range": (_values(_about, 2, 8), "快递要{}才到", "快递需要{}才能送到"),
    "range or number": (_range_or_number, "{}的人能用吗", "{}的人可以使用吗"),
    "percentage": (_values(lambda n: [f"{n}%", f"百分之{chinese(n)}"], 2, 99), "销量增长了{}", "销量上涨了{}"),
    "discount": (_values(lambda n: [f"{n}5折", f"{n}.5折", f"{chinese(n)}五折"], 3, 9), "会员可以打{}", "会员能享受{}"),
    "date": (_swapped(_date, 1, 12), "会议改到{}了", "会议改在{}了"),
    "full date": (_values(_full_date, 1, 31), "合同在{}到期", "合同于{}期满"),
    "time": (_values(_clock, 14, 45), "我们{}出发", "咱们{}动身"),
    "weekday": (
        _values(lambda n: [word + "一二三四五六日"[n] for word in ("周", "星期", "礼拜")], 0, 6),
        "博物馆{}闭馆",
        "博物馆{}不开放",
    ),
    "code": (_marks(100, 9999, "CA{n}|ca-{n}", "MU{n}|MU {n}", "G{n}|g-{n}"), "{}几点到", "{}几点抵达"),
    "version": (_values(lambda n: [f"v2.{n}", f"版本2.{n}"], 1, 20), "升级到{}后闪退", "更新到{}以后闪退"),
    "id": (_values(_phone, 1000, 9999), "请拨打{}", "请致电{}"),
    "place": (
        _swapped(lambda a, b: [f"{a}栋{b}号", f"{chinese(a)}幢{chinese(b)}号", f"{a}号楼{b}号"], 1, 99),
        "请送到{}",
        "麻烦送到{}",
    ),
}


def fact_cases(count: int, *, seed: int) -> Iterator[FactCase]:
    """For each kind, so many conflicts and as many respellings in each setting."""
    rng = Random(seed)
    for kind, (draw, sentence, reworded) in KINDS.items():
        for _ in range(count):
            spellings, rivals = draw(rng)
            one, other = rng.sample(spellings, 2)
            first = sentence.format(one)
            yield FactCase(kind, "conflict", first, rng.choice([sentence, reworded]).format(rng.choice(rivals)))
            yield FactCase(kind, "same sentence", first, sentence.format(other))
            yield FactCase(kind, "reworded sentence", first, reworded.format(other))
            more_draw, more, _ = KINDS[rng.choice([name for name in KINDS if name != kind])]
            more1, more2 = map(more.format, rng.sample(more_draw(rng)[0], 2))
            yield FactCase(kind, "other order", f"{first}，{more1}", f"{more2}，{sentence.format(other)}")
