"""The network beside the paper's equations, written out a word at a time in NumPy."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from thnet.model.config import Task
from thnet.tables.labels import THREE_WAY, TWO_WAY
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.settings import Design

PAIRS = [
    ("我们都是中华儿女", "华夏起源于先秦"),
    ("中国", "华夏"),
    ("我昨天在银行借了两百元,今天想提前还款,请问要付多少利息", "怎么还钱"),
    ("好", "医生给律师打了3个电话,律师没有接"),
    ("买买买龘", "卖"),
]


class Paper:
    """Eq. 1-16 for one pair. It departs from the paper only in normalising before each sublayer and scaling Eq. 9."""

    def __init__(self, network, inputs):
        self.weights = {name: weight.double().numpy() for name, weight in network.state_dict().items()}
        self.inputs, self.config = inputs, inputs.config

    def linear(self, name, x):
        return self.weights[f"{name}.weight"] @ x + self.weights[f"{name}.bias"]

    def norm(self, name, x):
        return (
            self.weights[f"{name}.weight"] * (x - x.mean()) / math.sqrt(x.var() + 1e-5) + self.weights[f"{name}.bias"]
        )

    def position(self, place):
        angles = [place / 10_000 ** (2 * (k // 2) / self.config.width) for k in range(self.config.width)]
        return np.array([math.cos(angle) if k % 2 else math.sin(angle) for k, angle in enumerate(angles)])

    def self_attention(self, layer, states):
        size = self.config.width // self.config.attention_heads
        projected = [self.linear(f"{layer}.query_key_value", self.norm(f"{layer}.attention_norm", x)) for x in states]
        queries, keys, values = zip(*(np.split(x, 3) for x in projected), strict=True)
        for query in queries:
            heads = []
            for start in range(0, self.config.width, size):
                head = slice(start, start + size)
                scores = [query[head] @ key[head] / math.sqrt(size) for key in keys]
                heads.append(weighted_sum(scores, [value[head] for value in values]))
            yield self.linear(f"{layer}.attention_output", np.concatenate(heads))

    def feed_forward(self, name, x):
        return self.linear(f"{name}.3", np.maximum(0, self.linear(f"{name}.1", self.norm(f"{name}.0", x))))

    def encode(self, sentence):
        """Eq. 1-6. A word outside the vocabulary is the mean of the pieces that spell it."""
        table = self.weights["encoder.transformer.embedding.weight"] * math.sqrt(self.config.width)
        tokens = [token for word in sentence.tokens for token in word]
        states = [table[token] + self.position(place) for place, token in enumerate(tokens)]
        for index in range(self.config.layers):
            layer = f"encoder.transformer.layers.{index}"
            states = [x + attended for x, attended in zip(states, self.self_attention(layer, states), strict=True)]
            states = [x + self.feed_forward(f"{layer}.feed_forward", x) for x in states]
        states = [self.norm("encoder.transformer.norm", x) for x in states]
        return [np.mean([states.pop(0) for _ in word], axis=0) for word in sentence.tokens]

    def lstm(self, name, sequence):
        input_weights, hidden_weights, *biases = (
            self.weights[f"{name}.{part}_l0"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        hidden = cell = np.zeros(self.config.lstm)
        for x in sequence:
            enter, keep, candidate, show = np.split(input_weights @ x + hidden_weights @ hidden + sum(biases), 4)
            cell = sigmoid(keep) * cell + sigmoid(enter) * np.tanh(candidate)
            hidden = sigmoid(show) * np.tanh(cell)
            yield hidden

    def represent(self, words, aligned):
        forwards = list(self.lstm("head.lstm.forwards", aligned))  # Eq. 12
        backwards = list(self.lstm("head.lstm.backwards", aligned[::-1]))[::-1]
        joined = [np.concatenate(parts) for parts in zip(words, forwards, backwards, strict=True)]  # Eq. 13
        return np.concatenate([np.max(joined, axis=0), np.mean(joined, axis=0)])  # Eq. 14

    def logits(self, first, second):
        first, second = self.inputs.read(first), self.inputs.read(second)
        p, h = self.encode(first), self.encode(second)
        m, e = np.zeros((2, len(p), len(h)))
        look_up = self.inputs.lexicon.look_up
        for i, word in enumerate(first.words):
            for j, other in enumerate(second.words):
                m[i, j] = bool(look_up(word).sememes & look_up(other).sememes)  # Eq. 7-8
                e[i, j] = p[i] @ h[j] / math.sqrt(self.config.width) + self.weights["gamma"] * m[i, j]  # Eq. 9
        p_rep = self.represent(p, [weighted_sum(e[i, :], h) for i in range(len(p))])  # Eq. 10
        h_rep = self.represent(h, [weighted_sum(e[:, j], p) for j in range(len(h))])  # Eq. 11
        sums = [np.pad(total, (0, self.config.max_length - len(total))) for total in (m.sum(0), m.sum(1))]
        features = np.concatenate([p_rep, h_rep, p_rep - h_rep, *sums])  # Eq. 15
        hidden = np.maximum(0, self.linear("head.classifiers.0.1", features))
        return self.linear("head.classifiers.0.4", hidden)  # Eq. 16


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def weighted_sum(scores, vectors):
    total = sum(math.exp(score) for score in scores)
    return sum(math.exp(score) / total * vector for score, vector in zip(scores, vectors, strict=True))


def untrained(design, *tasks):
    examples = [Example(*pair, 0, tasks[0].name) for pair in PAIRS]
    inputs, network = build(replace(design, width=16, lstm=6, min_count=2), tasks, examples, seed=1)
    with torch.no_grad():  # Else biases would be 0 and gains 1, and leaving them out would pass.
        for weight in network.parameters():
            weight += 0.1 * torch.randn_like(weight)
    return Corpus.read(inputs, examples), network.eval()


def batch_of(corpus, rows=None):
    return corpus.lesson(np.arange(len(corpus)) if rows is None else np.array(rows)).batch


@pytest.fixture(params=["paper", "rich", "pretrained"])
def design(request):
    if request.param == "pretrained":
        return Design(encoder=str(request.getfixturevalue("tiny_encoder")))
    return Design(layers=2, head=request.param, knowledge="graded" if request.param == "rich" else "binary")


@pytest.mark.parametrize("labels", [TWO_WAY, THREE_WAY])
def test_the_network_is_the_papers_equations(labels):
    corpus, network = untrained(Design(layers=2), Task("task", labels))
    paper = Paper(network, corpus.inputs)
    logits = network(batch_of(corpus)).logits.detach().numpy()
    assert logits.shape == (len(PAIRS), len(labels))
    np.testing.assert_allclose(logits, [paper.logits(*pair) for pair in PAIRS], atol=1e-4)


def test_batch_neighbours_do_not_change_a_score(design):
    corpus, network = untrained(design, Task("two"), Task("three", THREE_WAY))
    together = network(batch_of(corpus))
    for row in range(len(PAIRS)):
        alone = network(batch_of(corpus, [row]))
        torch.testing.assert_close(alone.logits[0], together.logits[row], atol=1e-4, rtol=0)
        torch.testing.assert_close(alone.sentences, together.sentences[row :: len(PAIRS)], atol=1e-4, rtol=0)


def test_whatever_fills_the_padding_does_not_change_a_score(design):
    corpus, network = untrained(design, Task("task"))
    batch = batch_of(corpus)
    expected, real = network(batch).logits, batch.word_tokens.any(-1)
    junk = torch.randint_like(batch.tokens, corpus.inputs.config.vocabulary_size)
    words = network.encoder(batch.tokens.where(batch.real_tokens, junk), batch.word_tokens, batch.real_tokens)
    words = words.where(real[..., None], 5 * torch.randn_like(words))
    torch.testing.assert_close(network(batch._replace(stored_words=words)).logits, expected, atol=1e-4, rtol=0)


def test_every_weight_learns(design):
    corpus, network = untrained(design, Task("task"))
    network(batch_of(corpus)).logits.square().sum().backward()
    gradients = {name: weight.grad for name, weight in network.named_parameters() if weight.requires_grad}
    assert "gamma" in gradients
    assert [name for name, grad in gradients.items() if not (grad.isfinite().all() and grad.any())] == []


def test_the_rich_head_ignores_order_only_in_two_way_tasks():
    corpus, network = untrained(
        Design(layers=1, head="rich", knowledge="graded"), Task("two"), Task("three", THREE_WAY)
    )
    rows = np.arange(len(PAIRS))
    logits, swapped = (network(corpus.lesson(rows, mirror=mirror).batch).logits for mirror in (False, True))
    torch.testing.assert_close(logits[:, :2], swapped[:, :2], atol=1e-4, rtol=0)
    assert (logits[:, 2:] - swapped[:, 2:]).abs().amax(1).min() > 1e-3
