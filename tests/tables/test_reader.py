import csv
import gzip
import io
import json
import random
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from thnet.messages import THNetError
from thnet.tables import limits
from thnet.tables.columns import find_text_column
from thnet.tables.doubt import Doubt
from thnet.tables.reader import OVERFULL, open_table
from thnet.tables.streams import MAX_LINE

HEADER = ["id", "sentence1", "sentence2", "label"]
ROWS = [
    ["007", "怎么修改登录密码", "密码在哪里改, 请问", "1"],
    ["1234567890123456789", '他说"好"就走了', "第一行\n第二行", "0"],
    ["NA", "会员怎么取消", "怎么开通会员", "0"],
]


def text_of(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def bytes_of(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def parquet(rows):
    stream = io.BytesIO()
    pyarrow.parquet.write_table(
        pyarrow.Table.from_pylist([dict(zip(HEADER, row, strict=True)) for row in rows]), stream
    )
    return stream.getvalue()


CLEAN = text_of([HEADER, *ROWS])
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
JSON_LINES = "".join(json.dumps(item) + "\n" for item in OBJECTS)
TITLES = [["三月导出"], ["导出人:", "客服部"], []]
FORMS = {
    "plain.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "gb18030.csv": CLEAN.encode("gb18030"),
    "excel-unicode.txt": text_of([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "semicolons.csv": text_of([HEADER, *ROWS], delimiter=";"),
    "excel-hint.csv": "sep=;\r\n" + text_of([HEADER, *ROWS], delimiter=";"),
    "all-quoted.tsv": text_of([HEADER, *ROWS], delimiter="\t", quoting=csv.QUOTE_ALL),
    "titles.csv": text_of([*TITLES, HEADER, *ROWS]),
    "empty-rows.csv": text_of([[], HEADER, [""] * 4, ROWS[0], [], *ROWS[1:], [" "] * 4]),
    "trailing-commas.csv": text_of([[*row, "", ""] for row in [HEADER, *ROWS]]),
    "packed.csv.gz": gzip.compress(CLEAN.encode("gb18030")),
    "lines.jsonl": JSON_LINES,
    "lines.txt": "\n" + JSON_LINES,
    "array.json": "[" + ",".join(JSON_LINES.splitlines()) + "]",
    "indented.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"code": 0, "data": {"tags": ["a"], "list": OBJECTS}}),
    "wrapped-indented.txt": json.dumps({"rows": OBJECTS}, indent=1),
    "lines.json": JSON_LINES,
    "book.xlsx": bytes_of(workbook(data=[HEADER, *ROWS])),
    "cover.xlsx": bytes_of(workbook(cover=[["说明"]], empty=[], data=[*TITLES, HEADER, *ROWS])),
    "misnamed.csv": bytes_of(workbook(data=[HEADER, *ROWS])),
    "columns.parquet": parquet(ROWS),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_cells(read, cells, name):
    table = read(FORMS[name], name)
    assert (table.columns, cells(table), table.count_rows()) == (HEADER, ROWS, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_long_file_is_read_whichever_byte_its_sample_ends_on(read, cells, encoding, shift):
    rows = [["x" * shift, *ROWS[0][1:]], *[ROWS[2]] * 3000]
    table = read(text_of([HEADER, *rows]).encode(encoding))
    assert cells(table) == rows and table.count_rows() == 3001


@pytest.mark.parametrize("encoding", ["cp950", "gb18030"])
@pytest.mark.parametrize("copies", [1, 3000])
def test_big5_and_gb18030_are_told_apart(read, cells, encoding, copies):
    rows = [["密碼忘記了怎麼辦", "如何重設密碼", "1"]] * copies
    assert cells(read(text_of(rows).encode(encoding))) == rows


def test_big5_among_much_ascii_is_big5(read, cells):
    rows = [["order 2024-03-01 ok " * 30, "密碼忘記了怎麼辦"]] * 30
    assert cells(read(text_of(rows).encode("cp950"))) == rows


def test_short_gbk_files_that_are_also_valid_big5_stay_gbk(read, cells, sample_examples):
    for example in sample_examples:
        row = [example.first, example.second, "1"]
        assert cells(read(text_of([row]).encode("gb18030"), header=False, delimiter=",")) == [row]


def test_untidy_utf8_is_not_taken_for_gb18030(read, cells):
    rows = [["0", "'\"0😀 ", "😀\n;\t😀", "\\a\t"], ["1", "0a;0😀", "a😀好\\", "😀😀;="]]
    table = read(text_of([["编号", "句子1", "句子2", "标签"], *rows]))
    assert (table.columns[0], cells(table)) == ("编号", rows)


def test_spaces_after_delimiters_are_dropped_only_in_a_file_typed_that_way(read, cells):
    assert cells(read('q1, q2\n你好, "怎么退款, 请问"\n')) == [["你好", "怎么退款, 请问"]]
    assert cells(read('q1,q2\n 你好,"怎么退款, "\n')) == [[" 你好", "怎么退款, "]]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    assert [row.number for row in read(FORMS["titles.csv"]).rows()] == [5, 6, 7]
    assert [row.number for row in read(FORMS["excel-hint.csv"]).rows()] == [2, 3, 4]


def test_bare_quotes_in_a_tsv_are_text(read, cells):
    rows = [['"开通不了', "为什么不能开通", "1"], ["钱没到账", "还没收到钱", "1"], ['提示失败"', '"失败"', "0"]]
    rows += [['"失败"是什么意思', '什么叫"失败"', "1"]] + [["会员怎么取消", "怎么开通会员", "0"]] * 3
    assert cells(read("".join("\t".join(row) + "\n" for row in rows), "a.tsv")) == rows


def test_a_quote_that_never_closes_swallows_no_row_of_a_csv(read, cells):
    assert cells(read('q1,q2\n"开通不了,不能开通\n钱没到账,没收到钱\n')) == [
        ['"开通不了', "不能开通"],
        ["钱没到账", "没收到钱"],
    ]


def test_a_stray_delimiter_marks_its_row_and_loses_no_text(read):
    rows = list(read("q1,q2,label\n你好,怎么退款,退款流程,1\n钱没到账,没收到钱\n").rows())
    assert [(row.cells, row.fault) for row in rows] == [
        (["你好", "怎么退款", "退款流程,1"], OVERFULL),
        (["钱没到账", "没收到钱", ""], None),
    ]


def test_options_overrule_what_is_found(read, cells):
    assert cells(read(CLEAN, header=False))[0] == HEADER
    assert read("早上好呀朋友们;你好\n晚上好;再见\n", header=True, delimiter=";").header == ["早上好呀朋友们", "你好"]


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize("header", [[], ["question"], ["留言内容"]])
def test_a_list_keeps_its_commas(read, cells, name, header):
    lines = ["hello", *["你好,怎么退款", "在吗,钱没到账"] * 5, "请问,会员,怎么取消"]
    assert cells(read("\n".join(header + lines), name, as_list=True)) == [[line] for line in lines]


def test_a_comma_on_every_line_is_a_delimiter_only_where_that_is_likely(read):
    text = "你好,怎么退款\n在吗,钱没到账\n"
    assert len(read(text, "list.txt", as_list=True).columns) == 1
    assert len(read(text, "pairs.txt").columns) == 2
    assert len(read("1,怎么退款\n2,钱没到账\n", "numbered.txt", as_list=True).columns) == 2
    with pytest.raises(THNetError, match="--delimiter none"):
        find_text_column(read(text, "either.csv", as_list=True))


@pytest.mark.parametrize(("given", "used"), [(" ", " "), ("space", " "), ("，", "，"), ("^", "^"), (r"\t", "\t")])
def test_any_one_delimiter_can_be_given(read, cells, given, used):
    row = ["会员怎么取消", "怎么开通会员", "0"]
    assert cells(read(used.join(row), "a.txt", delimiter=given)) == [row]


def test_a_delimiter_of_two_characters_is_refused(read):
    with pytest.raises(THNetError, match="one character"):
        read("甲##乙", delimiter="##")


def test_two_stray_quotes_never_join_rows_unasked(read, cells):
    rows = [["q1", "q2"], ['"五一活动', "劳动节活动"], ["钱没到账", "没收到钱"], ['显示器27"', "27寸显示器"]]
    text = "".join(",".join(row) + "\n" for row in rows)
    with pytest.raises(Doubt, match=r"row 2 .* --no-multiline"):
        read(text)
    assert cells(read(text, multiline=False)) == rows[1:]
    assert read(text, multiline=True).count_rows() == 1


def test_lines_in_a_spreadsheets_cell_are_not_doubted(read, cells):
    rows = [["怎么退款", "步骤如下\n打开订单,点退款"]]
    assert cells(read(text_of([["问题", "答案"], *rows]))) == rows


@pytest.mark.parametrize("word", ["退款", "查余额", "改密码", "人工客服"])
def test_one_word_in_gbk_is_not_big5(read, cells, word):
    assert cells(read(f"{word}\r\n".encode("gbk"), "a.txt")) == [[word]]


@pytest.mark.parametrize(("encoding", "junk"), [("utf-8", b"\xe9\x80"), ("gbk", b"\x80"), ("utf-16-le", b"\x00\xd8")])
@pytest.mark.parametrize("line", [3, 5000])
def test_bytes_that_are_not_text_are_named_by_line(read, encoding, junk, line):
    good = "会员怎么取消呢,怎么开通会员,0\n".encode(encoding)
    mark = b"\xff\xfe" if encoding == "utf-16-le" else b""
    with pytest.raises(THNetError, match=f"Line {line} of table.csv has bytes"):
        read(mark + good * (line - 1) + junk + ",甲,0\n".encode(encoding) + good * 5).count_rows()


def test_blank_and_repeated_names_are_told_apart(read):
    table = read(",q1,q2,x,x\n0,会员怎么取消,怎么开通会员,a,b\n")
    assert (table.header, table.columns) == (["", "q1", "q2", "x", "x"], ["column1", "q1", "q2", "x", "x_5"])


def test_a_key_or_column_that_first_appears_late_is_kept(read, cells):
    lines = '{"q1": "甲", "q2": "乙"}\n' * 1500 + '{"q1": "半个\\ud83d", "tags": [1]}\n'
    assert cells(read(lines, "a.jsonl"))[-1] == ["半个?", "", "[1]"]
    table = read(bytes_of(workbook(data=[["标题"], ["q1", "q2"], *[["甲", "乙"]] * 1500, ["甲", "乙", None, "旁注"]])))
    assert (cells(table)[-1], table.count_rows()) == (["甲", "乙", "", "旁注"], 1501)


BAD = {
    "empty.csv": (b"", "no rows"),
    "header-only.csv": ("sentence1,sentence2\n", "no rows"),
    "binary.csv": (random.Random(0).randbytes(5000), "not a table"),
    "zeros.csv": (bytes(5000), "not a table"),
    "one-line.csv": ("字" * (MAX_LINE + 1), "Line 1 .* characters long"),
    "wide.csv": (text_of([["字"] * 10_000] * 3), "10,000 columns"),
    "wide.jsonl": (json.dumps(dict.fromkeys(map(str, range(10_000)), 1)), "10,000 columns"),
    "cut.csv.gz": (gzip.compress(CLEAN.encode())[:-20], "cut short"),
    "cut.xlsx": (FORMS["book.xlsx"][:2000], "damaged"),
    "cut.parquet": (FORMS["columns.parquet"][:-30], "damaged"),
    "cut.jsonl": (JSON_LINES[:-9], "Line 3"),
    "cut.json": (FORMS["indented.json"][:-9], "not a whole JSON array"),
    "lists.json": ('[["你好", "您好"]]', "not a whole JSON array"),
    "comment.jsonl": ("// pairs\n" + JSON_LINES, "Line 1"),
    "old.xls": (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged, has a password"),
    "two-arrays.json": (json.dumps({"train": OBJECTS, "dev": OBJECTS}), "several arrays of rows: train, dev"),
    "export.xls": ("<style>td {}</style>\n<table>\n<tr><td>怎么退款</td></tr></table>", "web page"),
    "page.xls": ("<html><table></table></html>", "web page"),
    "mixed.csv": (CLEAN.encode() * 2000 + CLEAN.encode("gb18030"), "Line 10002"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_its_fault(read, name):
    with pytest.raises(THNetError, match=BAD[name][1]) as caught:
        list(read(BAD[name][0], name).rows())
    assert name in str(caught.value)


def test_pages_refuse_too_many_rows(read):
    table = read(text_of([HEADER, *[ROWS[0]] * 1200]))
    assert limits.count_within_limit(table, 1200) == 1200
    with pytest.raises(THNetError, match="over 1,199 rows"):
        limits.count_within_limit(table, 1199)


def test_pages_refuse_a_small_file_that_unpacks_too_far(tmp_path):
    content = bytes((limits.MAX_MEGABYTES << 20) + 1)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", content)
    (tmp_path / "a.csv").write_bytes(gzip.compress(content, 1))
    for name in ("a.xlsx", "a.csv"):
        with pytest.raises(THNetError, match="over 200 MB"):
            limits.check_size(tmp_path / name, name)


@settings(
    derandomize=True, deadline=None, max_examples=300, database=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(
    st.lists(st.lists(st.text(' ,;\t"\n=\\0a好😀', max_size=6), min_size=3, max_size=3), min_size=1, max_size=6),
    st.sampled_from(",;"),
    st.sampled_from(["utf-8", "utf-8-sig", "gb18030", "utf-16"]),
)
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, cells, rows, delimiter, encoding):
    rows = [[str(index), *row] for index, row in enumerate(rows)]
    path = tmp_path_factory.getbasetemp() / "property.csv"
    path.write_bytes(text_of([["编号", "句子1", "句子2", "标签"], *rows], delimiter=delimiter).encode(encoding))
    assert cells(open_table(path)) == rows


@settings(
    derandomize=True, deadline=None, max_examples=300, database=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(st.lists(st.lists(st.text(' ,;"a好', max_size=5), min_size=3, max_size=3), min_size=1, max_size=8))
def test_no_quote_in_a_tsv_costs_a_row(tmp_path_factory, cells, rows):
    path = tmp_path_factory.getbasetemp() / "property.tsv"
    lines = [HEADER, *([str(index), *row] for index, row in enumerate(rows))]
    path.write_text("".join("\t".join(line) + "\n" for line in lines), encoding="utf-8")
    assert [row[0] for row in cells(open_table(path))] == [str(index) for index in range(len(rows))]


@settings(
    derandomize=True, deadline=None, max_examples=400, database=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(st.sampled_from(sorted(FORMS)), st.floats(0, 1), st.integers(0, 3000), st.binary(max_size=8))
def test_a_damaged_file_gives_whole_rows_or_a_message(tmp_path_factory, name, place, lost, noise):
    content = FORMS[name].encode() if isinstance(FORMS[name], str) else FORMS[name]
    cut = int(place * len(content))
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content[:cut] + noise + content[cut + (lost if lost > 1500 else len(noise)) :])
    try:
        table = open_table(path)
        assert {len(row.cells) for row in table.rows()} == {len(table.columns)}
    except THNetError as error:
        assert name in str(error)
