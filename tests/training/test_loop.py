from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from thnet.messages import THNetError
from thnet.model.config import Task
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.loop import fit, rate_factor
from thnet.training.settings import Design, Settings
from thnet.training.validation import calibrate, predict_probabilities

SETTINGS = Settings(epochs=3, batch_size=16, learning_rate=5e-3, device="cpu")
# Quick to learn: a pair is different exactly when its second sentence is negated.
EXAMPLES = [
    Example(who + what, who + ("想" if same else "不想") + what, same, "task")
    for what, who, same in product(["还款", "借钱", "退货", "挂号", "开户", "转账"], "我你他她咱您", (0, 1))
]


class Interrupted(Exception):
    pass


@pytest.fixture(scope="module")
def run():
    """Trains a copy of one small network; gives it with its Fit and the steps that it took."""
    inputs, untrained = build(Design(layers=1, width=16, lstm=4, min_count=2), [Task("task")], EXAMPLES, seed=0)
    train, dev = Corpus.read(inputs, EXAMPLES[:60]), Corpus.read(inputs, EXAMPLES[60:])

    def run(*, folder=None, stop_at=None, dev=dev, **changes):
        network, steps = type(untrained)(inputs.config), []
        network.load_state_dict(untrained.state_dict())

        def watch(step, planned, points):
            steps.append(step)
            if step == stop_at:
                raise Interrupted

        return network, fit(network, train, dev, replace(SETTINGS, **changes), resume_folder=folder, watch=watch), steps

    run.inputs = inputs
    return run


def same_weights(one, other):
    return all(torch.equal(weight, other.state_dict()[name]) for name, weight in one.state_dict().items())


@pytest.mark.parametrize("loss", ["cross-entropy", "cosent"])
def test_each_loss_learns_an_easy_rule(run, loss):
    _, result, _ = run(loss=loss, epochs=15, patience=15)
    assert result.dev["task"]["accuracy"] == 1
    assert result.points[-1]["loss"] < result.points[0]["loss"] / 2


def test_the_history_has_loss_rate_and_gamma_and_dev_figures_for_each_epoch(run):
    _, result, steps = run()
    assert steps == list(range(1, 13))
    assert all({"loss", "learning_rate", "gamma"} <= point.keys() for point in result.points)
    assert [point["epoch"] for point in result.points if {"dev_accuracy", "dev_f1"} <= point.keys()] == [1, 2, 3]
    assert result.points[-1]["gamma"] != 1


def test_the_seed_fixes_the_weights(run):
    assert same_weights(run()[0], run()[0])
    assert not same_weights(run()[0], run(seed=1)[0])


def test_a_run_stops_when_dev_stops_improving_and_keeps_its_best_weights(run):
    noisy = [example._replace(label=k // 3 % 2) for k, example in enumerate(EXAMPLES[60:])]
    _, result, steps = run(dev=Corpus.read(run.inputs, noisy), epochs=50, patience=2)
    checks = [(point["dev_accuracy"], -point["dev_loss"]) for point in result.points if "dev_loss" in point]
    assert len(steps) < 200
    assert max(checks) == checks[-3] == (result.dev["task"]["accuracy"], -result.dev["task"]["loss"])


def test_multistep_halves_the_rate_where_the_papers_scheduler_does(run):
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1)
    scheduler = torch.optim.lr_scheduler.MultiStepLR(optimizer, [20, 50, 80, 100, 150], gamma=0.5)
    for step in range(200):
        assert rate_factor("multistep", step, 200) == rate_factor("multistep", 7 * step, 1400)
        assert [rate_factor("multistep", step, 200)] == scheduler.get_last_lr()
        optimizer.step()
        scheduler.step()
    points = run(schedule="multistep")[1].points
    assert (points[0]["learning_rate"], points[-1]["learning_rate"]) == (5e-3, 5e-3 / 32)


@pytest.mark.parametrize("steps", [1, 2, 17, 1000])
def test_the_linear_rate_rises_then_falls_and_wastes_no_step(steps):
    factors = [rate_factor("linear", step, steps) for step in range(steps)]
    peak = factors.index(max(factors))
    assert factors == sorted(factors[:peak]) + sorted(factors[peak:], reverse=True)
    assert min(factors) > 0
    assert 0.89 < max(factors) <= 1


@pytest.mark.parametrize(("stop_at", "resumed_at"), [(6, 5), (12, None)])
def test_an_interrupted_run_goes_on_to_the_same_weights(run, tmp_path, stop_at, resumed_at):
    with pytest.raises(Interrupted):
        run(folder=tmp_path, stop_at=stop_at)
    (resumed, result, steps), (unbroken, expected, _) = run(folder=tmp_path), run()
    assert next(iter(steps), None) == resumed_at
    assert same_weights(resumed, unbroken)
    assert result.points == expected.points


def test_a_run_resumes_in_the_middle_of_an_epoch(run, tmp_path):
    with pytest.raises(Interrupted):
        run(folder=tmp_path, stop_at=7, checks_per_epoch=2, patience=9)
    resumed, _, steps = run(folder=tmp_path, checks_per_epoch=2, patience=9)
    assert steps[0] == 7
    assert same_weights(resumed, run(checks_per_epoch=2, patience=9)[0])


def test_a_run_with_other_settings_or_data_starts_afresh(run, tmp_path):
    run(folder=tmp_path)
    assert run(folder=tmp_path, learning_rate=1e-3)[2][0] == 1
    assert run(folder=tmp_path, dev=Corpus.read(run.inputs, EXAMPLES[62:]))[2][0] == 1


@pytest.mark.parametrize("damage", [lambda content: content[:1000], lambda content: b"", lambda content: b"junk" * 9])
def test_a_damaged_state_costs_only_the_progress(run, tmp_path, damage):
    expected, _, _ = run(folder=tmp_path)
    (state,) = tmp_path.iterdir()
    state.write_bytes(damage(state.read_bytes()))
    assert same_weights(run(folder=tmp_path)[0], expected)


def test_divergence_says_what_to_change(run):
    with pytest.raises(THNetError, match="lower learning rate"):
        run(learning_rate=1e30)


def test_calibration_undoes_overconfidence_and_bias(run):
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 1.5, 4000)
    truth = 1 / (1 + np.exp(-odds))
    corpus = Corpus.read(run.inputs, [Example("好", "坏", int(same), "task") for same in rng.random(4000) < truth])
    logits = np.stack([0 * odds, 4 * odds + 3], axis=1).astype(np.float32)
    (task,) = calibrate(logits, corpus)
    assert np.abs(predict_probabilities(logits, corpus, task)[:, 1] - truth).max() < 0.04
