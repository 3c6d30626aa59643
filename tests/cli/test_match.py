"""`thnet match`, `thnet evaluate --against` and `thnet dedupe`."""

import csv
import json

import pytest

from thnet.cli import main
from thnet.tables.reader import open_table


@pytest.fixture
def run(tmp_path, tiny_base, monkeypatch):
    monkeypatch.chdir(tmp_path)
    faq = "question,answer,id\n怎么退货,=1+1,007\n,没有问题,008\n几点开门,九点,009\n怎么开发票,在订单页,010\n"
    (tmp_path / "faq.csv").write_text(faq, encoding="gb18030")
    questions = "id,question\n001,幾點開門\n002,\n003,我想退货\n004,几点开门\n"
    (tmp_path / "questions.csv").write_text(questions, encoding="utf-8")
    return lambda line: main([*line.split(), "--model", str(tiny_base)])


def read(name):
    with open(name, encoding="utf-8-sig", newline="") as stream:  # noqa: PTH123
        return list(csv.DictReader(stream))


def test_match_writes_k_rows_for_each_question_with_the_faqs_columns(run, capsys):
    assert run("match questions.csv --against faq.csv --top 2 --threshold 1 -o out.csv") == 0
    rows = read("out.csv")
    assert list(rows[0]) == [
        "id",
        "question",
        "rank",
        "match",
        "probability",
        "verdict",
        "phrasing",
        "answer",
        "faq_id",
        "note",
    ]
    assert [(row["id"], row["rank"]) for row in rows] == [(f"00{k}", rank) for k in "1234" for rank in "12"]
    assert list(rows[0].values())[3:] == ["几点开门", "1.0", "match", "几点开门", "九点", "009", ""]
    assert [row["verdict"] for row in rows[1:6]] == ["no match", "", "", "no match", "no match"]
    assert rows[2]["note"] == "A sentence is empty."
    said = capsys.readouterr().err
    assert "2 of 4 questions" in said
    assert "The first is row 3" in said


def test_a_small_faq_gives_all_its_entries_and_no_formula(run):
    assert run("match questions.csv --against faq.csv --top 9 -o out.csv") == 0
    assert sorted(row["answer"] for row in read("out.csv") if row["id"] == "003") == ["'=1+1", "九点", "在订单页"]


def test_dedupe_keeps_every_row_in_order(run):
    assert run("dedupe questions.csv --threshold 1 -o out.csv") == 0
    rows = [(row["id"], row["group"], row["group_size"], row["representative"]) for row in read("out.csv")]
    assert rows[::3] == [("001", "1", "2", "幾點開門"), ("004", "1", "2", "幾點開門")]
    assert rows[1:3] == [("002", "2", "1", ""), ("003", "3", "1", "我想退货")]


def test_unique_keeps_the_representatives(run):
    assert run("dedupe questions.csv --threshold 1 --unique -o out.csv") == 0
    assert [row["id"] for row in read("out.csv")] == ["001", "002", "003"]


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "jsonl"])
def test_typed_formats_hold_probabilities_as_numbers(run, suffix):
    for command in ("match questions.csv --against faq.csv", "dedupe questions.csv"):
        assert run(f"{command} -o out.{suffix}") == 0
        table = open_table(f"out.{suffix}")
        assert table.sample[0].cells[table.columns.index("probability")] >= 0


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("match questions.csv --against faq.csv -o faq.csv", "also the input"),
        ("match questions.csv --against faq.csv -o out.csv --top 0", "1 to 100"),
        ("match questions.csv --against faq.csv -o out.csv --faq-column title", "faq.csv has no column title"),
        ("dedupe questions.csv -o out.csv --task entailment", "Choose a task"),
    ],
)
def test_mistakes_are_named_and_write_nothing(run, capsys, tmp_path, line, said):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(line) == 1
    assert said in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


INTENTS = "问题,意图\n怎么退货,退货\n几点开门,门店\n想退掉,退货\n营业时间,门店\n我要发票,发票\n退货流程,退货\n"


def test_each_intent_comes_once_with_its_first_and_its_closest_question(run, tmp_path):
    (tmp_path / "intents.csv").write_text(INTENTS, encoding="utf-8")
    (tmp_path / "asked.txt").write_text("退货流程？\n", encoding="utf-8")
    assert run("match asked.txt --against intents.csv -o out.csv") == 0
    rows = read("out.csv")
    assert (rows[0]["match"], rows[0]["phrasing"], rows[0]["意图"]) == ("怎么退货", "退货流程", "退货")
    assert sorted(row["意图"] for row in rows) == ["发票", "退货", "门店"]


def test_an_unclear_faq_names_the_options_that_settle_it(run, tmp_path, capsys):
    (tmp_path / "unclear.csv").write_text(INTENTS.replace("意图", "分类"), encoding="utf-8")
    assert run("match questions.csv --against unclear.csv -o out.csv") == 1
    assert "--faq-entry none" in capsys.readouterr().err
    for answer, entries in (("分类", 3), ("none", 6)):
        assert run(f"match questions.csv --against unclear.csv -o out.csv --faq-entry {answer}") == 0
        assert f"{entries} entries with 6 phrasings" in capsys.readouterr().err


def test_evaluate_measures_an_faq_on_questions_or_on_itself(run, tmp_path, capsys):
    (tmp_path / "intents.csv").write_text(INTENTS, encoding="utf-8")
    (tmp_path / "right.csv").write_text("问题,意图\n想退掉,退货\n营业时间,发票\n下雨吗,\n", encoding="utf-8")
    assert run("evaluate right.csv --against intents.csv --json") == 0
    summary = json.loads(capsys.readouterr().out)
    assert [summary[key] for key in ("questions", "outside", "top1", "top3", "label")] == [3, 1, 0.5, 1, "意图"]
    assert ["我要发票"] in [finding["examples"] for finding in summary["findings"] if finding["kind"] == "few"]
    assert run("evaluate --against intents.csv") == 0
    assert "The FAQ's own phrasings" in capsys.readouterr().out
    assert run("evaluate right.csv --against intents.csv --best-f1") == 1


def test_unique_drops_no_row_whose_facts_differ(run, tmp_path):
    rows = ["我6月8日订的票还没出", "我8月6日订的票还没出", "一次喝50毫升", "一次喝50升", "一次喝50ml"]
    (tmp_path / "facts.txt").write_text("\n".join(rows), encoding="utf-8")
    assert main(["dedupe", "facts.txt", "--unique", "-o", "out.csv"]) == 0
    kept = {row["sentence"] for row in read("out.csv")}
    assert len(kept) == 4
    assert kept >= {rows[0], rows[1], rows[3]}
