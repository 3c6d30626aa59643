import random

import numpy as np
import pytest

from thnet.analysis import shortlist
from thnet.analysis.retrieval import Faq
from thnet.analysis.shortlist import UNREAD
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError


@pytest.fixture(scope="module")
def matcher(tiny_base):
    return Matcher.load(tiny_base)


@pytest.fixture(scope="module")
def entries(sample_examples):
    return list(dict.fromkeys(example.first for example in sample_examples))[:200]


@pytest.fixture(scope="module")
def questions(sample_examples):
    return [example.second for example in sample_examples[:20]]


def test_an_entry_is_its_own_best_match_in_any_spelling(matcher, entries):
    hits = Faq(matcher, [*entries, "ａｐｐ無法啟動"]).search([*entries[::9], "APP 无法启动"], top=1)
    assert hits.entries[:, 0].tolist() == [*range(0, 200, 9), 200]
    assert (hits.probabilities == 1).all()


def test_a_question_gets_the_same_hits_whatever_else_is_asked(matcher, entries, questions):
    faq = Faq(matcher, entries)
    together = faq.search(questions)
    for position in random.Random(0).sample(range(len(questions)), 5):
        alone = faq.search([questions[position]])
        assert alone.entries[0].tolist() == together.entries[position].tolist()


def test_the_shortlist_is_the_most_similar_entries(matcher, entries, questions, monkeypatch):
    index, queries = Faq(matcher, entries).index, matcher.encode(questions)
    expected = np.sort(index.similarity(queries))[:, -7:]
    monkeypatch.setattr(shortlist, "_CELLS", 700)
    assert np.sort(index.nearest(queries, 7)[1]) == pytest.approx(expected, abs=1e-5)


def test_entries_that_repeat_a_question_are_all_found_in_their_order(matcher):
    hits = Faq(matcher, ["怎么退货", "几点开门", "怎麼退貨", "怎么退货"]).search(["怎么退货"], top=3)
    assert hits.entries.tolist() == [[0, 2, 3]]


def test_unreadable_entries_and_questions_are_noted_and_never_hits(matcher):
    faq = Faq(matcher, ["", "怎么退货", "长" * 999, "几点开门"])
    hits = faq.search([" ", "退货", "长" * 999], top=5)
    assert list(faq.notes) == [(0, 0), (2, 0)]
    assert list(hits.notes) == [0, 2]
    assert np.sort(hits.entries).tolist() == [[UNREAD] * 2, [1, 3], [UNREAD] * 2]
    assert hits.matched(0).tolist() == [False, True, False]


def test_what_cannot_be_searched_is_refused(matcher):
    with pytest.raises(THNetError, match="no sentence"):
        Faq(matcher, ["", " "])
    with pytest.raises(THNetError, match="Choose a task"):
        Faq(matcher.with_task("entailment"), ["怎么退货"])
    with pytest.raises(THNetError, match="1 to 100"):
        Faq(matcher, ["怎么退货"]).search(["退货"], top=0)
    for too_much in (["好"] * 100_001, ["好" * 200] * 25_001):
        with pytest.raises(THNetError, match="at most 100,000 sentences"):
            Faq(matcher, too_much)
