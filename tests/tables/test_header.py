import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from thnet.tables.doubt import Doubt
from thnet.tables.reader import open_table

A, B = "会员怎么取消", "怎么开通会员"


def text_of(*rows, delimiter="\t"):
    return "".join(delimiter.join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "first",
    [
        ["怎么修改登录密码", "登录密码在哪里改", "1"],
        ["怎么修改登录密码", "登录密码在哪里改", "大概是1"],
        ["在哪里查看商品描述", "如何查看商品描述"],
        ["问题", "提问", "1"],
        ["", "", "0"],
        ["QQ", "怎么登录账号", ""],
        ["VIP"],
    ],
)
def test_a_first_row_of_data_is_data(read, cells, first):
    rows = [first, *[[A, B, "0"][: len(first)]] * 3]
    table = read(text_of(*rows))
    assert (table.header, cells(table)) == (None, rows)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (["原始说法", "客户说法", "判断"], [A, B, "0"]),
        (["甲方描述", "乙方描述"], [A, B]),
        (["foo", "bar", "baz"], [A, B, "0"]),
        (["左边", "右边", "label"], [A, B, "0"]),
        (["投诉内容"], [A]),
        (["No", "用户问题", "处理人"], ["1", A, "小王"]),
        (["标准问", "相似问（多个用##分隔）"], [A, B]),
        (["句子1", "句子2", "2024"], [A, B, "17"]),
    ],
)
def test_names_are_a_header(read, cells, header, row):
    table = read(text_of(header, row, row))
    assert (table.header, cells(table)) == (header, [row, row])


@pytest.mark.parametrize("first", [["问题", "难题"], ["hello", "hi"], ["退款", "退钱", "存疑"], ["商品名称"]])
def test_a_row_that_could_be_either_is_asked_about(read, cells, first):
    row = [A, B, "0"][: len(first)]
    with pytest.raises(Doubt, match=f"Row 1 .* {first[0]}.* --header or --no-header"):
        read(text_of(first, row))
    assert cells(read(text_of(first, row), header=False)) == [first, row]
    assert read(text_of(first, row), header=True).header == first


def test_only_the_first_line_of_a_list_can_be_its_header(read, cells):
    lines = [[A], ["句子"], [B]]
    assert cells(read(text_of(*lines), "list.txt")) == lines


def test_a_full_row_above_the_names_is_dropped_only_on_the_users_word(read, cells):
    text = text_of([A, B], ["sentence1", "sentence2"], [B, A])
    with pytest.raises(Doubt, match="Row 2"):
        read(text)
    assert cells(read(text, header=True)) == [[B, A]]


def test_titles_may_outnumber_the_rows(read, cells):
    assert cells(read(text_of(["三月导出"], ["客服部"], ["问题"], ["问题", "答案"], [A, B]))) == [[A, B]]


def test_a_header_of_two_rows(read, cells):
    table = read(text_of(["编号", "问句", "", "备注"], ["", "问句1", "问句2", ""], ["1", A, B, "无"]))
    assert (table.header, cells(table)) == (["编号", "问句1", "问句2", "备注"], [["1", A, B, "无"]])


# Sentences that end like names, start with quotes or hold commas, and words that are also names.
SENTENCES = ["怎么改收货人名称", "退款", "支付有问题吗", "查看订单详细内容", '"五一活动', '显示器27"', "WiFi 连不上"]


@settings(
    derandomize=True, deadline=None, max_examples=250, database=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*SENTENCES, "问题", "句子", "text"]),
            st.sampled_from(SENTENCES),
            st.sampled_from(["0", "1", "是", "存疑"]),
        ),
        min_size=1,
        max_size=7,
    ),
    st.sampled_from([2, 3]),
    st.sampled_from("\t,;"),
    st.none() | st.integers(0, 3),
    st.lists(st.sampled_from([["三月导出"], []]), max_size=1),
)
def test_no_full_width_row_is_ever_lost(tmp_path_factory, rows, width, delimiter, header_at, titles):
    """Each comes back as a row, or the user is asked."""
    lines = [row[:width] for row in rows]
    if header_at is not None:
        lines.insert(header_at, ["q1", "q2", "label"][:width])
    path = tmp_path_factory.getbasetemp() / "rows.csv"
    path.write_text(text_of(*titles, *lines, delimiter=delimiter), encoding="utf-8")
    try:
        table = open_table(path, delimiter=delimiter)
    except Doubt:
        return
    numbers = {number for number, line in enumerate(lines, len(titles) + 1) if line[0] != "q1"}
    assert numbers <= {row.number for row in table.rows()}
