from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from thnet.analysis.comparison import compare, differing_rows
from thnet.analysis.evaluation import (
    MAJORITY,
    NOT_SCORED,
    OVERLAP,
    doubtful_labels,
    evaluate,
    review_outcome,
)
from thnet.analysis.results import Labels, ModelScores, TableResults
from thnet.analysis.slices import group_by_trait, group_by_values, slice_by
from thnet.analysis.summary import evaluate_runs
from thnet.analysis.thresholds import Goal
from thnet.analysis.traits import NO_NUMBERS, OTHER_NUMBERS, SAME_NUMBERS, TRAITS, describe_pairs
from thnet.analysis.tuned_pairs import TUNED_ON
from thnet.analysis.verdicts import Rule, Scores
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError
from thnet.model.config import Task


def results_of(truth, *models):
    runs = [
        ModelScores(f"model{index}", Rule(Task("general")), Scores(np.column_stack([1 - np.array(same), same]), {}))
        for index, same in enumerate(models)
    ]
    traits = np.zeros(len(truth), TRAITS)
    traits["tuning"] = np.arange(len(truth)) % 2
    labels = Labels("label", np.array(truth, np.int8), Counter(), np.zeros(len(truth), bool))
    return TableResults(np.arange(len(truth)) + 2, runs, labels, traits)


SMALL = results_of([1, 1, 0, 0, -1, 1, 0], [0.95, 0.45, 0.55, 0.99, 0.99, np.nan, 0.1])


def test_only_labelled_and_scored_rows_count():
    found = evaluate(SMALL)
    assert (found.positions.tolist(), found.skipped) == ([0, 1, 2, 3, 6], {NOT_SCORED: 1})
    assert found.confusion.tolist() == [[1, 2], [1, 1]]
    assert evaluate(SMALL, threshold=0.6).confusion.tolist() == [[2, 1], [1, 1]]


def test_the_review_band_and_doubtful_labels():
    found = evaluate(SMALL, review=0.1)
    review = review_outcome(found)
    assert (review.rows, review.errors, review.accuracy.value) == (2, 2, 2 / 3)
    assert doubtful_labels(SMALL, found.rule).tolist() == [3]


def test_a_tuned_threshold_never_sees_the_rows_that_measure_it():
    random = np.random.default_rng(0)
    same = random.random(400)
    results = results_of(random.random(400) < same, same)
    tuned = evaluate(results, threshold=Goal())
    assert (tuned.tuned_on, len(tuned.positions)) == (200, 200)
    truth = results.labels.truth.copy()
    truth[tuned.positions] ^= 1
    flipped = evaluate(replace(results, labels=replace(results.labels, truth=truth)), threshold=Goal())
    assert flipped.rule.threshold == tuned.rule.threshold
    assert flipped.metrics.accuracy.value == pytest.approx(1 - tuned.metrics.accuracy.value)


def test_with_a_tuned_threshold_the_slices_still_list_every_error():
    random = np.random.default_rng(1)
    same, truth = random.random(400), random.random(400) < 0.5
    tuned = evaluate(results_of(truth, same), threshold=Goal())
    slices = slice_by(tuned, group_by_values(["甲", "甲", "乙", "乙"] * 100))
    listed = sorted(np.concatenate([part.errors for part in slices]))
    assert listed == np.flatnonzero((same >= tuned.rule.threshold) != truth).tolist()
    assert tuned.measured.tolist() == [True, False] * 200 and evaluate(SMALL).measured is None


def test_a_stated_threshold_holds_for_both_models():
    evaluations = evaluate_runs(results_of([1, 0], [0.8, 0.6], [0.8, 0.6]), threshold=0.7)
    assert [(each.rule.threshold, each.metrics.accuracy.value) for each in evaluations] == [(0.7, 1), (0.7, 1)]


def test_pairs_that_a_model_was_tuned_on_are_not_measured():
    found = evaluate(replace(SMALL, labels=replace(SMALL.labels, learnt=np.arange(7) < 2)))
    assert (found.positions.tolist(), found.skipped[TUNED_ON], found.errors.tolist()) == ([2, 3, 6], 2, [1, 2, 3])
    with pytest.raises(THNetError, match="tuned on all of these pairs"):
        evaluate(replace(SMALL, labels=replace(SMALL.labels, learnt=np.ones(7, bool))))


def test_rows_of_one_label_give_no_precision():
    metrics = evaluate(results_of([1, 1, 1, 1], [0.9, 0.9, 0.9, 0.1])).metrics
    assert (metrics.recall.value, metrics.precision, metrics.f1, metrics.auc) == (0.75, None, None, None)


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        (["App"] * 5 + ["电话客服"] * 5 + ["张三"], {"App", "电话客服"}),
        (["我上个月的账单为什么多扣了钱"] * 9 + ["在吗？"] * 9 + ["13800000000"] * 9 + ["a@b.test"] * 9, set()),
        (["转人工"] * 99 + [f"问题{number}" for number in range(60)], set()),
        ([str(13800000000 + number) for number in range(30)], set()),
        ([str(number) for number in range(25)], {"0 – 4", "5 – 9", "10 – 14", "15 – 19", "20 – 24"}),
    ],
    ids=["categories", "repeated, but personal", "free text", "phone numbers", "amounts"],
)
def test_only_categories_may_be_shared(values, shown):
    slicing = group_by_values(values).shareable()
    assert {name for name in slicing.names if isinstance(name, str)} == shown
    assert len(slicing.codes) == len(values) and slicing.codes.max() < len(slicing.names)


def test_baselines_guess_the_majority_and_a_rising_cut_on_overlap():
    truth = np.arange(100) < 30
    results = results_of(truth, np.full(100, 0.5))
    for overlap, expected in ((truth, 1.0), (~truth, 0.7)):
        results.traits["overlap"] = overlap
        found = evaluate(results).baselines
        assert (found[MAJORITY].accuracy.value, found[OVERLAP].accuracy.value) == (0.7, expected)


def test_slices_part_the_measured_rows():
    slices = slice_by(evaluate(SMALL), group_by_values(["甲", "甲", "", "甲 ", "乙", "乙", ""]))
    assert [(str(part.name), part.positions.tolist(), part.errors.tolist()) for part in slices] == [
        ("甲", [0, 1, 3], [1, 3]),
        ("(blank)", [2, 6], [2]),
    ]


def test_a_column_of_many_values_makes_few_slices():
    numbers = group_by_values([*map(str, range(100)), ""])
    assert (numbers.names[0], np.bincount(numbers.codes).tolist()) == ("0 – 19", [20] * 5 + [1])
    assert np.bincount(group_by_values([f"店{index}" for index in range(100)]).codes).tolist() == [1] * 20 + [80]


@pytest.mark.parametrize(("errors", "says"), [(3, "could be chance"), (12, "model0 · general is more accurate")])
def test_two_models_differ_only_beyond_chance(errors, says):
    results = results_of([1] * 40, [0.9] * 40, [0.1] * errors + [0.9] * (40 - errors))
    evaluations = evaluate_runs(results)
    assert says in str(compare(*evaluations).conclusion)
    assert differing_rows(results, [each.rule for each in evaluations]).tolist() == list(range(errors))


def test_traits_of_real_pairs(tiny_paper):
    pairs = [
        ("能不能转账两百元", "可以转账２００元吗"),
        ("我不想借三千", "我想借五千"),
        ("没有收到一个包裹", "包裹未送到zzzq"),
        ("我想借五千", "我不想借三千"),
    ]
    traits = describe_pairs(Matcher.load(tiny_paper), pairs)
    assert traits["negations"].tolist() == [0, 1, 2, 1]
    assert traits["numbers"].tolist() == [SAME_NUMBERS, OTHER_NUMBERS, NO_NUMBERS, OTHER_NUMBERS]
    assert traits["overlap"][1] == pytest.approx(4 / 7) and traits["coverage"][2] < 1
    assert traits[1] == traits[3]
    grouping = group_by_trait(replace(SMALL, traits=traits), "numbers")
    assert str(grouping.names[grouping.codes[1]]) == "Differing numbers"
