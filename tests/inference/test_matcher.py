import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thnet import Matcher, THNetError

PAIR = ("怎么开通星河贷", "如何借钱")
OWN = {"星河贷": ["资金"]}


def probabilities(matcher, pairs):
    return [score.probability for score in matcher.score(pairs)]


def test_a_score_has_a_verdict_and_a_probability_for_each_class(base, pairs):
    assert list(base.tasks) == ["general", "banking", "payments", "entailment"]
    for task in base.tasks.values():
        for score in base.with_task(task.name).score(pairs):
            assert tuple(score.probabilities) == task.labels
            assert sum(score.probabilities.values()) == pytest.approx(1)
            assert score.probability == score.probabilities["same" if task.two_way else "entailment"]
            assert score.prediction == max(score.probabilities, key=score.probabilities.get)
    assert base.task.name == "general"


def test_an_unknown_task_names_the_known_ones(base):
    with pytest.raises(THNetError, match="general, banking, payments, entailment"):
        base.with_task("bank")


@pytest.mark.parametrize("task", ["general", "banking", "payments"])
def test_swapping_the_sentences_keeps_a_two_way_score(base, pairs, task):
    matcher = base.with_task(task)
    swapped = probabilities(matcher, [pair[::-1] for pair in pairs])
    assert swapped == pytest.approx(probabilities(matcher, pairs), abs=0.002)


def test_a_pair_scores_alone_as_it_does_in_a_file(matcher, pairs):
    in_file, alone = (Matcher.load(matcher.folder) for _ in range(2))  # Neither has the other's vectors cached.
    expected = probabilities(in_file, pairs)
    assert np.ptp(expected) > 0.02
    assert [alone.score([pair])[0].probability for pair in pairs] == pytest.approx(expected, abs=0.002)


def test_threads_get_the_scores_that_one_caller_gets(base, pairs):
    shared = Matcher.load(base.folder)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda start: probabilities(shared, pairs[start : start + 20]), range(16)))
    expected = probabilities(base, pairs)
    for start, found in enumerate(results):
        assert found == pytest.approx(expected[start : start + 20], abs=1e-4)


def test_a_long_stream_of_pairs_keeps_its_order(paper, pairs):
    few = [*pairs[:6], ("", "空")]
    found = probabilities(paper, (pair for _ in range(600) for pair in few))
    assert found == pytest.approx(probabilities(paper, few) * 600, abs=1e-4)


def test_one_normal_form_is_the_same_sentence(matcher):
    for name, task in matcher.tasks.items():
        (score,) = matcher.with_task(name).score([("請問 ＱＱ 怎麼還\u200b錢？", "请问qq怎么还钱?")])
        assert (score.prediction, score.probability) == (task.labels[task.positive], 1)


@pytest.mark.parametrize("blank", ["", " \u3000\u200b", None, float("nan"), pd.NA])
def test_an_empty_sentence_gets_a_note_and_spoils_no_other_pair(paper, blank):
    first, good, second = paper.score([(blank, "好"), PAIR, (blank, blank)])
    for score in (first, second):
        assert (score.prediction, score.probability, str(score.note)) == (None, None, "A sentence is empty.")
    assert [good] == paper.score([PAIR])
    with pytest.raises(THNetError, match="empty"):
        paper.explain("好", blank)


def test_a_sentence_past_the_limit_is_refused_and_not_cut(matcher):
    longest, too_long = matcher.score([("好" * 256, "好"), ("好", "好" * 257)])
    assert (longest.note, too_long.prediction) == (None, None)
    assert "257 characters; this model takes at most 256" in str(too_long.note)
    with pytest.raises(THNetError, match="at most 256"):
        matcher.explain("好" * 257, "好")


@pytest.mark.parametrize(
    "given", [["你好", "您好"], [("一", "二", "三")], [{"a": "一", "b": "二"}], [{"一", "二"}], [None]]
)
def test_anything_but_pairs_is_refused(paper, given):
    with pytest.raises(THNetError, match="list of pairs"):
        paper.score(given)


def test_rows_of_a_data_frame_are_pairs(paper):
    frame = pd.DataFrame([PAIR, (200, "两百")])
    expected = paper.score([PAIR, ("200", "两百")])
    assert paper.score(frame.to_numpy()) == paper.score(frame.itertuples(index=False)) == expected
    assert paper.score([]) == []


@settings(max_examples=40)
@given(st.lists(st.tuples(st.text(max_size=12), st.text("好龘😀▁a1 \x00\ud800", max_size=12)), max_size=4))
def test_any_text_gets_a_probability_or_a_note(base, paper, given):
    for score in base.score(given) + paper.score(given):
        assert score.note or 0 <= score.probability <= 1


def test_encoded_sentences_compare_as_their_pair_scores(base):
    first, second = base.encode(PAIR)
    assert np.linalg.norm(first.vector) == pytest.approx(1)
    assert base.compare([first], [second])[0].tolist() == list(base.score([PAIR])[0].probabilities.values())


def test_own_words_reach_the_segmenter_and_the_matrix(matcher):
    found = matcher.with_words(OWN).explain(*PAIR)
    i, j = found.words1.index("星河贷"), found.words2.index("借钱")
    assert (found.entries1[i].origin, found.shared_sememes[i][j]) == ("own", ["资金"])
    assert found.knowledge[i, j] > 0


def test_own_words_reach_no_other_matcher(matcher):
    before = matcher.explain(*PAIR).to_dict()
    taught, other = matcher.with_words(OWN), matcher.with_words({"通星": ["天体"]})
    assert taught.explain(*PAIR).words1 != before["words1"]
    assert "星河贷" not in other.lexicon
    assert "通星" not in taught.lexicon
    assert matcher.explain(*PAIR).to_dict() == before
    assert Matcher.load(matcher.folder).explain(*PAIR).to_dict() == before


def test_own_words_can_come_from_a_table(paper, tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("word,sememes\n星河貸,资金\n", encoding="utf-8")
    assert Matcher.load(paper.folder, words=path).score([PAIR]) == paper.with_words(OWN).score([PAIR])


@pytest.mark.parametrize(
    ("word", "typed"),
    [("iPhone 15", "IPHONE15"), ("iPhone 15", "iphone 15"), ("β受体", "β受体"), ("*ST", "*ST"), ("卡尔·马", "卡尔·马")],
)
def test_an_own_word_may_hold_spaces_and_signs(paper, word, typed):
    found = paper.with_words({word: ["钱"]}).explain(f"关于{typed}的事", "钱")
    assert found.entries1[found.words1.index(typed)].origin == "own"


def test_an_own_word_is_not_found_inside_a_longer_number(paper):
    assert paper.with_words({"iPhone 15": ["钱"]}).words("iphone 150") == ["iphone", "150"]


def test_a_word_that_means_the_same_as_another_scores_as_that_one(matcher):
    taught = matcher.with_words({"红富士": {"same_as": "蘋果"}, "小红": {"same_as": "红富士"}})
    others = ["我想买苹果", "我想买香蕉", "哪里有水果卖"]
    expected = probabilities(matcher, [("我想买苹果", other) for other in others])
    for word in ("红富士", "小红"):
        assert probabilities(taught, [(f"我想买{word}", other) for other in others]) == pytest.approx(expected)
    found = taught.explain("我想买红富士", "我想买苹果")
    assert (found.words1[-1], found.entries1[-1].same_as) == ("红富士", "苹果")
    assert found.reason == "Same: 红富士 stands for 苹果"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"甲卡": {"same_as": "乙卡"}, "乙卡": {"same_as": "甲卡"}}, "same as itself"),
        ({"借入 货币": ["闪电借"]}, "swapped"),
        ({"?!": ["钱"]}, "no word"),
        ({"长" * 31: ["钱"]}, "too long"),
    ],
)
def test_own_words_are_checked_for_every_caller(paper, words, cause):
    with pytest.raises(THNetError, match=cause):
        paper.with_words(words)


def test_scores_go_into_json(paper):
    unscored, scored = json.loads(json.dumps([asdict(score) for score in paper.score([("", "好"), PAIR])]))
    assert (unscored["note"], scored["note"]) == ("A sentence is empty.", None)


def test_a_matcher_goes_to_a_process_pool_with_its_task_and_words(base):
    matcher = base.with_task("banking").with_threshold(0.9).with_words(OWN)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(matcher.score, [PAIR, ("", "")]).result() == matcher.score([PAIR, ("", "")])
