import csv
import json
import os
import signal
import subprocess
import sys
from importlib.util import find_spec

import pytest

from thnet.analysis import scoring
from thnet.cli import main
from thnet.inference.matcher import Matcher
from thnet.tables.reader import open_table
from thnet.tables.writer import FORMATS

A, B, C = "怎么修改登录密码", "登录密码在哪里改", "会员怎么取消"
ROWS = [
    ["007", A, B, "NA"],
    ["1234567890123456789", A, "", "=1+1"],
    ["-5", "很" * 2000, B, "**粗**"],
    ["4", C, A, ""],
]


def write(path, rows, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream).writerows(rows)
    return path


def read(path):
    table = open_table(path)
    return [{name: row.text(index) for index, name in enumerate(table.columns)} for row in table.rows()]


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "in" / "pairs.csv", [["id", "句子1", "句子2", "note"], *ROWS], "gb18030")


@pytest.fixture
def score(tiny_paper):
    return lambda file, output, *options: main(
        ["score", str(file), "-o", str(output), "--model", str(tiny_paper), *options]
    )


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_row_comes_back_in_place_with_the_matchers_verdict(
    score, source, tmp_path, tiny_paper, suffix, monkeypatch
):
    monkeypatch.setattr(scoring, "CHUNK_CELLS", 12)  # Three rows a chunk.
    assert score(source, tmp_path / f"out{suffix}") == 0
    rows = read(tmp_path / f"out{suffix}")
    assert list(rows[0]) == ["id", "句子1", "句子2", "note", "prediction", "probability", "thnet_note", "reason"]
    assert [list(row.values())[:4] for row in rows] == ROWS
    for row, expected in zip(rows, Matcher.load(tiny_paper).score([row[1:3] for row in ROWS]), strict=True):
        if expected.prediction:
            assert (row["prediction"], float(row["probability"])) == (
                expected.prediction,
                round(expected.probability, 4),
            )
        else:
            assert (row["prediction"], row["probability"], row["thnet_note"]) == ("", "", str(expected.note))
    assert [bool(row["thnet_note"]) for row in rows] == [False, True, True, False]


def test_a_row_with_a_stray_delimiter_is_not_scored(score, tmp_path):
    source = write(tmp_path / "in.csv", [[A, B], [A, B], [A, B], ["你好", A, B]])
    score(source, tmp_path / "out.csv")
    last = read(tmp_path / "out.csv")[-1]
    assert (last["sentence2"], last["prediction"]) == (f"{A},{B}", "") and "more cells" in last["note"]


def test_threshold_and_review_band(score, source, tmp_path):
    score(source, tmp_path / "out.csv", "--threshold", "0", "--review", "1")
    verdicts = [(row["prediction"], row["review"]) for row in read(tmp_path / "out.csv")]
    assert verdicts == [("same", "review"), ("", ""), ("", ""), ("same", "review")]


def test_three_way_adds_a_column_for_each_label(score, source, tmp_path, tiny_base):
    score(source, tmp_path / "out.jsonl", "--model", str(tiny_base), "--task", "entailment")
    row = json.loads((tmp_path / "out.jsonl").read_bytes().splitlines()[0])
    each = {label: row[f"probability_{label}"] for label in ("entailment", "neutral", "contradiction")}
    assert (row["prediction"], row["probability"]) == (max(each, key=each.get), each["entailment"])
    assert sum(each.values()) == pytest.approx(1, abs=2e-4)


def test_the_input_is_never_overwritten(score, source, capsys):
    before = source.read_bytes()
    assert score(source, source) == score(source.parent, source.parent) == 1
    assert source.read_bytes() == before and "also the input" in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--words", "--lexicon"])
def test_no_other_input_is_overwritten(score, source, tmp_path, option, capsys):
    words = write(tmp_path / "out" / "pairs.csv", [["word", "sememes"], ["闪电借", "借入"]])
    before = words.read_bytes()
    assert score(source, words, option, str(words)) == score(source.parent, words.parent, option, str(words)) == 1
    assert words.read_bytes() == before and capsys.readouterr().err.count("also the input") == 2


def test_an_output_folder_inside_the_input_replaces_only_earlier_results(score, source):
    assert score(source.parent, source.parent / "out") == score(source.parent, source.parent / "out") == 0
    other = write(source.parent / "april" / source.name, [[C, B]])
    assert score(source.parent, other.parent) == 1 and len(read(other)) == 1


def test_a_folder_gives_each_file_an_output_of_its_own(score, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, count in (("a.json", 1), ("a.json.jsonl", 2), ("b.ndjson", 3)):
        (folder / name).write_text((json.dumps({"q1": A, "q2": B}) + "\n") * count)
    assert score(folder, tmp_path / "out") == 0
    assert sorted(len(read(file)) for file in (tmp_path / "out").iterdir()) == [1, 2, 3]


def test_the_label_column_is_named(score, tmp_path, capsys):
    score(write(tmp_path / "in.csv", [[A, B, "1"], [C, B, "0"]]), tmp_path / "out.csv")
    assert "with the label column 'column3'" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_file_names_in_gbk_bytes(score, source, tmp_path, capsys):
    name = os.fsdecode("三月".encode("gbk"))
    renamed = source.rename(source.with_name(f"{name}.csv"))
    assert score(renamed, tmp_path / f"{name}.parquet") == 0
    assert "三月.parquet" in capsys.readouterr().err and open_table(renamed).name == "三月.csv"


def test_an_error_cell_gets_a_note_only_in_place_of_a_sentence(score, tmp_path):
    source = write(tmp_path / "in.csv", [["q1", "q2", "city"], ["#N/A", "#N/A", ""], [A, B, "#N/A"]])
    score(source, tmp_path / "out.csv")
    failed, scored = read(tmp_path / "out.csv")
    assert not failed["prediction"] and "#N/A" in failed["note"] and scored["prediction"]


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
def test_sigterm_leaves_no_draft(score, source, tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "score_rows", lambda *_: signal.raise_signal(signal.SIGTERM))
    usual = signal.signal(signal.SIGTERM, lambda *_: pytest.fail("The command would have died on the spot."))
    try:
        with pytest.raises(SystemExit):
            score(source, tmp_path / "out" / "scored.xlsx")
    finally:
        signal.signal(signal.SIGTERM, usual)
    assert list((tmp_path / "out").iterdir()) == []


def test_a_fault_late_in_the_file_leaves_no_output(score, tmp_path, capsys):
    source = tmp_path / "in.csv"
    source.write_bytes(f"{A},{B}\n".encode() * 12_000 + f"{A},{B}\n".encode("gb18030"))
    assert score(source, tmp_path / "out.csv") == 1
    assert list(tmp_path.iterdir()) == [source] and "Line 12001 of in.csv" in capsys.readouterr().err


def test_scoring_text_loads_no_heavy_library(score, source, tmp_path, tiny_paper):
    score(source, tmp_path / "out.csv")  # Builds the model's cache.
    code = "import sys; from thnet.cli import main; assert main() == 0; print(*sys.modules)"
    command = [sys.executable, "-c", code, "score", source, "-o", tmp_path / "out.csv", "--model", tiny_paper]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert not loaded & {"pandas", "pyarrow", "sklearn", "scipy.stats", "openpyxl", "torch", "streamlit"}


@pytest.mark.parametrize("ray", [False, True])
def test_a_folder_gives_what_each_file_gives_and_a_bad_file_stops_no_other(score, source, tmp_path, tiny_paper, ray):
    if ray and not find_spec("ray"):
        pytest.skip("needs the extra thnet[ray]")
    other = write(source.parent / "三月" / "more.csv", [[C, B]])
    (source.parent / "empty.csv").touch()
    (source.parent / "export.dat").touch()
    command = [
        sys.executable,
        "-m",
        "thnet",
        "score",
        "in",
        "-o",
        "out",
        "--model",
        os.path.relpath(tiny_paper, tmp_path),
    ]
    done = subprocess.run(command + ["--ray", "local"] * ray, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and "empty.csv has no rows" in done.stderr and "1 of 3 files" in done.stderr
    assert "Passed over" in done.stderr and "export.dat" in done.stderr
    for file in (source, other):
        score(file, tmp_path / "alone.csv")
        assert (tmp_path / "out" / file.relative_to(source.parent)).read_bytes() == (
            tmp_path / "alone.csv"
        ).read_bytes()
