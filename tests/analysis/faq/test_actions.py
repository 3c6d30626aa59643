import pytest

from thnet.analysis.faq.actions import opposed


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("取消挂失", "挂失"),
        ("挂失以后怎么解除", "我要挂失"),
        ("怎么解绑银行卡", "如何绑定银行卡"),
        ("把来电显示关了", "能不能开通来电显示"),
        ("撤销退货申请", "如何申请退货"),
        ("取消预约", "我想预约周六"),
    ],
)
def test_undoing_opposes_doing(lexicon, first, second):
    assert opposed(first, second, lexicon)
    assert opposed(second, first, lexicon)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("取消挂失", "解除挂失"),
        ("取消订单", "订单买重了"),
        ("取消预约", "预约错了怎么办"),
        ("退订会员", "开通的会员不想要了"),
        ("取消挂失", "挂失的卡找到了"),
        ("预约为什么被取消", "我的预约怎么失效了"),
        ("取消订单需要手续费吗", "订单作废需要交钱吗"),
        ("怎么挂失", "如何挂失"),
    ],
)
def test_the_same_direction_in_other_words_is_not_opposed(lexicon, first, second):
    assert not opposed(first, second, lexicon)
