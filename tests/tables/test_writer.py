import csv
import gc
import shutil
import subprocess
from datetime import datetime
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from thnet.messages import THNetError
from thnet.tables.reader import open_table
from thnet.tables.workbook_writer import write_workbook
from thnet.tables.writer import FORMATS, check_output, extend_header, table_bytes, write_table

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", " =1+1", "\t=1+1", "＝1+1"]
NUMBERS = ["-5", "-0.25", "-1e-3", "-1,200.50", "-"]


@pytest.mark.parametrize("suffix", [*FORMATS, ".csv.gz", ".jsonl.gz"])
def test_cells_come_back_as_they_were(tmp_path, suffix):
    rows = [
        ["007", "1234567890123456789", "NA"],
        ['"好"的', "一\n二\t三,", "<r>四</r>"],
        ["-退款", "@客服 在吗", "'=1+1"],
        ["**粗**", "https://example.invalid", "\x08_x000D_"],
    ]
    write_table(tmp_path / f"out{suffix}", ["id", "q1", "q2"], rows)
    assert [row.cells for row in open_table(tmp_path / f"out{suffix}").rows()] == rows


def test_a_csv_opens_in_chinese_excel_and_runs_no_formula(tmp_path):
    write_table(tmp_path / "out.csv", ["=名称"], [[text] for text in FORMULAS + NUMBERS])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert [cell for (cell,) in csv.reader(stream)] == ["'" + text for text in ["=名称", *FORMULAS]] + NUMBERS


def test_a_workbook_holds_no_formula_and_keeps_numbers(tmp_path):
    day = datetime(2024, 3, 1, 9, 30)
    given = [*FORMULAS, "{=1+1}", "-5", "-0.25", "13800138000", 10**18, True, day]
    write_table(tmp_path / "out.xlsx", ["=名称"], [[cell] for cell in given])
    column = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert "f" not in {cell.data_type for cell in column}
    expected = ["=名称", *FORMULAS, "{=1+1}", -5, -0.25, "13800138000", str(10**18), True, day]
    assert [cell.value for cell in column] == expected


def test_typed_formats_keep_their_types(tmp_path):
    source = pyarrow.table({"id": pyarrow.array([7], pyarrow.int16()), "code": ["12"], "tags": [["a"]]})
    pyarrow.parquet.write_table(source, tmp_path / "in.parquet")
    table = open_table(tmp_path / "in.parquet")
    for suffix in (".parquet", ".xlsx"):
        rows = ([*row.cells, None] for row in table.rows())
        write_table(tmp_path / f"out{suffix}", [*table.columns, "p"], rows, like=table, numeric=["p"])
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet") == source.append_column(
        "p", pyarrow.nulls(1, "float64")
    )
    assert open_table(tmp_path / "out.xlsx").sample[0].cells[:3] == [7, "12", '["a"]']


def test_a_cell_that_excel_would_cut_short_is_refused(tmp_path):
    with pytest.raises(THNetError, match=r"Row 2 .* CSV"):
        write_table(tmp_path / "out.xlsx", ["q"], [["字" * 40_000]])


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, suffix):
    def rows():
        yield ["甲"]
        raise OSError("No space left on device")

    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    with pytest.raises(OSError, match="No space"):
        write_table(path, ["q"], rows())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_bad_outputs_are_refused(tmp_path):
    source = tmp_path / "in.csv"
    source.touch()
    (tmp_path / "link.csv").hardlink_to(source)
    for name, message in {
        "link.csv": "also the input",
        "out.pdf": "End the name",
        "a.xlsx.gz": "End",
        "": "folder",
    }.items():
        with pytest.raises(THNetError, match=message):
            check_output(tmp_path / name, source)


def test_new_columns_give_way_to_the_inputs():
    assert extend_header(["Note", "thnet_note"], ["prediction", "note"])[2:] == ["prediction", "thnet_thnet_note"]


@settings(
    derandomize=True, deadline=None, max_examples=200, database=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(
    st.lists(st.lists(st.text(" ,;\t\"\n\\0a好'=@-", max_size=6), min_size=2, max_size=2), min_size=1, max_size=5),
    st.sampled_from([".csv", ".jsonl", ".parquet"]),
)
def test_what_is_written_is_read_back(tmp_path_factory, rows, suffix):
    rows = [[f"r{index}", *row] for index, row in enumerate(rows)]
    path = tmp_path_factory.getbasetemp() / f"written{suffix}"
    write_table(path, ["id", "q1", "q2"], rows)
    assert [row.cells for row in open_table(path).rows()] == rows


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_full_disk_is_one_error_for_a_workbook(tmp_path):
    (file := tmp_path / "out.xlsx").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space"):
        write_workbook(file, ["句子"], [[f"第{n}行"] for n in range(9000)], numbers_in_text=False)
    gc.collect()


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_downloads_open_in_libreoffice_with_ids_dates_and_formulas_intact(tmp_path):
    columns = ["id", "order", "day", "sentence1", "sentence2", "amount"]
    row = ["007", "6222021234567890123", datetime(2024, 3, 1), "=1+1", "@客服 退款,\n在吗", -5.25]
    for suffix in ("xlsx", "csv"):
        (tmp_path / f"from-{suffix}.{suffix}").write_bytes(table_bytes(columns, [row], suffix=f".{suffix}"))
    office = ["soffice", "--headless", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"]
    as_shown = ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", "shown"]
    quoted_cells_as_text = "--infilter=CSV:44,34,76,1,,0,true"
    for opening in (["from-xlsx.xlsx"], [quoted_cells_as_text, "from-csv.csv"]):
        subprocess.run([*office, *as_shown, *opening], cwd=tmp_path, check=True, timeout=300)

    def shown(name):
        with (tmp_path / "shown" / name).open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.reader(stream))

    assert shown("from-xlsx.csv") == [columns, ["007", row[1], "2024-03-01", "=1+1", row[4], "-5.25"]]
    assert shown("from-csv.csv") == [columns, ["007", row[1], "2024-03-01", "'=1+1", f"'{row[4]}", "-5.25"]]
