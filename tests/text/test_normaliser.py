import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from thnet.text.normaliser import normalise
from thnet.text.segmenter import Segmenter
from thnet.text.spelling import Spelling

AWKWARD = (
    "我们還欸乾燥隆著發髮後錢花呗ＡｂcZ１2½²㈱…ⅠⅡﬁİßΣ，。！?😀 \t\n\u3000\u00a0\u200b\u200d\ufeff\ufe0f\x00\u0301¨"
)
texts = st.text(AWKWARD, max_size=20) | st.text(max_size=20)
jieba = Segmenter()


def own_spelling(text, words):
    return Spelling(text, words).words()


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("ＱＱ１２３，好！", "qq123,好!"),
        ("請問怎麼還錢", "请问怎么还钱"),
        (" 怎么\t还\u3000款\r\n", "怎么还款"),
        ("还\u200b款\ufeff\x00\u00ad\ud800", "还款"),
        ("用  Apple\u00a0\u00a0Pay 付 100 元", "用apple pay付100元"),
        ("1 2", "1 2"),
        ("10²", "10^2"),
        ("①2个", "1 2个"),
        ("5mW 或 5㎿,8GB", "5mW或5MW,8GB"),
        ("1½", "1 1⁄2"),
        ("\u200b \n", ""),
    ],
)
def test_normal_forms(text, normal):
    assert normalise(text) == normal


def test_roman_numerals_stay_different():
    assert len({normalise(f"{numeral}类账户") for numeral in "ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ"}) == 12


@settings(max_examples=1000)
@given(texts)
@example("薴")
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@given(texts, st.sampled_from("\u200b\u200c\u200e\u2060\ufeff\u00ad\x00\x7f"), st.integers(0, 20))
def test_an_invisible_character_changes_nothing(text, invisible, place):
    assert normalise(text[:place] + invisible + text[place:]) == normalise(text)


@given(st.text(st.characters(min_codepoint=0x21, max_codepoint=0x7E)))
def test_width_and_case_change_nothing(text):
    full_width = "".join(chr(ord(character) + 0xFEE0) for character in text.upper())
    assert normalise(full_width).lower() == normalise(text).lower() == text.lower()


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("請問 ＱＱ 怎麼登錄？", ["請問", "ＱＱ", "怎麼", "登錄", "？"]),
        ("\u200b銀\u200b行 Apple Pay ", ["銀行", "Apple", "Pay"]),
        ("Ⅱ類", ["Ⅱ", "類"]),
        ("㈱", ["(", "株", ")"]),
    ],
)
def test_users_see_their_own_spelling(text, pieces):
    assert own_spelling(text, jieba.cut(normalise(text))) == pieces


@settings(max_examples=300)
@given(texts)
def test_every_word_has_a_visible_spelling(text):
    words = jieba.cut(normalise(text))
    pieces = own_spelling(text, words)
    assert len(pieces) == len(words)
    assert all(piece.strip() for piece in pieces)


@given(st.text("請問怎麼還錢银行卡ＱｑAb１2？, \u3000\u200b", max_size=30))
def test_the_spellings_join_up_to_what_was_typed(text):
    pieces = own_spelling(text, jieba.cut(normalise(text)))
    assert "".join("".join(pieces).split()) == "".join(text.replace("\u200b", "").split())
