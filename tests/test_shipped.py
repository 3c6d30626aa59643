"""What the shipped checkpoints must get right in a demonstration."""

import pytest

from thnet import Matcher


@pytest.fixture(scope="module")
def base():
    return Matcher.load("base")


@pytest.mark.parametrize("model", ["base", "paper"])
def test_shared_sememes_raise_the_attention_of_china_on_its_old_name(model):
    found = Matcher.load(model).explain("中国的历史十分悠久", "华夏的历史非常久远")
    assert {"国家", "地方"} <= set(found.shared_sememes[0][0])
    assert found.attention_after[0, 0] > found.attention_before[0, 0] + 0.05


def test_two_unknown_words_are_not_the_same(base):
    assert [score.prediction for score in base.score([("龘", "靐"), ("我想买龘", "我想买靐")])] == ["different"] * 2


def test_an_own_word_changes_the_verdict_on_its_synonym_alone(base):
    pairs = [("怎么申请闪电贷", "怎么申请贷款"), ("怎么申请闪电贷", "怎么申请护照")]
    taught = base.with_words({"闪电贷": [sense.sememes for sense in base.lexicon.look_up("贷款").senses]})
    assert [score.prediction for score in base.score(pairs)] == ["different", "different"]
    assert [score.prediction for score in taught.score(pairs)] == ["same", "different"]
