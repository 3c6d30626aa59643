import random
from itertools import combinations

import pytest

from thnet.analysis.tuned_pairs import TunedPairs
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError
from thnet.training.examples import pair_key
from thnet.training.labelled import check_data, divide


@pytest.fixture(scope="module")
def matcher(tiny_paper):
    return Matcher.load(tiny_paper)


def numbered(count, start=0):
    return [(f"第{n}个问题", f"问题{n}", n % 2) for n in range(start, start + count)]


def test_the_check_counts_repeats_conflicts_overlap_and_unusable_rows(labelled_of, matcher):
    extra = [("问题0", "第0个问题", 0), ("第1个问题", "问题1", 0), ("长" * 300, "短", 1), ("", "空", 1)]
    check = check_data(labelled_of(train=numbered(80) + extra, test=numbered(20, start=77)), matcher)
    assert check.counts == {"train": [42, 40], "test": [10, 10]}
    assert (check.repeats, check.conflicts, check.overlap, check.longest) == (2, 1, 3, 6)
    notes = " ".join(map(str, check.notes))
    assert "an empty sentence: 1" in notes and "no visible text: 1" in notes and "With 20 test pairs" in notes


def test_the_check_measures_coverage_and_warns_of_imbalance(labelled_of, matcher):
    check = check_data(labelled_of(train=[("医生，zq", f"xv，{n}，vvz", n < 8) for n in range(80)]), matcher)
    assert check.coverage == pytest.approx(0.25)
    notes = " ".join(map(str, check.notes))
    assert "One class has 90%" in notes and "lexicon lacks" in notes


@pytest.mark.parametrize(
    ("splits", "problem"),
    [
        ({"train": numbered(15) * 3}, "at least 20 different labelled pairs.*train.csv has 15"),
        ({"train": [(a, b, 1) for a, b, _ in numbered(80)]}, "has the same label"),
        ({"train": numbered(80), "test": numbered(80)}, "train.csv has 0"),
        ({"train": numbered(80), "dev": numbered(3, start=90)}, "dev file needs at least 10"),
        ({"train": numbered(80), "dev": numbered(40, start=90)[::2]}, "dev file .* not all with the same label"),
        ({"train": numbered(80), "test": numbered(40, start=90)[::2]}, "test file .* not all with the same label"),
        ({"train": numbered(80), "test": [("长" * 300, "短", 1)]}, "256 characters"),
        ({"train": numbered(80), "test": [("甲", "乙", "neutral")]}, "test.csv has other classes"),
    ],
)
def test_pairs_that_can_give_no_figures_are_refused(labelled_of, matcher, splits, problem):
    with pytest.raises(THNetError, match=problem):
        check_data(labelled_of(**splits), matcher)


@pytest.mark.parametrize("seed", range(6))
def test_no_pair_or_mirror_image_is_on_two_sides_or_tested_twice(labelled_of, seed):
    rng, rows = random.Random(seed), numbered(400)
    rows += [(b, a + "？", label) for a, b, label in rows]
    files = {split: rng.choices(rows, k=60) for split in [(), ("dev",), ("test",), ("dev", "test")][seed % 4]}
    data = divide(labelled_of(train=rng.choices(rows, k=700), **files), "general", TunedPairs())
    keys = [{pair_key(*example[:2]) for example in part} for part in (data.train, data.dev, data.test)]
    assert all(keys) and not any(one & other for one, other in combinations(keys, 2))
    assert len(keys[2]) == len(data.test)
