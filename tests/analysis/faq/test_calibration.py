import numpy as np
import pytest

from thnet.analysis.faq.calibration import PRIOR, Calibration
from thnet.analysis.faq.evidence import SIGNALS, Evidence
from thnet.analysis.faq.trials import OUTSIDE


def simulate(truth, count, seed):
    """Questions whose right entries are drawn with the probabilities that `truth` gives them."""
    chance, shape = np.random.default_rng(seed), (count, 10)
    signals = chance.normal([0.2, -2, 0.6, 0.2], [0.15, 2, 0.1, 0.1], (*shape, len(SIGNALS)))
    signals[..., SIGNALS.index("vector")] %= 1  # A cosine.
    entries = np.tile(np.arange(10), (count, 1))
    evidence = Evidence(entries, entries, signals, np.zeros(shape, bool), np.ones(shape, bool))
    drawn = (chance.random((count, 1)) > truth.probabilities(evidence).cumsum(1)).sum(1)
    return evidence, np.where(drawn < 10, drawn, OUTSIDE)


def test_many_trials_move_the_probabilities_to_those_of_the_faq():
    truth = Calibration(np.array([3.0, 0.0, 0.0, 1.0]), np.array([1.5, 0, 0, 0, 0, 1.0]))
    evidence, right = simulate(truth, 6_000, seed=0)
    adapted = PRIOR.adapted(evidence, right, np.ones(len(right)))
    fresh, _ = simulate(truth, 500, seed=1)
    errors = [np.abs(each.probabilities(fresh) - truth.probabilities(fresh)).max(1).mean() for each in (adapted, PRIOR)]
    assert errors[0] < 0.03 < 0.15 < errors[1]


def test_a_few_trials_hardly_move_them():
    evidence, right = simulate(PRIOR, 6, seed=0)
    assert PRIOR.adapted(evidence, right).probabilities(evidence) == pytest.approx(
        PRIOR.probabilities(evidence), abs=0.2
    )


def test_an_entry_that_is_ruled_out_has_no_probability_even_if_all_are():
    evidence, _ = simulate(PRIOR, 2, seed=0)
    evidence.eligible[0, :9] = evidence.eligible[1] = False
    assert (PRIOR.probabilities(evidence) > 0).tolist() == evidence.eligible.tolist()
