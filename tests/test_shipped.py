"""What the shipped checkpoints must get right in a demonstration."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thnet import Matcher
from thnet.model.inputs import IDENTICAL, M

PIECES = [
    "兩",
    "2",
    "公斤",
    "2000克",
    "三月五号",
    "3月5日",
    "下",
    " ",
    "红富士",
    "二号",
    "不",
    "ＯＫ",
    "买",
    "，",
    "5MW",
]


@pytest.fixture(scope="module")
def base():
    return Matcher.load("base")


@pytest.mark.parametrize("model", ["base", "paper"])
def test_shared_sememes_raise_the_attention_of_china_on_its_old_name(model):
    found = Matcher.load(model).explain("中国的历史十分悠久", "华夏的历史非常久远")
    assert {"国家", "地方"} <= set(found.shared_sememes[0][0])
    assert found.attention_after[0, 0] > found.attention_before[0, 0] + 0.05


def test_two_unknown_words_are_not_the_same(base):
    assert [score.prediction for score in base.score([("龘", "靐"), ("我想买龘", "我想买靐")])] == ["different"] * 2


def test_an_own_word_is_the_word_that_was_named_and_no_other(base):
    taught = base.with_words({"红富士": {"same_as": "苹果"}})
    scores = taught.score([("我想买红富士", "我想买苹果"), ("我想买红富士", "我想买香蕉")])
    assert [score.prediction for score in scores] == ["same", "different"]


def test_sememes_alone_make_no_two_words_identical(base):
    taught = base.with_words({"红富士": ["水果"], "金卡": ["票证", "货币"], "白金卡": ["票证", "货币"]})
    first, second = (taught.inputs.read(text) for text in ("红富士金卡", "香蕉白金卡"))
    relations = taught.inputs.relations([first], [second])[0]
    assert relations[M].diagonal().tolist() == pytest.approx([1, 1])
    assert not relations[IDENTICAL].any()


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("訂單是3月5日下的", "订单是5月3日下的", "Different: 3月5日 against 5月3日"),
        ("CA8288 几点到", "MU8288几点到", "Different: CA8288 against MU8288"),
        ("北京到上海的机票", "上海到北京的机票", "Different: 北京 and 上海 change places"),
        ("用积分换优惠券", "用优惠券换积分", "Different: 积分 and 优惠券 change places"),
        ("送到1栋99号", "送到99号1栋", "Same: 1栋99号 stands for 99号1栋"),
        ("这个可以退款", "这个不可以退款", "Different: 不 only in the second sentence"),
        ("我想买苹果", "我想买香蕉", "Different: 苹果 against 香蕉"),
        ("怎么退货", "如何退货", "Same: 怎么 stands for 如何 (sememes: 方式 疑问)"),
        ("净重2公斤", "净重2000克", "Same: 2公斤 stands for 2000克"),
    ],
)
def test_the_reason_names_what_differs_in_the_users_own_words(base, first, second, reason):
    assert base.score([(first, second)])[0].reason == base.explain(first, second).reason == reason


def test_only_general_asks_for_the_same_facts(base):
    pair = ("借688美元怎么还", "借688元怎么还")
    assert base.score([pair])[0].probability == base.explain(*pair).probability == 0
    for other in (base.with_task("banking"), base.with_task("payments"), Matcher.load("paper")):
        assert other.score([pair])[0].probability > 0.01


def test_links_and_opposites_follow_the_senses_that_fit(base):
    found = base.explain("借款的钱", "借钱的返费")
    assert "姓" not in {sememe for row in found.shared_sememes for shared in row for sememe in shared}
    assert not found.opposition.any()
    assert base.explain("我要买股票", "我要卖股票").opposition.any()


@pytest.mark.parametrize(("sentence", "sememe"), [("我在院子里种了很多花", "花草"), ("这顿饭花了很多钱", "花费")])
def test_a_words_likely_sense_comes_first(base, sentence, sememe):
    found = base.explain(sentence, "你好")
    assert sememe in found.entries1[found.words1.index("花")].senses[0].sememes


def test_known_words_are_suggested_for_a_missing_one(base):
    assert "贷款" in [entry.word for entry in base.suggest("闪电贷")]


def test_facts_are_read_in_one_spelling_whatever_the_sentence_around_them(base):
    pair = ("我們下午三點買了 2公斤 蘋果", "咱们15:00买了2000克苹果")
    found, (score, swapped) = base.explain(*pair), base.score([pair, pair[::-1]])
    assert found.probability == score.probability == pytest.approx(swapped.probability) and score.prediction == "same"
    assert {"下午三點", "2公斤"} <= set(found.words1)
    assert ("2公斤", "2000克") in [(each.first, each.second) for each in found.differences]


@pytest.fixture(scope="module")
def taught(base):
    return base.with_words({"红富士": {"same_as": "2号苹果"}})


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join), min_size=2, max_size=2))
def test_a_difference_quotes_what_was_typed(taught, pair):
    (score,) = taught.score([pair])
    for difference in score.differences:
        assert difference.first in pair[0]
        assert difference.second in pair[1]


def test_two_facts_may_come_in_either_order_but_not_trade_clauses(base):
    first = "行李重2公斤，下午三点出发"
    moved, traded = base.score([(first, "15:00出发，行李重2000克。"), ("存了100元，取了200元", "存了200元，取了100元")])
    assert (moved.probability, traded.prediction) == (1, "different")
