import json

import numpy as np
import pytest

from thnet import THNetError

PAIR = ("我们都是中国人", "华夏起源于先秦,华夏很大")
SYNONYMS = ("中国历史悠久", "华夏起源于先秦")


def test_shared_sememes_raise_attention(matcher):
    found = matcher.explain(*SYNONYMS)
    i, j = found.words1.index("中国"), found.words2.index("华夏")
    assert {"国家", "专"} <= set(found.shared_sememes[i][j])
    assert found.attention_after[i, j] > found.attention_before[i, j]
    assert found.reverse_attention_after[j, i] > found.reverse_attention_before[j, i]


def test_the_grids_have_a_row_for_each_word_and_follow_the_equations(matcher):
    found = matcher.explain(*PAIR)
    shape = (len(found.words1), len(found.words2))
    assert found.words2.count("华夏") == 2
    assert found.knowledge.shape == found.attention_after.shape == found.reverse_attention_after.T.shape == shape
    np.testing.assert_allclose(found.scores_after, found.scores_before + found.gamma * found.knowledge, atol=1e-5)
    for attention, scores in [
        (found.attention_before, found.scores_before),
        (found.attention_after, found.scores_after),
        (found.reverse_attention_before, found.scores_before.T),
        (found.reverse_attention_after, found.scores_after.T),
    ]:
        np.testing.assert_allclose(attention, np.exp(scores) / np.exp(scores).sum(1, keepdims=True), atol=1e-5)


def test_binary_m_is_one_exactly_where_sememes_are_shared(paper):
    found = paper.explain(*PAIR)
    assert found.knowledge.tolist() == [[bool(shared) for shared in row] for row in found.shared_sememes]
    assert found.opposition is None


def test_opposites_are_named(base):
    found = base.explain("买", "卖")
    assert found.opposition[0, 0] > 0
    assert ("买", "卖") in found.opposed_sememes[0][0]
    assert found.influence1 == found.influence2 == [None]


def test_the_verdict_is_the_one_that_scoring_gives(matcher):
    for name in matcher.tasks:
        found, (score,) = matcher.with_task(name).explain(*PAIR), matcher.with_task(name).score([PAIR])
        assert (found.task, found.prediction, found.probabilities) == (name, score.prediction, score.probabilities)


def test_another_gamma_reruns_the_network_for_that_call_alone(matcher):
    usual, off, strong = (matcher.explain(*PAIR, gamma=gamma) for gamma in (None, 0, 8))
    np.testing.assert_array_equal(off.attention_after, usual.attention_before)
    assert len({usual.probability, off.probability, strong.probability}) == 3
    assert matcher.explain(*PAIR).probability == usual.probability


@pytest.mark.parametrize("gamma", [float("nan"), float("inf")])
def test_a_gamma_that_is_no_number_is_refused(paper, gamma):
    with pytest.raises(THNetError, match="γ"):
        paper.explain(*PAIR, gamma=gamma)


def test_knowledge_switched_off_matters_only_where_words_are_linked(paper):
    linked, unlinked = paper.explain(*SYNONYMS), paper.explain("龘", "中国")
    assert linked.probability_without_knowledge != linked.probability
    assert unlinked.probability_without_knowledge == unlinked.probability


def test_a_words_influence_is_the_change_from_leaving_it_out(matcher):
    found = matcher.explain("医生喜欢音乐", "律师讨厌电影")
    assert (found.words1, found.words2) == (["医生", "喜欢", "音乐"], ["律师", "讨厌", "电影"])
    left, right = matcher.score([("医生音乐", "律师讨厌电影"), ("医生喜欢音乐", "律师讨厌")])
    assert found.influence1[1] == pytest.approx(found.probability - left.probability, abs=1e-5)
    assert found.influence2[2] == pytest.approx(found.probability - right.probability, abs=1e-5)


def test_words_keep_the_users_spelling(paper):
    found = paper.explain("銀行 ＱＱ", "银行qq")
    assert (found.words1, [entry.word for entry in found.entries1]) == (["銀行", "ＱＱ"], ["银行", "qq"])
    assert found.identical
    assert paper.explain(200, "两百").words1 == ["200"]


def test_an_explanation_is_plain_json(matcher):
    found = json.loads(json.dumps(matcher.explain(*SYNONYMS).to_dict(), allow_nan=False))
    assert {"prediction", "probability", "gamma", "words1", "words2", "shared_sememes"} <= found.keys()
    assert sum(found["attention_before"][0]) == pytest.approx(1) == sum(found["attention_after"][0])
