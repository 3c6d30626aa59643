"""Numbers in each of their spellings, and the numbers that are easily mistaken for them."""

from __future__ import annotations

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from recipes.base.contrasts.kinds import Pair
from thnet.text.numbers import find_numbers

_DIGITS = "零一二三四五六七八九"
_SPOKEN = str.maketrans("0123456789.", _DIGITS + "点")
_ROMAN = ("I", "II", "III", "IV", "V", "VI")
_COUNTED = re.compile("元|块|天|个|岁|年|次|期|斤|米|周|分钟|小时|张|件|人|倍|公里|度|克|笔|本|只|条|寸")
_NAMED = re.compile("月|号|日|级|年级|楼|季|集|章|部")


def chinese(number: int) -> str:
    """3050 as 三千零五十."""
    return re.sub("^一十", "十", _read_out(number))


def _read_out(number: int) -> str:
    for size, unit in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= size:
            head, rest = divmod(number, size)
            return _read_out(head) + unit + ("零" * (rest < size // 10) + _read_out(rest) if rest else "")
    return _DIGITS[number]


def plain(number: int) -> list[str]:
    """The spellings of a number that names something, as in 二楼."""
    return [str(number), chinese(number)]


def counted(number: int) -> list[str]:
    """The spellings of a number that counts something, as in 两个."""
    spoken = re.sub("^二(?=$|[百千万亿])", "两", chinese(number))
    forms = [str(number), str(number), spoken, spoken]
    if number >= 100:
        forms += [chinese(number), re.sub("(?<=[千万].)[百千]$", "", spoken)]  # 两千五 is 2500.
    if number >= 10_000 and number % 1000 == 0:
        forms += [f"{number / 10_000:g}万"] * 2
    elif number >= 1000:
        forms.append(f"{number // 1000}千" if number % 1000 == 0 else f"{number:,}")
    return forms


def near(number: int, rng: Random) -> int:
    """Another number: a zero more or less, one digit changed, or two digits exchanged."""
    digits = str(number)
    place = rng.randrange(len(digits.rstrip("0")) or 1)
    changed = int(f"{digits[:place]}{rng.randint(1, 9)}{digits[place + 1 :]}")
    others = [number * 10, changed, changed, int(digits[1::-1] + digits[2:])]
    others.append(number // 10 if number % 10 == 0 else number + rng.choice((-1, 1, 10)))
    return rng.choice([other for other in others if other not in (0, number)] or [number + 1])


def _amount(rng: Random) -> int:
    return int(rng.choice((rng.randint(1, 9), rng.randint(1, 99), rng.randint(1, 999))) * 10 ** rng.randint(0, 4))


def _clock(value: int) -> list[str]:
    hour, minute = value // 12 + 1, value % 12 * 5
    named = {0: ["", "整", "钟"], 15: ["一刻"], 30: ["半", "半", "半"], 45: ["三刻"]}.get(minute, [])
    endings = named + [f"{form}分" for form in plain(minute) if minute]
    return [f"{hour}:{minute:02}"] + [f"{form}点{ending}" for form in counted(hour)[1:3] for ending in endings]


def _date(value: int) -> list[str]:
    months, days = plain(value // 28 + 1), plain(value % 28 + 1)
    return [f"{month}月{day}{word}" for month, day in zip(months, days, strict=True) for word in "日号"]


def _decimal(tenths: int) -> list[str]:
    return [f"{tenths // 10}.{tenths % 10}", f"{chinese(tenths // 10)}点{_DIGITS[tenths % 10]}"]


def _price(tenths: int) -> list[str]:
    return [f"{tenths / 10}元", f"{tenths / 10}块", f"{counted(tenths // 10)[2]}块{_DIGITS[tenths % 10]}"]


def _afternoon(hour: int) -> list[str]:
    return [f"{hour + 12}:00", f"{hour + 12}点", f"下午{hour}点", f"下午{counted(hour)[2]}点"]


def _weekday(day: int) -> list[str]:
    return [word + name for word in ("周", "星期", "礼拜") for name in (_DIGITS[day] if day < 7 else "日天")]


def _percent(value: int) -> list[str]:
    return [f"{value}%", f"{value}%", f"百分之{chinese(value)}", f"百分之{value}"]


class Quantity(NamedTuple):
    """A sort of number: how to draw one, how to spell it, and whether any larger value still makes sense."""

    draw: Callable[[Random], int]
    spell: Callable[[int], list[str]]
    unbounded: bool = False

    def rival(self, value: int, rng: Random) -> int:
        return near(value, rng) if self.unbounded and rng.random() < 0.8 else self.draw(rng)


def _between(low: int, high: int) -> Callable[[Random], int]:
    return lambda rng: rng.randint(low, high)


QUANTITIES = {
    "count": Quantity(lambda rng: rng.choice((2, rng.randint(1, 10), rng.randint(1, 30))), counted, True),
    "age": Quantity(_between(11, 99), plain, True),
    "label": Quantity(_between(1, 12), plain),
    "digit": Quantity(_between(1, 9), plain),
    "amount": Quantity(_amount, counted, True),
    "money": Quantity(_amount, lambda n: [form + unit for form in counted(n) for unit in ("元", "块", "块钱")], True),
    "percent": Quantity(lambda rng: rng.choice((rng.randint(1, 99), 5 * rng.randint(1, 19))), _percent, True),
    "decimal": Quantity(_between(1, 99), _decimal, True),
    "price": Quantity(lambda rng: 10 * rng.randint(1, 30) + rng.randint(1, 9), _price),
    "half": Quantity(_between(1, 9), lambda n: [f"{n}.5个", f"{n}个半", f"{counted(n)[2]}个半"]),
    "afternoon": Quantity(_between(1, 6), _afternoon),
    "frost": Quantity(_between(1, 30), lambda n: [f"-{n}", f"零下{n}", f"零下{chinese(n)}"]),
    "fever": Quantity(_between(370, 405), _decimal),
    "clock": Quantity(lambda rng: 12 * rng.randrange(12) + rng.choice((0, 0, 6, 6, 3, rng.randrange(12))), _clock),
    "date": Quantity(_between(0, 335), _date),
    "weekday": Quantity(_between(1, 7), _weekday),
    "year": Quantity(_between(1980, 2030), lambda n: [str(n), str(n).translate(_SPOKEN)]),
    "roman": Quantity(_between(1, 6), lambda n: [_ROMAN[n - 1], "ⅠⅡⅢⅣⅤⅥ"[n - 1], *plain(n)]),
    "code": Quantity(_between(101, 9999), lambda n: [str(n)], True),
    "model": Quantity(_between(3, 99), lambda n: [str(n)], True),
}


def renumber(text: str, rng: Random, *, same: bool) -> Pair | None:
    """A real sentence, and the sentence with one of its numbers respelled or changed."""
    found = [(start, end, int(value)) for start, end, value in find_numbers(text) if value.denominator == 1]
    if not found:
        return None
    start, end, value = rng.choice(found)
    numeral, before, after = text[start:end], text[:start], text[end:]
    names = before.endswith("第") or _NAMED.match(after)
    # 一 is mostly an article, 万 alone a part of a word, and 两三 a range.
    if not 0 < value < 10**7 or re.fullmatch("[一百千万亿]|百分之.*|0.*|[一二两三四五六七八九]{2,}.*", numeral):
        return None
    if not (names or _COUNTED.match(after) or (numeral.isdigit() and not same)) or (same and after[:1] == "年"):
        return None
    spell = plain if names else counted
    forms = spell(value if same else near(value, rng))
    keep_digits = numeral.isdigit() and not same and (rng.random() < 0.5 or not _COUNTED.match(after))
    return text, before + (forms[0] if keep_digits else rng.choice(forms)) + after
