import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fact_suite import fact_cases
from recipes.base.contrasts.numerals import chinese
from thnet.text.facts.comparing import compare_facts
from thnet.text.facts.reading import find_facts
from thnet.text.normaliser import normalise

CONFLICTS = """
3月5日/5月3日 CA8288/MU8288 80mg/80g 688美元/688元 -306元/306元 ≥60/≤60 1栋99号/99栋1号 七八岁/78岁 5mW/5MW
①2个/12个 3-5天/3天 v2.10/v2.1 python3.10/python3.1 上午三点/15:00 周三/周四 明天/后天 A座/B座 3个月/3天 八折/二折
0012/012 2盒/2箱 1.5万/15万 零下5度/5度 不超过60/超过60 3号线/3号楼 2023年/2024年 一个/两个 XL/XXL 5%/5‰ 10²/102
iPhone14/iPhone15 II型/III型 80ml/80mg 三点半/三点一刻 100Mb/100MB 第三/第四 半小时/一小时 $5/€5 3到5月/3到6月
192.168.1.1/192.168.1.2 五十/60元 京A12345/京B12345 下周三/上周三 3天/3个工作日 a@b.cn/a@c.cn
"""
RESPELLINGS = """
三四天/3到4天 下午三点/15:00 2公斤/2000克 一个半小时/90分钟 1小时30分/1.5h 一米七五/175cm 3块5/3.5元 两三百/200-300
3到5万/30000~50000 八五折/8.5折 三成/30% 二〇二四年三月五号/2024.3.5 星期天/周日 零下五度/-5℃ 60岁以上/≥60岁
不超过5万/≤50000 138-1234-5678/13812345678 CA-8288/ca8288 一年半/18个月 两周/14天 ￥100/100块 5w/五万 8pm/晚上8点
三分之一/1⁄3 十几个/10多个 Ⅱ型/2型 3号楼/三栋 1,000元/一千元 v2.0/v2 十五六岁/15到16岁 差五分三点/2:55 两斤半/1250克
120㎡/120平米 负一层/-1楼 3元5角/3.5元 下周三/下个星期三 百分之3到5/3%-5% 十个亿/10亿 十点过五分/10:05
"""
LEFT_TO_THE_NETWORK = """
win10/windows10 100/100元 3月/3月5日 3.5/3月5日 99号1栋/1栋99号 八折/20% iphone6s/苹果6s 3个/3只 24年/2024年 3天/3天内
3月5日到8日/3月5日-3月8日 一周三次/每周3次 2019-2020年/2019年到2020年 两次/两度 一个问题/三本书 十分好/20分钟
统一六位/6位 一点贵/三点 3天/3天和5元 张三只/李四只
"""
PIECES = "0 1 5 12 2024 一 两 三 四 十 百 万 半 点 个 多 月 日 年 周 到 "
PIECES += "- . : / % 分之 米 块 度 折 第 a v kg MW 以上 超过 不 好"
texts = st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=10).map("".join)


def facts_of(text):
    return find_facts(normalise(text))


def conflict(first, second):
    return bool(compare_facts(facts_of(first), facts_of(second)).conflicting)


def pairs_in(table):
    return [[f"说是{side}的" for side in pair.split("/")] for pair in table.split()]


def test_conflicts_are_found():
    assert [pair for pair in pairs_in(CONFLICTS) if not conflict(*pair)] == []


def test_one_facts_spellings_are_equal():
    def equal(first, second):
        return first and len(first) == len(second) and all(a.equals(b) for a, b in zip(first, second, strict=True))

    assert [pair for pair in pairs_in(RESPELLINGS) if not equal(*map(facts_of, pair))] == []


def test_what_may_be_one_fact_is_no_conflict():
    assert [pair for pair in pairs_in(LEFT_TO_THE_NETWORK) if conflict(*pair)] == []


def test_a_fact_conflicts_with_its_like_before_any_other():
    first, second = "退回3200元", "七天之内退回2300元"
    ((a, b),) = compare_facts(facts_of(first), facts_of(second)).conflicting
    assert (first[a.start : a.end], second[b.start : b.end]) == ("3200元", "2300元")


def test_the_seeded_suite_has_conflicts_only_where_it_means_to():
    cases = fact_cases(5, seed=0)
    assert [case for case in cases if conflict(case.first, case.second) != (case.setting == "conflict")] == []


@given(st.integers(1, 10**9), st.integers(1, 10**9), st.sampled_from(["元", "公里", "天", "号线"]))
def test_a_number_in_characters_conflicts_with_any_other_in_figures(one, other, unit):
    assert not conflict(f"共{chinese(one)}{unit}", f"共{one}{unit}")
    assert conflict(f"共{chinese(one)}{unit}", f"共{other}{unit}") == (one != other)


@settings(max_examples=1000)
@given(texts, texts)
def test_any_text_is_read_and_compares_alike_in_either_order(first, second):
    spans = sorted({(fact.start, fact.end) for fact in facts_of(first)})
    edges = [0, *(edge for span in spans for edge in span), len(normalise(first))]
    assert edges == sorted(edges)
    assert not conflict(first, first)
    assert conflict(first, second) == conflict(second, first)


@pytest.mark.parametrize("piece", ["1", "一", "1-", "1.", "a1", "十", "1 "])
def test_the_longest_sentence_of_numerals_is_read(piece):
    assert not conflict((piece * 256)[:256], (piece * 256)[:256])
