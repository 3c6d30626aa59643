import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from thnet.analysis.faq.calibration import PRIOR
from thnet.analysis.retrieval import Faq, for_matching
from thnet.analysis.shortlist import UNREAD
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError
from thnet.paths import SAMPLES
from thnet.tables.faq import read_faq
from thnet.tables.reader import open_table

SHOP = [
    ["如何申请退货？", "东西不合适想退掉", "退货的流程是什么"],
    ["退款多久到账？", "钱什么时候退回来", "退款怎么还没到"],
    ["怎么开发票？", "我要发票", "电子发票在哪里申请"],
    ["门店几点开门？", "营业时间是什么时候", "你们晚上几点关门"],
    ["忘记密码怎么办？", "密码想不起来了", "怎么找回密码"],
]


@pytest.fixture(scope="module")
def base():
    return for_matching(Matcher.load("base"))


@pytest.fixture(scope="module")
def faq(base):
    return Faq.from_table(base, read_faq(SAMPLES / "faq.csv"))


@pytest.fixture(scope="module")
def questions():
    return [row.text(0) for row in open_table(SAMPLES / "questions.csv").sample[:40]]


def test_hits_are_different_entries_by_falling_probability_that_sums_to_one_at_most(faq, questions):
    hits = faq.search(questions, top=25)
    assert all(len(set(row)) == 25 and min(row) >= 0 for row in hits.entries.tolist())
    assert (np.diff(hits.probabilities) <= 0).all()
    assert (hits.probabilities.sum(1) <= 1 + 1e-9).all()


@pytest.mark.parametrize("top", [1, 3, 40])
def test_a_longer_list_only_adds_entries(faq, questions, top):
    short, long = faq.search(questions, top=top), faq.search(questions, top=100)
    assert (short.entries == long.entries[:, :top]).all()
    assert short.probabilities == pytest.approx(long.probabilities[:, :top])
    assert (short.matched(0.8) == long.matched(0.8)).all()


def test_a_question_gets_the_same_hits_whatever_else_is_asked(faq, questions):
    together = faq.search(questions)
    for position in random.Random(0).sample(range(len(questions)), 5):
        alone = faq.search([questions[position]])
        assert alone.entries[0].tolist() == together.entries[position].tolist()
        assert alone.probabilities[0] == pytest.approx(together.probabilities[position], abs=1e-3)


def test_a_phrasing_finds_its_entry_and_itself_in_any_spelling(faq):
    places = [(entry, number) for entry, texts in enumerate(faq.entries) for number in range(len(texts))][::7]
    hits = faq.search([faq.entries[entry][number].rstrip("？") + " !" for entry, number in places], top=1)
    assert list(zip(hits.entries[:, 0], hits.phrasings[:, 0], strict=True)) == places
    assert (hits.probabilities == 1).all()


@pytest.mark.parametrize("entries", [SHOP, SHOP[2:3], [texts[0] for texts in SHOP], ["怎么开发票？"]])
def test_an_faq_of_any_shape_answers_what_it_holds_and_nothing_else(base, entries):
    faq = Faq(base, entries)
    hits = faq.search(["请问如何开具发票", "明天会不会下雪", "红烧肉放多少糖", "asdf qwer"], top=1)
    assert faq.title(hits.entries[0, 0]) == "怎么开发票？"
    assert hits.matched().tolist() == [True, False, False, False]


def test_the_faq_calibrates_itself_where_it_has_phrasings_to_try(base, faq):
    assert not np.allclose(faq.calibration.gate, PRIOR.gate)
    assert Faq(base, [texts[0] for texts in SHOP]).calibration is PRIOR


def test_an_opposite_action_is_no_match(base):
    loss, found = ["银行卡怎么挂失", "我要挂失", "卡丢了帮我挂失"], ["怎么解除挂失", "卡找到了，撤销挂失"]
    assert not Faq(base, [*SHOP, loss]).search(["取消挂失", "银行卡怎么取消挂失"]).matched().any()
    assert not Faq(base, [*SHOP, found]).search(["怎么挂失"]).matched().any()
    assert Faq(base, [*SHOP, loss, found]).search(["如何取消挂失", "如何挂失"]).entries[:, 0].tolist() == [6, 5]


def test_an_entry_that_holds_both_directions_answers_both(base):
    both = ["怎么开通来电显示", "怎么取消来电显示", "来电显示业务办理"]
    assert Faq(base, [*SHOP, both]).search(["帮我开通来电显示", "帮我关闭来电显示"]).matched().all()


def test_a_plain_list_that_asks_one_thing_in_several_ways_still_answers_it(base):
    hits = Faq(base, ["怎么退货", "如何退货", "怎样退货", "几点开门"]).search(["请问怎么退货呢"], top=4)
    assert sorted(hits.entries[0, :3]) == [0, 1, 2]
    assert hits.probabilities[0, 0] > 0.8 > 0.1 > hits.probabilities[0, 3]


def test_entries_that_differ_in_a_fact_are_never_both_right(base):
    hits = Faq(base, ["100元的套餐怎么办理", "200元的套餐怎么办理", "几点开门"]).search(["套餐怎么办理"])
    assert hits.probabilities.sum() <= 1


def test_entries_that_repeat_a_question_are_all_found_in_their_order(base):
    hits = Faq(base, ["怎么退货", "几点开门", "怎麼退貨", "怎么退货"]).search(["怎么退货"], top=3)
    assert hits.entries.tolist() == [[0, 2, 3]]


def test_an_intents_name_is_learnt_from_but_never_shown_as_a_phrasing(base):
    faq = Faq(base, ["那个东西怎么弄", "这个东西怎么弄", "几点开门"], names=["开具发票", "修改密码", "intent_3"])
    hits = faq.search(["我想修改密码", "我想开具发票"], top=1)
    assert (hits.entries.tolist(), hits.phrasings.tolist()) == ([[1], [0]], [[0], [0]])
    assert "intent_3" not in faq.phrasings.texts


def test_unreadable_entries_and_questions_are_noted_and_never_hits(base):
    faq = Faq(base, ["", ["长" * 999, "怎么退货"], [], "几点开门", None])
    hits = faq.search([" ", "退货", None], top=5)
    assert (list(faq.notes), list(hits.notes)) == ([(0, 0), (1, 0), (2, 0), (4, 0)], [0, 2])
    assert hits.entries.tolist() == [[UNREAD] * 2, [1, 3], [UNREAD] * 2]
    assert hits.phrasings[1].tolist() == [1, 0]
    assert hits.matched(0).tolist() == [False, True, False]
    assert list(hits.take([1, 2]).notes) == [1]


def test_a_sorted_series_is_read_by_position(base):
    entries = pd.Series(["怎么退货", "几点开门", pd.NA, "怎么开发票"], dtype="string").sort_values(ascending=False)
    questions = pd.Series(["几点开门", "怎么退货", np.nan], index=[2, 0, 1])
    hits = Faq(base, entries).search(questions, top=1)
    assert entries.iloc[hits.entries[:2, 0]].tolist() == ["几点开门", "怎么退货"]
    assert list(hits.notes) == [2]


@pytest.mark.parametrize("wrong", ["怎么退货", None, pd.DataFrame({"问题": ["怎么退货"]})])
def test_what_is_no_list_is_refused(base, faq, wrong):
    for call in (lambda: Faq(base, wrong), lambda: faq.search(wrong)):
        with pytest.raises(THNetError, match="a list of sentences"):
            call()


def test_what_cannot_be_searched_is_refused(base, faq):
    with pytest.raises(THNetError, match="no sentence"):
        Faq(base, ["", " "])
    with pytest.raises(THNetError, match="Choose a task"):
        Faq(base.with_task("entailment"), ["怎么退货"])
    with pytest.raises(THNetError, match="1 to 100"):
        faq.search(["退货"], top=0)
    for too_much in ([["好"] * 100_001], ["好" * 200] * 25_001):
        with pytest.raises(THNetError, match="at most 100,000 sentences"):
            Faq(base, too_much)


def learnt_anew(matcher, entries, folder):
    stages = []
    faq = Faq(matcher, entries, keep=folder, progress=lambda done, total, stage: stages.append(stage))
    return faq, bool(stages)


def test_a_kept_faq_is_not_learnt_again_and_answers_the_same(base, questions, tmp_path):
    expected = Faq(base, SHOP).search(questions)
    for wanted in (True, False):
        faq, anew = learnt_anew(base, SHOP, tmp_path)
        hits = faq.search(questions)
        assert anew == wanted
        assert (hits.entries == expected.entries).all()
        assert (hits.probabilities == expected.probabilities).all()


def test_a_change_of_faq_task_or_words_or_a_damaged_file_is_learnt_anew(base, tmp_path):
    learnt_anew(base, SHOP, tmp_path)
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:-100])
    assert learnt_anew(base, SHOP, tmp_path)[1]
    moved = [SHOP[0][:2], [SHOP[0][2], *SHOP[1]], *SHOP[2:]]
    assert learnt_anew(base, moved, tmp_path)[1]
    assert learnt_anew(base.with_task("banking"), SHOP, tmp_path)[1]
    assert learnt_anew(base.with_words({"电子发票": ["票证"]}), SHOP, tmp_path)[1]


def test_learning_and_answering_need_no_torch(faq):
    script = (
        "import sys; from thnet import Matcher; from thnet.analysis.retrieval import Faq;"
        f"Faq(Matcher.load('base', device='cpu'), {SHOP}).search(['退货']); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_other_facts_are_no_match_in_a_task_that_asks_for_the_same_facts(base):
    faq = Faq(base.with_task("general"), [*SHOP, ["100元的套餐怎么办理", "如何开通100元套餐"]])
    hits = faq.search(["一百元的套餐怎么办理", "200元的套餐怎么办理"], top=6)
    assert hits.matched().tolist() == [True, False]
    assert hits.probabilities[1, hits.entries[1] == 5] == 0


def test_an_entry_whose_own_phrasings_state_different_facts_answers_any(base):
    alarm = ["定一个7点的闹钟", "帮我设8点半的闹钟", "6点叫我起床"]
    hits = Faq(base.with_task("general"), [*SHOP, alarm]).search(["定一个9点的闹钟"])
    assert (hits.entries[0, 0], hits.matched()[0]) == (5, True)


def test_an_own_word_is_the_word_that_it_stands_for_on_either_side(base):
    matcher = base.with_words({"小票儿": {"same_as": "发票"}})
    hits = Faq(matcher, ["怎么开小票儿", "发票丢了", "几点开门"]).search(["怎么开发票", "小票儿丢了"], top=1)
    assert (hits.entries.tolist(), hits.probabilities.tolist()) == ([[0], [1]], [[1], [1]])
