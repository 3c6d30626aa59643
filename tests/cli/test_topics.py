"""`thnet topics`."""

from pathlib import Path

import pytest

from thnet.cli import main
from thnet.tables.reader import open_table


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("log.csv").write_text("id,问题\n001,几点开门\n002,怎么退货\n003,如何退货\n", encoding="gb18030")
    Path("faq.csv").write_text("问题,答案\n退货怎么申请,在订单页\n什么时候开门,九点\n", encoding="utf-8")
    return lambda line: main(["topics", *line.split()])


def read(name):
    table = open_table(name)
    return [table.columns, *([row.text(k) for k in range(len(table.columns))] for row in table.rows())]


def test_the_output_is_the_input_with_each_rows_topic(run):
    assert run("log.csv -o out.xlsx") == 0
    header, *rows = read("out.xlsx")
    assert header == ["id", "问题", "topic", "topic_name"]
    assert [row[:3] for row in rows] == [["001", "几点开门", "2"], ["002", "怎么退货", "1"], ["003", "如何退货", "1"]]
    assert rows[1][3] == "退货"


def test_a_row_that_cannot_be_read_is_kept_with_a_note(run, capsys):
    Path("log.csv").write_text("id,问题\n001,几点开门\n002,\n", encoding="utf-8")
    assert run("log.csv -o out.csv --topics 1") == 0
    assert read("out.csv")[2] == ["002", "", "", "", "A sentence is empty."]
    assert "The first is row 3" in capsys.readouterr().err


def test_the_summary_names_each_topics_nearest_entry(run):
    Path("topics.csv").write_text("from an earlier run")
    assert run("log.csv -o out.csv --against faq.csv --summary topics.csv") == 0
    header, *rows = read("topics.csv")
    found = [(row[header.index("size")], row[header.index("nearest_entry")]) for row in rows]
    assert found == [("2", "退货怎么申请"), ("1", "什么时候开门")]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("log.csv -o log.csv", "also the input"),
        ("log.csv -o out.csv --against faq.csv --summary faq.csv", "also the input"),
        ("log.csv -o out.csv --summary ./out.csv", "different names"),
        ("log.csv -o out.csv --topics 0", "from 1 to 2,000"),
        ("log.csv -o out.csv --topics 4", "1 to 3 topics"),
    ],
)
def test_mistakes_are_named_and_write_nothing(run, capsys, tmp_path, line, said):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(line) == 1
    assert said in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
