from dataclasses import replace

import numpy as np
import pytest
import torch

from thnet.model.baselines.drcn import DRCN
from thnet.model.baselines.dssm import DSSM
from thnet.model.baselines.floors import Majority, TfidfRegression
from thnet.model.baselines.mwan import MultiwayScores, MwAN
from thnet.model.config import Task
from thnet.tables.labels import THREE_WAY
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.settings import Design

LONG = Example("我想问一下，" * 9, "请问怎么还款？" * 8, 0, "general")


@pytest.fixture(scope="module")
def corpus(sample_examples):
    design = Design(layers=1, width=16, lstm=4, head="rich", knowledge="none", min_count=2)
    inputs, _ = build(design, [Task("general")], sample_examples, seed=0)
    return Corpus.read(inputs, [*sample_examples[:6], LONG])


def make(kind, corpus, config=None):
    ids = corpus.inputs.tokenizer.get_vocab()
    torch.manual_seed(0)
    return kind(config or corpus.inputs.config, *([sorted(ids, key=ids.get)] if kind is DRCN else []))


@pytest.mark.parametrize("kind", [DSSM, MwAN, DRCN])
def test_a_pair_scores_the_same_beside_a_long_one(kind, corpus):
    model = make(kind, corpus).eval()
    with torch.no_grad():
        together = model(corpus.lesson(np.arange(7)).batch).logits
        alone = torch.cat([model(corpus.lesson(np.array([row])).batch).logits for row in range(7)])
    torch.testing.assert_close(together, alone, atol=1e-4, rtol=1e-4)
    assert together.std(0).max() > 1e-4


@pytest.mark.parametrize("kind", [DSSM, MwAN, DRCN])
def test_every_weight_learns_from_one_long_three_way_pair(kind, corpus):
    model = make(kind, corpus, replace(corpus.inputs.config, tasks=(Task("general", THREE_WAY),)))
    output = model(corpus.lesson(np.array([6])).batch)
    assert output.logits.shape == (1, 3)
    (output.logits.log_softmax(-1)[0, 0] + output.penalty).backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None or not weight.grad.any()] == []


def test_mwans_four_scores_are_those_of_its_paper():
    scores, p, q = MultiwayScores(), torch.randn(1, 2, 300), torch.randn(1, 3, 300)
    word, other = p[0, 1], q[0, 2]
    expected = [
        scores.concat.vector(torch.tanh(scores.concat.project(other) + scores.concat_context(word)))[0],
        other @ scores.bilinear(word),
        scores.dot.vector(torch.tanh(scores.dot.project(other * word)))[0],
        scores.minus.vector(torch.tanh(scores.minus.project(other - word)))[0],
    ]
    torch.testing.assert_close(scores(p, q)[:, 0, 1, 2], torch.stack(expected), atol=1e-4, rtol=1e-4)


def test_the_floors_find_the_commonest_class_and_overlap(sample_examples):
    texts = [example.first for example in sample_examples]
    pairs = [(text, texts[k - 97] if k % 3 else text + "呢") for k, text in enumerate(texts)]
    labels = [int(k % 3 == 0) for k in range(len(pairs))]
    assert Majority(pairs, labels).predict(pairs[:3]).tolist() == [0, 0, 0]
    assert np.mean(TfidfRegression(pairs[:400], labels[:400]).predict(pairs[400:]) == labels[400:]) > 0.95
