import numpy as np
import pytest
import torch

from thnet.inference.checkpoint import Checkpoint
from thnet.inference.weights import load_network
from thnet.training.corpus import Corpus
from thnet.training.examples import Example

MIXED = [
    Example("好", "很好", 1, "general"),
    Example("", "好", 1, "general"),
    Example("坏", "很好", 0, "banking", soft=(0.75, 0.25)),
    Example("好" * 257, "好", 1, "general"),
    Example("好", "坏", 2, "entailment"),
]


@pytest.fixture(scope="module")
def inputs(tiny_base):
    return Checkpoint.open(tiny_base).inputs()


@pytest.fixture(scope="module")
def corpus(inputs, sample_examples):
    return Corpus.read(inputs, sample_examples)


def test_pairs_that_the_model_cannot_take_are_counted_and_left_out(inputs):
    corpus = Corpus.read(inputs, MIXED)
    assert (corpus.examples, corpus.skipped) == (MIXED[::2], 2)
    assert [tuple(corpus.sentences[k].text for k in pair) for pair in corpus.pairs] == [e[:2] for e in MIXED[::2]]
    assert len(corpus.sentences) == 3


def test_each_answer_lies_in_its_own_tasks_columns(inputs):
    lesson = Corpus.read(inputs, MIXED).lesson(np.arange(3))
    assert lesson.targets.tolist() == [[0, 1] + [0] * 7, [0, 0, 0.75, 0.25] + [0] * 5, [0] * 8 + [1]]
    assert lesson.columns.nonzero()[:, 1].tolist() == [0, 1, 2, 3, 6, 7, 8]
    assert lesson.same.nonzero().tolist() == [[0, 1], [1, 3]]


def test_mirroring_never_swaps_premise_and_hypothesis(inputs):
    corpus = Corpus.read(inputs, MIXED)
    plain, mirrored = (corpus.lesson(np.arange(3), mirror=mirror).batch for mirror in (False, True))
    assert torch.equal(mirrored.tokens, plain.tokens[[3, 4, 2, 0, 1, 5]])
    torch.testing.assert_close(mirrored.relations[:2], plain.relations[:2].transpose(2, 3))


@pytest.mark.parametrize("size", [1, 7, 64, 10_000])
@pytest.mark.parametrize("seed", [None, 0])
def test_an_epoch_holds_each_pair_once(corpus, size, seed):
    batches = corpus.batches(size, None if seed is None else np.random.default_rng(seed))
    assert sorted(np.concatenate(batches)) == list(range(len(corpus)))
    assert len(batches) == -(-len(corpus) // size)


def test_batches_hold_like_lengths_and_vary_with_the_seed(corpus):
    lengths = np.array([max(corpus.sentences[k].token_count for k in pair) for pair in corpus.pairs])
    one, other = (corpus.batches(16, np.random.default_rng(seed)) for seed in (0, 1))
    assert sum(len(rows) * lengths[rows].max() for rows in one) < 1.1 * lengths.sum()
    assert {frozenset(rows) for rows in one} != {frozenset(rows) for rows in other}


def test_stored_word_vectors_stand_in_for_the_encoder(corpus, tiny_base):
    network, rows = load_network(Checkpoint.open(tiny_base)), np.arange(20)
    stored = corpus.encoded_by(network.encoder).lesson(rows, mirror=True).batch
    expected = network(corpus.lesson(rows, mirror=True).batch).logits
    torch.testing.assert_close(network(stored._replace(tokens=None)).logits, expected, atol=5e-3, rtol=0)
