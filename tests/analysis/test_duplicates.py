import copy
import random

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components

from thnet.analysis.duplicates import group_sentences
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError


@pytest.fixture(scope="module")
def matcher(tiny_base):
    return Matcher.load(tiny_base)


def judging(matcher, probability):
    """The real encoder with dictated verdicts, to lay out links that no model could be relied on to give."""

    def compare(firsts, seconds):
        same = np.array([probability(a.text, b.text) for a, b in zip(firsts, seconds, strict=True)], float)
        return np.stack([1 - same, same], axis=1)

    scripted = copy.copy(matcher)
    scripted.compare = compare
    return scripted


@pytest.mark.parametrize("seed", range(3))
def test_every_member_matches_its_representative_where_links_chain(matcher, sample_examples, seed):
    texts = random.Random(seed).sample([example.first for example in sample_examples], 60)
    scores = np.array([score.probability for score in matcher.score([(a, b) for a in texts for b in texts])])
    scores = scores.reshape(60, 60)
    threshold = float(np.quantile(scores, 0.85))
    grouping = group_sentences(matcher, texts, threshold=threshold)
    with_representative = scores[np.arange(60), grouping.representatives[grouping.groups]]
    assert grouping.probabilities == pytest.approx(with_representative, abs=2e-3)
    assert (grouping.probabilities >= threshold).all()
    assert grouping.groups[grouping.representatives].tolist() == list(range(len(grouping.sizes)))
    assert grouping.sizes.tolist() == sorted(grouping.sizes, reverse=True)
    assert 1 < grouping.sizes[0] < np.bincount(connected_components(scores >= threshold)[1]).max()


def test_a_chain_is_not_one_group(matcher):
    neighbours = judging(matcher, lambda a, b: 0.9 * (abs(int(a) - int(b)) == 1))
    assert group_sentences(neighbours, [str(k) for k in range(8)], threshold=0.5).sizes.tolist() == [2] * 4


def test_a_vague_sentence_that_matches_two_groups_does_not_join_them(matcher):
    texts = ["怎么办", *(f"{topic}{k}" for topic in ("退货", "发票") for k in range(5))]
    vague = judging(matcher, lambda a, b: 0.99 if "怎么办" in (a, b) else 0.9 * (a[:2] == b[:2]))
    groups = group_sentences(vague, texts, threshold=0.5).groups
    assert len(set(groups[1:6])) == len(set(groups[6:])) == 1
    assert groups[1] != groups[6]


def test_groups_larger_than_a_shortlist_are_whole_and_take_few_rounds(matcher):
    wordings = ["退货怎么办理", "东西不要了寄回去", "发票哪里开"]
    texts = [f"{wording}{k}" for wording in wordings for k in range(400)]
    stages = []
    topics = judging(matcher, lambda a, b: 0.9 * (("发票" in a) == ("发票" in b)))
    grouping = group_sentences(topics, texts, threshold=0.5, progress=lambda *report: stages.append(report))
    assert grouping.sizes.tolist() == [800, 400]
    assert len(stages) < 150


def test_copies_share_a_group_and_unreadable_texts_stay_apart(matcher):
    grouping = group_sentences(matcher, ["", "几点开门", "怎麼退貨", "", "怎么 退货"], threshold=1)
    assert grouping.groups.tolist() == [1, 2, 0, 3, 0]
    assert grouping.representatives.tolist() == [2, 0, 1, 3]
    assert list(grouping.notes) == [0, 3]


def test_one_sentence_is_one_group(matcher):
    assert group_sentences(matcher, ["你好"]).groups.tolist() == [0]


def test_a_threshold_is_a_probability(matcher):
    with pytest.raises(THNetError, match="from 0 to 1"):
        group_sentences(matcher, ["你好"], threshold=80)


def test_a_members_probability_is_that_with_its_representative_first(tiny_paper, sample_examples):
    matcher, texts = Matcher.load(tiny_paper), [example.first for example in sample_examples[:40]]
    grouping = group_sentences(matcher, texts, threshold=0)
    scores = matcher.score(zip((texts[k] for k in grouping.representatives[grouping.groups]), texts, strict=True))
    assert grouping.probabilities.tolist() == pytest.approx([score.probability for score in scores], abs=1e-6)


@pytest.mark.parametrize("threshold", [None, 0])
def test_no_row_stands_for_one_whose_facts_conflict(threshold):
    frames = {
        "我{}订的票还没出": ["6月8日", "8月6日", "六月八号"],
        "{}次列车在哪个站台": ["G102", "D102", "g102"],
        "一次喝{}可以吗": ["50毫升", "50升", "50ml"],
        "退回来的是{}": ["300港币", "300元", "三百港币"],
    }
    texts = [frame.format(fact) for frame, facts in frames.items() for fact in facts]
    grouping = group_sentences(Matcher.load("base"), texts, threshold=threshold)
    groups, representatives = grouping.groups.reshape(-1, 3), grouping.representatives
    for number, (first, other, respelt) in enumerate(groups):
        if threshold is None:
            assert first == respelt != other
        assert representatives[other] not in (3 * number, 3 * number + 2)
        assert 3 * number + 1 not in (representatives[first], representatives[respelt])


def test_a_sorted_series_is_grouped_by_position_and_a_string_is_refused(matcher):
    texts = pd.Series(["怎么退货", None, "几点开门", "怎麼退貨"]).sort_values()
    grouping = group_sentences(matcher, texts, threshold=1)
    assert sorted(texts.iloc[grouping.members(0)]) == ["怎么退货", "怎麼退貨"]
    assert list(grouping.notes) == [3]
    with pytest.raises(THNetError, match="a list of sentences"):
        group_sentences(matcher, "怎么退货")
