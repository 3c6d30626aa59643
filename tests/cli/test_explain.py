import json

import numpy as np
import pytest

from thnet.cli import main

PAIR = ["中国的历史很长", "華夏的歷史很短"]


def explain(capsys, *options):
    assert main(["explain", *PAIR, *options]) == 0
    return capsys.readouterr().out


def test_json_has_the_fixed_keys(capsys):
    found = json.loads(explain(capsys, "--json"))
    assert found["prediction"] == ("same" if found["probability"] >= found["threshold"] else "different")
    assert (found["words1"][0], found["words2"][0]) == ("中国", "華夏")
    assert {"国家", "地方"} <= set(found["shared_sememes"][0][0])
    for name in ("attention_before", "attention_after"):
        assert np.sum(found[name], axis=1) == pytest.approx([1] * len(found["words1"]))


def test_without_gamma_attention_stays(capsys):
    found = json.loads(explain(capsys, "--json", "--gamma", "0"))
    assert found["gamma"] == 0
    assert found["attention_before"] == found["attention_after"]


@pytest.mark.parametrize("task", ["general", "entailment"])
def test_the_text_agrees_with_the_json(capsys, task):
    found, text = json.loads(explain(capsys, "--json", "--task", task)), explain(capsys, "--task", task)
    assert text.startswith(found["prediction"])
    assert f"probability {found['probability']:.3f}" in text
    assert "中国 ~ 華夏: " + " ".join(found["shared_sememes"][0][0]) in text


@pytest.mark.parametrize(("words", "cause"), [([" ", "你好"], "empty"), ([*PAIR, "--gamma", "nan"], "γ must be")])
def test_bad_input_is_named(capsys, words, cause):
    assert main(["explain", *words]) == 1
    assert cause in capsys.readouterr().err
