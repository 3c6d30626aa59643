from pathlib import Path

import pytest

from thnet.analysis.tuned_pairs import TunedPairs, bare_form, pair_hash
from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import Checkpoint

OLD_MODEL = Path(__file__).parents[1] / "inference" / "stored" / "format-1-paper"


def hash_of(first, second):
    return pair_hash([bare_form(first), bare_form(second)])


def test_the_hash_that_checkpoints_store_does_not_change():
    assert hash_of("怎么退货", "如何退货") == 0x22EAC274548EB7F5


@pytest.mark.parametrize(
    ("pair", "held"),
    [
        (("“利率”是３.５％吗？", "怎麼 還款~"), True),
        (("怎么还款", "利率是35%吗"), False),
        (("怎么还", "款利率是3.5%吗"), False),
        (("查余额。", "余额查询"), True),
    ],
)
def test_a_pair_is_known_in_any_order_spelling_and_punctuation(pair, held):
    tuned = TunedPairs(frozenset([hash_of("怎么还款", "利率是3.5%吗")]), frozenset([hash_of("查余额", "余额查询")]))
    assert tuned.holds([pair]).tolist() == [held]


def test_only_a_model_that_an_earlier_release_trained_has_an_unknown_past():
    base, paper, old = (Checkpoint.open(find_model(model)) for model in ("base", "paper", OLD_MODEL))
    assert TunedPairs.of(base, paper) == TunedPairs()
    assert "kept no record" in str(TunedPairs.of(base, old).caution)
