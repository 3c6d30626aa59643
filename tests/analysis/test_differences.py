import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, ttest_rel

from thnet.analysis.differences import describe, is_measurable, paired_difference
from thnet.analysis.metrics import Estimate


def difference_of(wins, losses, pairs):
    rows = np.arange(pairs)
    return paired_difference(rows < wins, (wins <= rows) & (rows < wins + losses))


def test_five_wins_and_no_losses_could_be_chance_and_six_could_not():
    assert not is_measurable(difference_of(5, 0, 200))
    assert is_measurable(difference_of(6, 0, 200))


@given(st.integers(0, 90), st.integers(1, 90), st.integers(0, 3000))
def test_with_one_run_a_side_it_is_mcnemars_exact_test(wins, losses, ties):
    found = difference_of(wins, losses, wins + losses + ties)
    assert is_measurable(found) == (binomtest(wins, wins + losses).pvalue < 0.05)


def test_on_many_pairs_it_is_close_to_the_paired_t_interval():
    first, second = np.random.default_rng(0).random((2, 2000)) < [[0.8], [0.7]]
    found, expected = paired_difference(first, second), ttest_rel(1.0 * first, 1.0 * second).confidence_interval()
    assert (found.low, found.high) == pytest.approx((expected.low, expected.high), abs=2e-3)


@pytest.mark.parametrize("luck", [0.0, 0.03])
def test_equal_models_are_seldom_told_apart_even_if_seeds_are_lucky(luck):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(400):
        ease = rng.uniform(0.5, 0.9, 500)
        first, second = rng.random((2, 3, 500)) < ease + rng.normal(0, luck, (2, 3, 1))
        alarms += is_measurable(paired_difference(first, second))
    assert 4 <= alarms <= 32


def test_a_real_gain_is_found_against_a_model_without_seeds():
    rng = np.random.default_rng(0)
    found = paired_difference(rng.random((3, 1000)) < 0.8, rng.random((1, 1000)) < 0.7)
    assert 0 < found.low < 0.1 < found.high


def test_full_agreement_leaves_the_interval_open():
    found = paired_difference(np.ones((3, 20), bool), np.ones((3, 20), bool))
    assert found.low < -0.05 and found.high > 0.05


@pytest.mark.parametrize(
    ("difference", "words"),
    [
        (Estimate(0.02, 0.01, 0.03), "“A” is more accurate than “B” (+2.0 points; 95% interval +1.0 to +3.0)."),
        (Estimate(-0.02, -0.03, -0.01), "“A” is less accurate than “B”"),
        (Estimate(0.02, -0.01, 0.05), "no measurable difference"),
    ],
)
def test_the_sentence_follows_the_interval(difference, words):
    assert words in str(describe("A", "B", difference))
