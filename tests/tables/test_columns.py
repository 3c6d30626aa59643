import subprocess
import sys

import pytest

from thnet.messages import THNetError
from thnet.tables import pairs
from thnet.tables.columns import PairColumns, find_pair_columns, find_text_column
from thnet.tables.labels import THREE_WAY, TWO_WAY
from thnet.tables.pairs import read_pairs
from thnet.tables.reader import open_table
from thnet.tables.words import read_words

A, B, C = "会员怎么取消", "怎么开通会员", "客户已经来电两次"


@pytest.fixture
def write(tmp_path):
    def write(*lines):
        path = tmp_path / "table.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("备注,Sentence 2,SENTENCE_1,Label", f"{C},{B},{A},1", (2, 1, 3)),
        ("text_a,text_b,remark", f"{A},{B},{C}", (0, 1, None)),
        ("问题１,问题２,是否相似", f"{A},{B},是", (0, 1, 2)),
        ("问题,问题2,备注", f"{A},{B},{C}", (0, 1, None)),
        ("id,premise,hypothesis,label0,gold_label", f"1,{A},{B},neutral,neutral", (1, 2, 4)),
        ("", f"A-17,{A},{B},true", (1, 2, 3)),
        ("q1,q2,是否VIP", f"{A},{B},是", (0, 1, None)),
        ("q1,q2,prediction,人工判断", f"{A},{B},same,负例", (0, 1, 3)),
        ("句子1,句子2,标签（1=相似）", f"{A},{B},1", (0, 1, 2)),
        ("q1,q2,prediction,probability,note", f"{A},{B},same,0.9,", (0, 1, None)),
    ],
)
def test_columns_are_found_by_name_or_content(write, header, row, expected):
    assert find_pair_columns(open_table(write(header, row, row))) == PairColumns(*expected)


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("客户问题,知识点,受理部门", f"{A},取消,{C}", "Several columns .* 客户问题, 知识点, 受理部门. .* --first"),
        ("sentence2,label,remark", f"{A},1,{C}", "Two columns of sentences are needed"),
        ("q1,q2,x,z", f"{A},{B},1,0", "could be: x, z. Use --label"),
        ("q1,q2,是否VIP", f"{A},{B},是", "could be: 是否VIP"),
        ("", f"{A},{B},1,0", "could be: column3, column4"),
        ("q1,q2", f"{A},{B}", "no column of labels"),
    ],
)
def test_doubt_names_the_options(write, header, row, message):
    with pytest.raises(THNetError, match=message):
        read_pairs(write(header, row, row))


def test_columns_are_chosen_by_name_or_number(write):
    table = open_table(write("foo,bar,baz", f"{A},{B},{C}"), header=True)
    assert find_pair_columns(table, first="BAZ", second="1") == PairColumns(2, 0)
    with pytest.raises(THNetError, match=r"no column 4\. Its columns are: foo, bar, baz"):
        find_pair_columns(table, first="4")
    with pytest.raises(THNetError, match="different column"):
        find_pair_columns(table, first="foo", second="1")


def test_a_list_or_faq_has_one_text_column(write):
    assert find_text_column(open_table(write("答案,问题,分类", f"{C},{A},会员"))) == 1
    assert find_text_column(open_table(write("标准问,问题", f"{A},{B}"))) == 1
    assert find_text_column(open_table(write(f"1,{A}", f"2,{B}"))) == 1
    with pytest.raises(THNetError, match="foo, bar"):
        find_text_column(open_table(write("foo,bar", f"退款,{B}"), header=True))
    assert find_text_column(open_table(write("知识点,参考答案", f"退款,{C}"))) == 0


@pytest.mark.parametrize(
    "spellings",
    [
        "0 1",
        "0.0 1.00",
        "0.000e+00 1.000e+00",
        "FALSE True",
        "否 是",
        "不相似 相似",
        "different same",
        "０ １",
        "负例 正例",
        "不一样 一样",
        "× √",
        "❌ ✔️",
    ],
)
def test_two_way_labels(write, spellings):
    found = read_pairs(write(*(f"{A},{B},{label}" for label in spellings.split())))
    assert (found.labels, found.pairs) == (TWO_WAY, [(A, B, 0), (A, B, 1)])


@pytest.mark.parametrize("spellings", ["Entailment neutral CONTRADICTION", "蕴含 中立 矛盾"])
def test_three_way_labels(write, spellings):
    found = read_pairs(write(*(f"{A},{B},{label}" for label in spellings.split())))
    assert (found.labels, [pair.label for pair in found.pairs]) == (THREE_WAY, [0, 1, 2])


def test_our_own_prediction_is_the_label_only_if_chosen(write):
    path = write("q1,q2,prediction,probability", f"{A},{B},same,0.1")
    with pytest.raises(THNetError, match="could be: prediction, probability") as caught:
        read_pairs(path)
    assert "--" not in str(caught.value.message)  # This is what a page shows.
    assert read_pairs(path, label="prediction").pairs == [(A, B, 1)]


def test_ticks_among_blanks_are_one_class(write):
    with pytest.raises(THNetError, match="only one class: every label is “√”, and 2 rows"):
        read_pairs(write("q1,q2,label", f"{A},{B},√", f"{A},{C},", f"{B},{C},"))


def test_rows_that_are_left_out_are_counted_by_reason(write):
    good = [f"{A},{B},1", f"{A},{C},0"]
    bad = [f"{A},,1", f"NS,{B},0", f"{A},{B},-", f"{A},{B},", f"{A},{B},{C},1"]
    found = read_pairs(write("q1,q2,label", *good, *bad))
    assert len(found.pairs) == 2
    reasons = {pairs.EMPTY: 1, pairs.PLACEHOLDER: 1, pairs.NO_LABEL: 2, pairs.MISALIGNED: 1}
    assert found.skipped == reasons


@pytest.mark.parametrize("label", ["2", "-1", "0.5", "10", "neutral", "大概"])
def test_an_unknown_label_is_never_guessed(write, label):
    with pytest.raises(THNetError, match=f"Row 3 .* “{label}”"):
        read_pairs(write("q1,q2,label", f"{A},{B},1", f"{A},{B},{label}"))


def test_each_row_of_a_word_table_is_a_sense(write):
    words = read_words(write("word,sememes", "花呗,借入 货币", '花呗,"软件, 商"', "借呗,借入,货币"))
    assert words == {"花呗": [("借入", "货币"), ("软件", "商")], "借呗": [("借入", "货币")]}
    with pytest.raises(THNetError, match="Row 2"):
        read_words(write("word,sememes", "花呗,"))


@pytest.mark.parametrize(
    "lines",
    [["word,same_as", "红富士,苹果"], ["等同于,词条", "苹果,红富士"], ["id,sememes,same_as,word", "1,,苹果,红富士"]],
)
def test_a_word_may_mean_the_same_as_another(write, lines):
    assert read_words(write(*lines)) == {"红富士": {"same_as": "苹果"}}


def test_word_columns_go_by_their_names_in_any_order(write):
    assert read_words(write("义原列表,词语", "水果 红,红富士")) == {"红富士": [("水果", "红")]}
    words = read_words(write("word,sememes,same_as", "花呗,借入,", "红富士,,苹果"))
    assert words == {"花呗": [("借入",)], "红富士": {"same_as": "苹果"}}


@pytest.mark.parametrize("row", ["红富士,水果,", "红富士,,香蕉", "金卡,卡,银行卡", "金卡,,#N/A"])
def test_a_word_has_one_kind_of_meaning(write, row):
    with pytest.raises(THNetError, match="Row 3"):
        read_words(write("word,sememes,same_as", "红富士,,苹果", row))


def test_a_doubt_about_a_word_table_names_no_option_that_it_lacks(write):
    with pytest.raises(THNetError, match="under the names word and sememes") as caught:
        read_words(write("foo,bar", "花呗,借入"))
    assert "--" not in str(caught.value)


def test_reading_text_needs_no_heavy_library(write):
    code = "import sys; from thnet.tables.pairs import read_pairs; read_pairs(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, write(f"{A},{B},1")], text=True).split()
    assert not {"numpy", "pandas", "pyarrow", "openpyxl"} & set(loaded)
