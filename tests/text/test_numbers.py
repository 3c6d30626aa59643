from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thnet.text.numbers import find_numbers, word_numbers

DIGITS = "零一二三四五六七八九"


def values(text):
    return [value for _, _, value in find_numbers(text)]


def spelled(number):
    """As a cheque would have it: 一万零五十."""
    for size, unit in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= size:
            count, rest = divmod(number, size)
            gap = "零" if rest < size // 10 else ""
            return spelled(count) + unit + (gap + spelled(rest) if rest else "")
    return DIGITS[number]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("转两百元", [200]),
        ("十五号", [15]),
        ("两千五", [2500]),
        ("1.5万", [15_000]),
        ("10万5千", [105_000]),
        ("壹佰贰拾元", [120]),
        ("二〇二四年3月", [2024, 3]),
        ("三点五", [Fraction(7, 2)]),
        ("三点五十", [3, 50]),
        ("百分之五十", [50]),
        ("1,2", [1, 2]),
        ("0万", [0]),
        ("怎么还款", []),
    ],
)
def test_spellings(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize("text", ["千万别去", "用百度搜"])
def test_words_that_only_look_like_numerals(text):
    assert values(text) == []


@given(st.integers(0, 10**12 - 1) | st.builds(lambda a, b: a * 10**b, st.integers(1, 1099), st.integers(0, 8)))
def test_a_number_has_one_value_however_it_is_spelled(number):
    for spelling in (str(number), f"{number:,}", spelled(number)):
        assert list(find_numbers(f"转{spelling}元")) == [(1, 1 + len(spelling), number)]


@given(st.text("019.,零两五十百千万亿点分之元", max_size=40))
def test_any_run_of_numeral_signs_is_read_in_order(text):
    end = 0
    for first, last, value in find_numbers(text):
        assert end <= first < last <= len(text)
        assert value >= 0
        end = last


def test_each_word_gets_the_numerals_that_it_overlaps():
    assert word_numbers("转1.5万给3个人", ["转", "1.5", "万", "给", "3个", "人"]) == ("", "15000", "15000", "", "3", "")
    assert word_numbers("还款", ["还款"]) == ("",)
