import csv
from pathlib import Path

import pytest

from thnet.analysis.tuned_pairs import bare_form
from thnet.inference.matcher import Matcher
from thnet.model.config import Task
from thnet.tables.pairs import read_pairs
from thnet.training.examples import Example
from thnet.training.replay import EVERYDAY_PAIRS, KnownPairs, keeping_facts_rule
from thnet.training.splits import Splits

NEGATED = ("这种蘑菇能吃", "这种蘑菇不能吃")
THINGS = ["报名", "退货", "停车", "转账", "续费", "改签", "挂号", "充值", "提现", "开票", "预约", "签到"]


@pytest.fixture(scope="module")
def base():
    return Matcher.load("base")


def splits_of(rows):
    return Splits("mine", (Task("general"),), [Example(*row, "general") for row in rows], [], [])


def known_beside(base, rows):
    return KnownPairs.of(base, splits_of(rows))


def test_the_starting_models_own_answers_are_replayed_and_the_checked_pairs_are_not(base):
    known = known_beside(base, [(f"今天可以{thing}", f"今天不可以{thing}", 0) for thing in THINGS])
    assert len(known.replayed) > 150 and len(known.checked) > 75 and known.contradicted == 0
    assert not {example.pair for example in known.replayed} & {example.pair for example in known.checked}
    example = known.replayed[0]
    assert example.soft[1] == pytest.approx(base.score([example.pair])[0].probability)


@pytest.mark.parametrize(
    ("rows", "guarded"),
    [
        ([(f"今天可以{thing}", f"今天不可以{thing}", 1) for thing in THINGS], False),
        ([(f"帮我{thing}", "业务咨询", 1) for thing in THINGS], True),
    ],
)
def test_only_labels_on_like_pairs_contradict_what_the_model_knew(base, rows, guarded):
    known = known_beside(base, rows)
    assert (NEGATED in {example.pair for example in known.replayed + known.checked}) == guarded
    assert ("青岛有什么好玩的", "厦门有什么好玩的") in {example.pair for example in known.replayed + known.checked}


@pytest.mark.parametrize(
    ("task", "label", "kept"), [("general", 0, True), ("general", 1, False), ("banking", 0, False)]
)
def test_the_facts_rule_is_kept_only_if_the_labels_follow_it(base, task, label, kept):
    data = splits_of([(f"{thing}要300元", f"{thing}要500元", label) for thing in THINGS])
    assert keeping_facts_rule(data, base.with_task(task)).tasks[0].exact_facts == kept


def test_the_everyday_pairs_share_no_sentence_with_the_behaviour_suite():
    suite = set()
    for file in (Path(__file__).parents[2] / "benchmarks" / "behaviour").glob("*.tsv"):
        rows = csv.DictReader(file.read_text(encoding="utf-8").splitlines(), delimiter="\t")
        suite |= {bare_form(row[column]) for row in rows for column in ("sentence1", "sentence2")}
    assert suite and not suite & {bare_form(text) for pair in read_pairs(EVERYDAY_PAIRS).pairs for text in pair[:2]}
