from importlib.util import find_spec

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thnet.messages import THNetError
from thnet.text.normaliser import normalise
from thnet.text.segmenter import Segmenter

SEGMENTERS = [Segmenter("jieba"), Segmenter("characters")]


def test_jieba_cuts_words():
    assert Segmenter().cut("华夏起源于先秦") == ["华夏", "起源于", "先秦"]


def test_characters_keeps_latin_words_and_numbers_whole():
    assert Segmenter("characters").cut("用apple pay付100元") == ["用", "apple", "pay", "付", "100", "元"]


@given(st.sampled_from(SEGMENTERS), st.text("怎么还款银行卡ab1.,😀龘 ", max_size=30) | st.text(max_size=30))
def test_the_words_join_up_to_the_text(segmenter, text):
    words = segmenter.cut(normalise(text))
    assert all(words)
    assert "".join(words) == normalise(text).replace(" ", "")


def test_an_added_word_stays_whole_beside_a_word_that_overlaps_it():
    assert "花呗" in Segmenter(words=["花呗"]).cut("怎么开花呗")


def test_added_words_reach_no_other_segmenter():
    before = Segmenter()
    assert "星河贷" in Segmenter(words=["星河贷"]).cut("开通星河贷")
    assert "星河贷" not in before.cut("开通星河贷") + Segmenter().cut("开通星河贷")


def test_an_unknown_segmenter_names_the_choices():
    with pytest.raises(THNetError, match="jieba, characters"):
        Segmenter("jeiba")


@pytest.mark.skipif(find_spec("hanlp") is not None, reason="HanLP is installed.")
def test_a_missing_segmenter_names_its_extra():
    with pytest.raises(THNetError, match="extra hanlp"):
        Segmenter("hanlp")
