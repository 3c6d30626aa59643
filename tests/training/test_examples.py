import pytest
from hypothesis import given
from hypothesis import strategies as st

from thnet.training.examples import Example, implied_pairs, pair_key, split_off, without

sentences = st.sampled_from(["还钱", "還錢", "借钱", "a", "Ａ", "b", "c", "d", "e"])
examples = st.lists(st.builds(Example, sentences, sentences, st.integers(0, 1), st.just("task")), max_size=40)


def made(*rows):
    return [Example(*row, "task") for row in rows]


def keys(examples):
    return {pair_key(example.first, example.second) for example in examples}


def test_a_held_out_pair_is_removed_in_any_order_and_spelling():
    train = made(("还钱", "ＱＱ", 1), ("“qq”", "還 錢？", 0), ("还钱", "借钱", 0))
    assert without(train, made(("QQ", "还钱", 1))) == train[2:]


@given(examples, st.integers(0, 5))
def test_a_split_loses_nothing_and_shares_nothing(examples, seed):
    rest, taken = split_off(examples, 0.3, seed=seed)
    assert sorted(rest + taken) == sorted(examples)
    assert not keys(rest) & keys(taken)
    assert split_off(examples, 0.3, seed=seed) == (rest, taken)


@pytest.mark.parametrize(("rare", "expected"), [(20, 2), (2, 1), (1, 0)])
def test_a_split_takes_its_share_of_each_class_but_never_all(rare, expected):
    _, taken = split_off(made(*[(f"a{k}", "b", int(k < rare)) for k in range(100 + rare)]), 0.1, seed=0)
    assert sorted(example.label for example in taken) == [0] * 10 + [1] * expected


def test_implied_pairs_follow_the_chains_of_same():
    labelled = made(("a", "b", 1), ("b", "c", 1), ("x", "y", 1), ("a", "x", 0))
    implied = {("".join(sorted(e[:2])), e.label) for e in implied_pairs(labelled, 500, seed=0)}
    assert implied == {("ac", 1), ("ay", 0), ("bx", 0), ("by", 0), ("cx", 0), ("cy", 0)}
    assert len(implied_pairs(labelled * 5, 2, seed=0)) <= 2


def test_a_different_pair_inside_a_group_implies_nothing():
    labelled = made(("a", "b", 1), ("b", "c", 1), ("c", "d", 1), ("a", "c", 0))
    assert {example.label for example in implied_pairs(labelled, 500, seed=0)} == {1}
