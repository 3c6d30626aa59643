"""The expected rows are those that release 1.1.0 gives."""

import io

import pytest
import xlsxwriter

A, B = "会员怎么取消", "怎么开通会员"


def merged():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", A)
        sheet.write_column("B1", [B, B])
    return stream.getvalue()


CASES = {
    "pair-like-names.tsv": (f"在哪里查看商品描述\t如何查看商品描述\n{A}\t{B}\n", [[A, B]]),
    "name-inside.txt": (f"{A}\n句子\n{B}\n", [[B]]),
    "unknown-name.csv": (f"投诉内容\n{A}\n", [["投诉内容"], [A]]),
    "latin-names.csv": (f"foo,bar\n{A},{B}\n", [[A, B]]),
    "stray-quotes.csv": (f'q1,q2\n"{A},{B}\n{B}",{A}\n', [[f"{A},{B}\n{B}", A]]),
    "new-labels.csv": (f"退款,退钱,正例\n{A},{B},0\n", [[A, B, "0"]]),
    "commas.txt": (f"问题,{A}\n{B}\n{A}\n", [[B, ""], [A, ""]]),
    "short-gbk.txt": ("退款".encode("gbk"), [["豖遴"]]),
    "merged.xlsx": (merged(), [[A, B], ["", B]]),
}


@pytest.mark.parametrize("name", CASES)
def test_a_stored_job_gets_the_rows_that_it_scored(read, cells, name):
    content, rows = CASES[name]
    assert cells(read(content, name, old_rules=True)) == rows
