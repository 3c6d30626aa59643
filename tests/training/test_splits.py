import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thnet.messages import THNetError
from thnet.model.config import Task
from thnet.training.examples import Example, pair_key
from thnet.training.splits import TEST, Splits, split_off

TASK = Task("general")
sentences = st.sampled_from(["还钱", "還錢？", "借钱", "a", "Ａ", "b", "c", "d", "e"])


def numbered(count):
    return [Example(f"第{n}个问题", f"问题{n}", n % 2, "general") for n in range(count)]


def keys(examples):
    return {pair_key(*example.pair) for example in examples}


@given(st.lists(st.builds(Example, sentences, sentences, st.integers(0, 1), st.just("task")), max_size=40))
def test_a_split_loses_nothing_and_shares_nothing(examples):
    rest, taken = split_off(examples, TEST)
    assert sorted(rest + taken) == sorted(examples)
    assert not keys(rest) & keys(taken)


def test_a_pair_keeps_its_side_when_the_table_grows_and_is_retyped():
    retyped = [example._replace(first=f"“{example.second}”", second=example.first) for example in numbered(1000)]
    random.Random(0).shuffle(retyped)
    small, large = (Splits.of("pairs", TASK, rows, need_test=True) for rows in (numbered(700), retyped))
    assert keys(small.train) < keys(large.train) and keys(small.dev) < keys(large.dev)
    assert keys(small.test) < keys(large.test)
    assert 170 < len(large.test) < 230 and 95 < len(large.dev) < 145


@pytest.mark.parametrize("seed", range(20))
def test_three_pairs_of_a_class_reach_all_three_parts(seed):
    rows = [Example(f"甲{seed}", f"乙{n}", int(n < 3), "general") for n in range(20)]
    data = Splits.of("pairs", TASK, rows, need_test=True)
    assert all({example.label for example in part} == {0, 1} for part in (data.train, data.dev, data.test))


def test_one_file_as_both_dev_and_test_is_only_tested():
    train, held_out = numbered(100)[:70], numbered(100)[70:]
    data = Splits.of("pairs", TASK, train, held_out, held_out)
    assert data.test == held_out and data.dev and sorted(data.train + data.dev) == sorted(train)


def test_an_implied_pair_is_never_a_held_out_one():
    chain = [Example(f"问{k}", f"问{k + 1}", int(k % 10 != 9), "general") for k in range(100)]
    test = [Example(f"問{k + 2}", f"問{k}", 1, "general") for k in range(0, 100, 5)] + chain[:10]
    data = Splits.of("chain", TASK, chain, test=test).with_implied(300, seed=0)
    assert len(data.train) > 100
    assert not keys(data.train) & keys(data.dev + data.test)


def test_a_model_that_chose_its_epoch_on_pairs_is_not_tested_on_them():
    rows = numbered(300)
    first = Splits.of("pairs", TASK, rows[:100], dev=rows[100:200])
    second = Splits.of("pairs", TASK, rows, need_test=True, tuned=first.tuned)
    assert keys(second.test) < keys(rows[200:]) and not keys(second.dev) & keys(first.train)
    with pytest.raises(THNetError, match="already tuned on nearly all"):
        Splits.of("pairs", TASK, rows[200:], test=rows[100:200], tuned=first.tuned)
