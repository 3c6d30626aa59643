import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics as reference

from thnet.analysis.metrics import area_under_curve, confusion, measure
from thnet.analysis.thresholds import Goal, tune_threshold
from thnet.messages import THNetError


@pytest.mark.parametrize(("classes", "average"), [(2, "binary"), (3, "macro")])
@pytest.mark.parametrize("seed", range(5))
def test_figures_agree_with_scikit_learn(classes, average, seed):
    truth, predicted = np.random.default_rng(seed).integers(classes, size=(2, 40))
    found = measure(confusion(truth, predicted, classes), 1)
    expected = reference.precision_recall_fscore_support(truth, predicted, average=average)[:3]
    assert (found.precision.value, found.recall.value, found.f1.value) == pytest.approx(expected)
    assert found.accuracy.value == reference.accuracy_score(truth, predicted)


def test_intervals_hold_the_true_figure_about_95_times_in_100():
    random, held = np.random.default_rng(0), []
    rate, area = norm.cdf(0.75), norm.cdf(1.5 / np.sqrt(2))  # By symmetry, the first four figures are all `rate`.
    for _ in range(200):
        truth = random.integers(2, size=150)
        score = random.normal(1.5 * truth)
        found = measure(confusion(truth, score > 0.75, 2), 1, auc=area_under_curve(truth, {1: score}))
        held.append(
            [e.low <= true <= e.high for e, true in zip(vars(found).values(), [rate] * 4 + [area], strict=True)]
        )
    assert np.all(np.abs(np.mean(held, axis=0) - 0.95) < 0.045)


def test_a_few_perfect_rows_do_not_claim_certainty():
    truth = np.array([0, 1] * 4)
    found = measure(confusion(truth, truth, 2), 1, auc=area_under_curve(truth, {1: truth}))
    assert all(figure.value == figure.high == 1 and figure.low < 0.9 for figure in vars(found).values())


def test_figures_that_the_rows_do_not_define_are_left_out():
    truth = np.zeros(5, int)
    found = measure(confusion(truth, truth, 2), 1, auc=area_under_curve(truth, {1: np.arange(5)}))
    assert (found.accuracy.value, found.precision, found.recall, found.f1, found.auc) == (1, None, None, None, None)


@pytest.mark.parametrize("seed", range(5))
def test_tuned_thresholds_match_a_plain_search(seed):
    random = np.random.default_rng(seed)
    probability = random.random(80).round(2)
    members = random.random(80) < probability

    def figures(cut):
        hits = (members & (probability >= cut)).sum()
        called = (probability >= cut).sum()
        return hits / called, hits / members.sum(), 2 * hits / (called + members.sum())

    every = [figures(cut) for cut in probability]
    assert figures(tune_threshold(members, probability, Goal()))[2] == pytest.approx(max(f1 for _, _, f1 in every))
    precision, recall, _ = figures(tune_threshold(members, probability, Goal(0.7)))
    assert precision >= 0.7 and recall == max(r for p, r, _ in every if p >= 0.7)


def test_a_goal_out_of_reach_is_reported():
    members, probability = np.arange(40) % 2 == 1, np.linspace(0, 1, 40)
    with pytest.raises(THNetError, match=r"No threshold reaches a precision of 95%.* 55\.6%"):
        tune_threshold(members, probability, Goal(0.95))
    with pytest.raises(THNetError, match="Label more rows"):
        tune_threshold(members[:6], probability[:6], Goal())
