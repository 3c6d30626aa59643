import math
import random
from itertools import product

import numpy as np
import pytest

from thnet.knowledge.matrix import SememeMatrix, nearest_words


def binary(lexicon, a, b):
    """Eq. 7."""
    return float(bool(lexicon.look_up(a).sememes & lexicon.look_up(b).sememes))


def sense_vectors(lexicon, word):
    for sense in lexicon.look_up(word).senses:
        rarity = {s: math.log(1 + len(lexicon.packed) / lexicon.counts.get(s, 1)) for s in sense.sememes}
        length = math.sqrt(sum(weight**2 for weight in rarity.values()))
        yield {sememe: weight / length for sememe, weight in rarity.items()}


def graded(lexicon, a, b):
    """The cosine of the two closest senses."""
    senses = product(sense_vectors(lexicon, a), sense_vectors(lexicon, b))
    return 1 if a == b else max((sum(x[s] * y[s] for s in x if s in y) for x, y in senses), default=0)


def opposition(lexicon, a, b):
    """Among senses that hold opposite sememes, the best cosine with opposites counted as alike."""
    best = 0
    for x, y in product(sense_vectors(lexicon, a), sense_vectors(lexicon, b)):
        if opposed := sum(x[s] * y[t] for s in x for t in y if t in lexicon.opposites_of.get(s, ())):
            best = max(best, opposed + sum(x[s] * y[s] for s in x if s in y))
    return 0 if a == b else min(best, 1)


def random_sentences(lexicon, seed):
    rng = random.Random(seed)
    # Short words have many senses, and so link often. The rest are composed, missing, own and opposite words.
    pool = rng.sample(lexicon.words, 40) + rng.sample([word for word in lexicon.words if len(word) == 1], 40)
    pool += ["蓝色汽车", "龘", "qq7", "星河贷", "买", "卖", "好", "坏", "增加", "减少"] * 3
    return [[rng.choices(pool, k=rng.randint(1, 9)) for _ in range(12)] for _ in range(2)]


def by_loops(function, lexicon, firsts, seconds, shape):
    grid = np.zeros((len(firsts), *shape))
    for pair, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
        for (i, a), (j, b) in product(enumerate(first), enumerate(second)):
            grid[pair, i, j] = function(lexicon, a, b)
    return grid


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("reference", "is_graded", "channel"), [(binary, 0, 0), (graded, 1, 0), (opposition, 1, 1)])
def test_the_sparse_product_equals_plain_loops(lexicon, reference, is_graded, channel, seed):
    lexicon = lexicon.with_words({"星河贷": [["借入", "钱"], ["新义原"]]})
    firsts, seconds = random_sentences(lexicon, seed)
    expected = by_loops(reference, lexicon, firsts, seconds, (9, 11))
    assert expected.any()
    found = SememeMatrix(lexicon, graded=bool(is_graded))(firsts, seconds, (9, 11))[channel]
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("is_graded", [False, True])
def test_swapping_the_sentences_transposes_the_matrix(lexicon, is_graded):
    matrix, (firsts, seconds) = SememeMatrix(lexicon, graded=is_graded), random_sentences(lexicon, 9)
    swapped = matrix(seconds, firsts, (9, 9)).swapaxes(2, 3)
    np.testing.assert_allclose(matrix(firsts, seconds, (9, 9)), swapped, atol=1e-6)


def test_unknown_words_link_only_to_themselves_and_only_when_graded(lexicon):
    sentences = [["龘"]], [["靐", "龘"]], (1, 2)
    assert SememeMatrix(lexicon, graded=False)(*sentences)[0].tolist() == [[[0, 0]]]
    assert SememeMatrix(lexicon, graded=True)(*sentences)[0].tolist() == [[[0, 1]]]


def test_antonyms_are_opposed_and_synonyms_are_not(lexicon):
    overlap, opposed = SememeMatrix(lexicon, graded=True)([["买"]], [["购买", "卖"]], (1, 2))[:, 0, 0]
    assert overlap[0] > 0.9
    assert opposed[0] == 0
    assert opposed[1] > 0.5


def test_nearest_words_are_ranked_by_graded_overlap(lexicon):
    words, overlaps = zip(*nearest_words(lexicon, "医生", 20), strict=True)
    assert "医生" not in words
    assert list(overlaps) == sorted(overlaps, reverse=True)
    assert overlaps == pytest.approx([graded(lexicon, "医生", word) for word in words], abs=1e-4)
    assert nearest_words(lexicon, "龘", 5) == []
