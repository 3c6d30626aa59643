"""Measuring and checking an FAQ."""

import random

import numpy as np
import pytest

from thnet.analysis.faq.answers import find_right_column, read_right_entries
from thnet.analysis.faq.checking import check_faq
from thnet.analysis.faq.measuring import RANKS, FaqMeasurement, cross_validate, measure_faq
from thnet.analysis.faq.trials import OUTSIDE
from thnet.analysis.lists import SentenceList
from thnet.analysis.retrieval import Faq, for_matching
from thnet.analysis.tuned_pairs import TunedPairs, bare_form, pair_hash
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError
from thnet.paths import SAMPLES
from thnet.tables.faq import read_faq
from thnet.tables.reader import open_table


@pytest.fixture(scope="module")
def base():
    return for_matching(Matcher.load("base"))


@pytest.fixture(scope="module")
def table():
    return read_faq(SAMPLES / "faq.csv")


@pytest.fixture
def entries(table):
    return [list(entry.phrasings) for entry in table.entries[::4]]


def question_list(tmp_path, text):
    (tmp_path / "asked.csv").write_text(text, encoding="utf-8")
    return SentenceList(open_table(tmp_path / "asked.csv"), 0)


def test_the_sample_faq_answers_far_better_than_tfidf(base, table):
    questions = SentenceList(open_table(SAMPLES / "questions.csv"), 0)
    right = read_right_entries(questions, table)
    figures = measure_faq(Faq.from_table(base, table), questions.texts(), right.entries).figures()
    assert (figures.questions, figures.outside, right.warnings) == (138, 37, [])
    assert figures.top1.value > max(0.85, figures.baseline_top1.value + 0.1)
    assert figures.answered_right.value > 0.75
    assert figures.outside_answered.value < 0.35


def test_figures_and_curve_count_what_they_say():
    measurement = FaqMeasurement(
        right=np.array([0, 0, 0, 1, OUTSIDE, OUTSIDE]),
        ranks=np.array([0, 0, 2, RANKS, RANKS, RANKS]),
        baseline_ranks=np.array([0, 1, RANKS, RANKS, RANKS, RANKS]),
        probabilities=np.array([0.9, 0.4, 0.5, np.nan, 0.7, 0.1]),
    )
    values = {name: getattr(figure, "value", figure) for name, figure in vars(measurement.figures(0.5)).items()}
    assert values == pytest.approx(
        {"questions": 6, "outside": 2, "top1": 2 / 4, "top3": 3 / 4, "top1_by_entry": (2 / 3 + 0) / 2}
        | {"baseline_top1": 1 / 4, "baseline_top3": 2 / 4, "answered": 3 / 6, "answered_right": 1 / 4}
        | {"false_answers": 2 / 3, "outside_answered": 1 / 2}
    )
    assert measurement.curve().set_index("threshold").loc[0.5].tolist() == pytest.approx([1 / 4, 2 / 3, 1 / 2])
    assert measurement.figures(0.95).false_answers is None


def test_cross_validation_never_learns_the_phrasing_that_it_asks(base, entries):
    honest = cross_validate(Faq(base, entries)).figures()
    assert (honest.questions, honest.outside) == (62, 12)
    assert honest.top1.value > 0.8
    texts = random.Random(0).sample([text for entry in entries for text in entry], 50)
    meaningless = cross_validate(Faq(base, [texts[k::10] for k in range(10)])).figures()
    assert meaningless.top1.value < 0.3
    assert meaningless.answered.value < 0.3


def test_what_the_model_was_tuned_on_is_left_out_of_the_figures(base, entries, monkeypatch):
    seen = [text for entry in entries for text in entry[:3]]
    tuned = TunedPairs(frozenset(pair_hash([bare_form(text)]) for text in seen))
    monkeypatch.setattr(TunedPairs, "of", lambda *checkpoints: tuned)
    faq = Faq(base, entries)
    assert (cross_validate(faq).right != OUTSIDE).sum() == 20
    measurement = measure_faq(faq, [seen[0], "什么时候能发货"], [(0,), (0,)])
    assert (measurement.figures().questions, measurement.tuned_on.tolist()) == (1, [0])
    with pytest.raises(THNetError, match="tuned on all"):
        measure_faq(faq, seen[:1], [(0,)])


def test_an_faq_of_single_phrasings_cannot_be_cross_validated(base):
    with pytest.raises(THNetError, match="No entry has two phrasings"):
        cross_validate(Faq(base, ["怎么退货", ["几点开门", "幾點開門？"]]))


def test_the_right_entry_may_be_named_by_question_answer_or_id(tmp_path):
    (tmp_path / "faq.csv").write_text("id,标准问,答案\n7,怎么退货？,寄回来\n8,几点开门,九点\n", encoding="utf-8")
    faq = read_faq(tmp_path / "faq.csv")
    questions = question_list(
        tmp_path, "问题,正确答案,id,标准问\n想退,寄回来,7,怎么退货\n天气,,无,\n开门,九点,9,几点开门\n"
    )
    assert read_right_entries(questions, faq).entries == read_right_entries(questions, faq, "标准问").entries
    assert read_right_entries(questions, faq).entries == [(0,), (), (1,)]
    by_id = read_right_entries(questions, faq, "id")
    assert by_id.entries == [(0,), (), ()]
    assert "1. The first is row 4: “9”" in str(by_id.warnings[0])


def test_a_column_is_not_taken_for_the_right_entries_by_chance(tmp_path):
    (tmp_path / "faq.csv").write_text("id,问题,答案\n1,怎么退货,寄回来\n2,几点开门,九点\n", encoding="utf-8")
    faq = read_faq(tmp_path / "faq.csv")
    questions = question_list(tmp_path, "问题,id,label\n想退货,1,1\n开门了吗,2,0\n天气,3,1\n")
    assert find_right_column(questions, faq) is None
    with pytest.raises(THNetError, match=r"No column of asked\.csv"):
        read_right_entries(questions, faq)


def test_checking_finds_an_entry_split_in_two_a_stray_phrasing_and_a_thin_entry(base, entries):
    entries[1].append("发票在哪里开")
    split = ["怎样取消订单", "订单如何取消", "我要取消这个订单", "帮我撤销订单"]
    findings = check_faq(Faq(base, [*entries, split, ["门店几点开门"]]))
    found = {(finding.kind, finding.entry, finding.other): finding for finding in findings}
    assert [key for key in found if key[0] != "misplaced"] == [("overlap", 2, 10), ("few", 11, None)]
    overlap = found["overlap", 2, 10].examples
    assert set(overlap[::2]) <= set(entries[2])
    assert set(overlap[1::2]) <= set(split)
    assert found["misplaced", 1, 5].examples[0] == "发票在哪里开"


def test_checking_finds_repeats_in_a_plain_list(base):
    findings = check_faq(Faq(base, ["怎么退货", "几点开门", "如何退货", "忘记密码了", "幾點開門？", "怎么开发票"]))
    assert sorted((f.entry, f.other) for f in findings if f.kind != "few") == [(0, 2), (1, 4)]
