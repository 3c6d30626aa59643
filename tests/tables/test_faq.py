import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thnet.messages import THNetError
from thnet.tables import faq as faq_module
from thnet.tables.faq import read_faq, write_entries
from thnet.tables.faq_layout import NO_COLUMN, UnclearLayout, find_faq_layout
from thnet.tables.reader import open_table

ENTRIES = [["怎么退货", "想退掉", "退货流程"], ["几点开门", "营业时间"]]
LAYOUTS = {
    "standard repeated": "标准问,相似问,答案\n怎么退货,想退掉,寄回\n几点开门,营业时间,九点\n怎么退货,退货流程,寄回\n",
    "standard left blank": "标准问,相似问,答案\n怎么退货,想退掉,寄回\n,退货流程,\n几点开门,营业时间,九点\n",
    "standard second": "问题,标准问\n怎么退货,怎么退货\n想退掉,怎么退货\n退货流程,怎么退货\n营业时间,几点开门\n",
    "answer repeated": "问题,答案\n怎么退货,寄回\n几点开门,九点\n想退掉,寄回\n营业时间,九点\n退货流程,寄回\n",
    "intent": "问题,意图\n怎么退货,退\n想退掉,退\n几点开门,开\n营业时间,开\n退货流程,退\n",
    "intent left blank": "意图,问题\n退,怎么退货\n,想退掉\n,退货流程\n开,几点开门\n,营业时间\n",
    "label": "text,label\n怎么退货,3\n想退掉,3\n退货流程,3\n几点开门,4\n营业时间,4\n",
    "line breaks": '标准问,相似问法,答案\n怎么退货,"想退掉\r\n\r\n退货流程\r\n",寄回\n几点开门,营业时间,九点\n',
    "bars": "question,similar questions,answer\n怎么退货,想退掉 | 退货流程,寄回\n几点开门,营业时间,九点\n",
    "hashes": "知识点,扩展问（用##分隔）,标准答案\n怎么退货,想退掉##退货流程,寄回\n几点开门,营业时间,九点\n",
    "semicolons": "问题,相似问\n怎么退货,想退掉；退货流程\n几点开门,营业时间\n",
    "one cell": "问题,答案\n怎么退货|想退掉|退货流程,寄回\n几点开门|营业时间,九点\n",
    "columns": "id,标准问,相似问1,相似问2,答案\n1,怎么退货,想退掉,退货流程,寄回\n2,几点开门,,营业时间,九点\n",
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    def write(text, name="faq.csv", **options):
        path = tmp_path_factory.mktemp("faq") / name
        path.write_text(text, encoding="utf-8", newline="")
        return open_table(path, **options)

    return write


def phrasings(faq):
    return [entry.phrasings for entry in faq.entries]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_usual_layout_gives_the_same_entries(table, layout):
    faq = read_faq(table(LAYOUTS[layout]))
    assert phrasings(faq) == ENTRIES
    assert "2 entries with 5 phrasings" in str(faq.describe())


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=6)
@given(st.lists(st.integers(1, 6), min_size=1, max_size=4))
def test_new_entries_read_back_under_the_faqs_own_rows(table, layout, sizes):
    faq = read_faq(table(LAYOUTS[layout]))
    new = [(f"主题{entry}", [f"第{entry}类的问法{k}" for k in range(size)]) for entry, size in enumerate(sizes)]
    written = faq.table.path.with_name("new.csv")
    write_entries(written, faq, new)
    header, rows = written.read_text(encoding="utf-8-sig").split("\n", 1)
    assert header == LAYOUTS[layout].split("\n")[0]
    assert phrasings(read_faq(table(LAYOUTS[layout] + rows), faq.layout)) == ENTRIES + [texts for _, texts in new]


def test_a_merged_answer_joins_its_rows_and_is_the_entrys(tmp_path):
    book = openpyxl.Workbook()
    for row in [["问题", "答案"], ["怎么退货", "寄回"], ["想退掉"], ["退货流程"], ["几点开门", "九点"], ["营业时间"]]:
        book.active.append(row)
    book.active.merge_cells("B2:B4")
    book.active.merge_cells("B5:B6")
    book.save(tmp_path / "faq.xlsx")
    faq = read_faq(tmp_path / "faq.xlsx")
    assert phrasings(faq) == ENTRIES
    assert [(entry.cells[1], entry.rows) for entry in faq.entries] == [("寄回", [2, 3, 4]), ("九点", [5, 6])]


def test_a_json_list_is_several_phrasings(table):
    lines = '{"intent": "退", "examples": ["怎么退货", "想退掉", "退货流程"]}\n{"intent": "开", "examples": ["几点开门", "营业时间"]}\n'  # noqa: E501
    faq = read_faq(table(lines, "faq.jsonl"))
    assert (phrasings(faq), [entry.name for entry in faq.entries]) == (ENTRIES, ["退", "开"])


@pytest.mark.parametrize(
    "text",
    [
        "知识点,标准答案\n停车,请在订单页面点击申请，我们会尽快处理\n补卡,请在订单页面点击申请，我们会尽快处理\n换汇,稍等\n",
        "问题,答案\n能停车吗,可以。\n能补卡吗,可以。\n几点开门,九点\n",
        "问题,答案\n怎么停车,请联系客服\n怎么补卡,请联系客服\n怎么换汇,请联系客服\n",
        "问题,意图,答案\n怎么退货,售后,寄回\n怎么换货,售后,来店里\n怎么维修,售后,打电话\n",
        "问题,答案,分类\n怎么退货,寄回,售后\n怎么退货,来店里,售后\n几点开门,九点,门店\n",
        "问题,处理方法,部门\n怎么退货,寄回仓库,售后\n怎么换货,来店里办,售后\n几点开门,上午九点,门店\n",
    ],
)
def test_rows_that_only_look_related_stay_apart(table, text):
    faq = read_faq(table(text, header=True))
    assert phrasings(faq) == [[line.split(",")[0]] for line in text.splitlines()[1:]]


@pytest.mark.parametrize(
    ("text", "choice", "yes", "no"),
    [
        ("问题,客人怎么说\n怎么退货,想退掉怎么弄\n几点开门,开门了吗\n", "phrasings", [2, 2], {"phrasings": []}),
        (
            "问题,场景\n怎么退货,售后\n想退掉,售后\n退货流程,售后\n几点开门,门店\n",
            "entry",
            [3, 1],
            {"entry": NO_COLUMN},
        ),
        ("问题,关键句\n怎么退货,想退掉##退货\n几点开门,营业时间\n", "phrasings", [3, 2], {"phrasings": []}),
        ("问题,答案\n怎么退货,寄回\n想退掉,\n退货流程,\n几点开门,九点\n", "fill_down", [3, 1], {"fill_down": False}),
    ],
)
def test_an_unclear_layout_gets_a_question_and_either_answer_is_followed(table, text, choice, yes, no):
    opened = table(text, header=True)
    with pytest.raises(UnclearLayout) as unclear:
        read_faq(opened)
    assert unclear.value.choice == choice
    assert list(map(len, phrasings(read_faq(opened, unclear.value.guess)))) == yes
    assert set(map(len, phrasings(read_faq(opened, find_faq_layout(opened, **no))))) == {1}


def test_the_longer_column_is_not_taken_for_the_questions(table):
    with pytest.raises(UnclearLayout, match="Which column"):
        read_faq(table("事项,说明\n停车,请在订单页面点击申请\n补卡,请带上身份证到柜台\n", header=True))


def test_entries_are_found_when_the_first_thousand_rows_show_no_repeat(table):
    rows = "".join(f"第{entry}类的问法{k},{entry}\n" for k in range(2) for entry in range(1_200))
    assert len(read_faq(table("text,label\n" + rows)).entries) == 1_200


def test_rows_without_a_question_are_named(table):
    faq = read_faq(table("问题,答案\n怎么退货,寄回\n,没有问题\n#N/A,出错\n几点开门,九点\n"))
    assert (phrasings(faq), list(faq.left_out)) == ([["怎么退货"], ["几点开门"]], [3, 4])


def test_too_many_phrasings_are_refused(table, monkeypatch):
    monkeypatch.setattr(faq_module, "MAX_PHRASINGS", 4)
    with pytest.raises(THNetError, match="over 4 phrasings"):
        read_faq(table(LAYOUTS["bars"]))
