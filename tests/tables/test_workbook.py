import io
import zipfile
from datetime import datetime, time
from pathlib import Path

import pytest
import xlsxwriter

from thnet.messages import THNetError
from thnet.tables.pairs import ERROR_CELL, read_pairs
from thnet.tables.reader import open_table

SHEET = "xl/worksheets/sheet1.xml"
ROWS = [["q1", "q2"], ["会员怎么取消", "怎么开通会员"], ["钱没到账", "没收到钱"]]


def workbook(fill):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        fill(book)
    return stream.getvalue()


def sheets(**contents):
    def fill(book):
        for title, rows in contents.items():
            sheet = book.add_worksheet(title)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)

    return workbook(fill)


def edited(content, old, new):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(stream, "w") as target:
        assert old in source.read(SHEET)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new) if name == SHEET else source.read(name))
    return stream.getvalue()


def untidy(book):
    """A title, a merged question, a padded id, a date and an error. stored/untidy.xls is this, saved by LibreOffice."""
    sheet = book.add_worksheet("三月")
    sheet.merge_range("A1:D1", "三月导出")
    sheet.write_row("A2", ["编号", "标准问", "相似问", "日期"])
    sheet.merge_range("B3:B5", "会员怎么取消")
    sheet.write("A3", 7, book.add_format({"num_format": "000"}))
    sheet.write("D3", 45400, book.add_format({"num_format": 31}))
    sheet.write("C3", "如何退订会员")
    sheet.write("A4", 10086)
    sheet.write_formula("C4", "=NA()", None, "#N/A")
    sheet.write_row("A6", [9, None, "几点关门"])


@pytest.mark.parametrize(
    "content", [workbook(untidy), (Path(__file__).parent / "stored/untidy.xls").read_bytes()], ids=["xlsx", "xls"]
)
def test_cells_read_as_the_sheet_shows_them(read, cells, content):
    table = read(content)
    assert cells(table) == [
        ["007", "会员怎么取消", "如何退订会员", "2024-04-18"],
        ["10086", "会员怎么取消", "#N/A", ""],
        ["9", "", "几点关门", ""],
    ]
    assert [(row.number, bool(row.fault_in(1, 2))) for row in table.rows()] == [(3, False), (4, True), (6, False)]
    assert cells(open_table(table.path, **table.options)) == cells(table)


@pytest.mark.parametrize(
    ("number_format", "value", "shown"),
    [(31, 45400, datetime(2024, 4, 18)), (58, 45400, datetime(2024, 4, 18)), (32, 0.75, time(18)), (57, 1e9, 1e9)],
)
def test_the_built_in_chinese_formats_are_dates(read, number_format, value, shown):
    content = workbook(
        lambda book: book.add_worksheet().write(0, 0, value, book.add_format({"num_format": number_format}))
    )
    assert read(content).sample[0].cells == [shown]


def test_a_sheet_that_declares_a_wrong_size_is_read_whole(read, cells):
    assert cells(read(edited(sheets(data=ROWS), b'ref="A1:B3"', b'ref="A1"'))) == ROWS[1:]


def test_a_merge_over_the_whole_sheet_adds_no_row_or_column(read):
    merge = b'</sheetData><mergeCells><mergeCell ref="B2:XFD1048576"/></mergeCells>'
    table = read(edited(sheets(data=ROWS), b"</sheetData>", merge))
    assert (table.columns, table.count_rows()) == (ROWS[0], 2)


def test_a_cell_in_the_far_corner_is_refused(read):
    with pytest.raises(THNetError, match="16,384 columns"):
        read(edited(sheets(data=ROWS), b'r="B3"', b'r="XFD3"'))


def test_an_xml_bomb_is_refused(read):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    bomb = f'<!DOCTYPE worksheet [<!ENTITY e0 "ha">{entities}]><worksheet a="&e9;"'.encode()
    with pytest.raises(THNetError, match="damaged"):
        read(edited(sheets(data=ROWS), b"<worksheet", bomb))


def test_one_of_several_sheets_must_be_chosen(read, cells):
    content = sheets(一月=ROWS[:2], 二月=ROWS[::2])
    with pytest.raises(THNetError, match=r"several sheets: 一月, 二月\. Choose one with --sheet") as caught:
        read(content)
    assert "--" not in str(caught.value.message)
    assert cells(read(content, sheet="二月")) == cells(read(content, sheet="2")) == [ROWS[2]]


def test_a_pair_with_an_error_cell_is_not_trained_on(read):
    found = read_pairs(read(sheets(data=[[*ROWS[1], 0], ["#N/A", "#N/A", 1]])).path)
    assert (len(found.pairs), found.skipped) == (1, {ERROR_CELL: 1})
