import json
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

import thnet
from thnet.cli import main
from thnet.inference.matcher import Matcher
from thnet.tables.labels import THREE_WAY
from thnet.tables.pairs import read_pairs
from thnet.tables.writer import write_table

SAMPLE = Path(thnet.__file__).parent / "samples" / "pairs.csv"
PAIRS = read_pairs(SAMPLE).pairs


@pytest.fixture
def evaluate(capsys):
    def evaluate(*words):
        capsys.readouterr()
        assert main(["evaluate", *map(str, words)]) == 0
        return capsys.readouterr().out

    return evaluate


@pytest.fixture
def three_way(tmp_path):
    rows = [[first, second, THREE_WAY[index % 3]] for index, (first, second, _) in enumerate(PAIRS[:30])]
    write_table(tmp_path / "three.csv", ["premise", "hypothesis", "label"], [*rows, ["甲", "乙", "-"]])
    return tmp_path / "three.csv"


def test_figures_are_those_of_the_matchers_scores(evaluate, tiny_paper):
    found = json.loads(evaluate(SAMPLE, "--model", tiny_paper, "--json", "--by", "topic"))
    scores, truth = Matcher.load(tiny_paper).score([pair[:2] for pair in PAIRS]), [pair.label for pair in PAIRS]
    same = [score.prediction == "same" for score in scores]
    expected = accuracy_score(truth, same), f1_score(truth, same), roc_auc_score(truth, [s.probability for s in scores])
    assert (found["accuracy"], found["f1"], found["auc"]) == pytest.approx(expected)
    assert (found["label_column"], found["lexicon"]) == ("label", "own")
    assert list(found["slices"]) == ["length", "coverage", "negation", "numbers", "kind", "column topic"]
    assert (
        {sum(part["rows"] for part in parts) for parts in found["slices"].values()} == {found["rows"]} == {len(PAIRS)}
    )


def test_two_models_are_tuned_and_compared_in_plain_text(evaluate, tiny_paper, tiny_base):
    text = evaluate(SAMPLE, "--model", tiny_base, "--compare", tiny_paper, "--best-f1", "--review", "0.1")
    for words in ("other rows", "tiny-base · general", "tiny-paper · banking", "Character overlap", "For review"):
        assert words in text
    assert text.count("at threshold") == 2 and "the labels in “label”" in text


def test_three_way_labels_find_their_task(evaluate, three_way, tiny_base):
    found = json.loads(evaluate(three_way, "--model", tiny_base, "--json"))
    assert (found["task"], found["threshold"], found["skipped"]) == ("entailment", None, {"no label": 1})
    assert [sum(row) for row in found["confusion"]] == [10, 10, 10]


def test_labels_that_the_task_cannot_give_are_refused(three_way, tiny_paper, capsys):
    assert main(["evaluate", str(three_way), "--model", str(tiny_paper)]) == 1
    assert "entailment/neutral/contradiction are needed" in capsys.readouterr().err


def test_the_report_shows_users_text_as_text(evaluate, tmp_path, tiny_paper):
    rows = [[*pair, "<img src=x>"] for pair in PAIRS[:40]]
    write_table(tmp_path / "a&b.csv", ["q1", "q2", "label", "<b>渠道"], rows)
    evaluate(tmp_path / "a&b.csv", "--model", tiny_paper, "--by", "4", "--report", tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(
        text in html for text in ("a&amp;b.csv", "&lt;b&gt;渠道", "&lt;img src=x&gt;", "Confusion matrix", "<svg")
    )
    assert not any(text in html for text in ("<img", "<b>", "<script", PAIRS[0].first))


def test_the_report_holds_no_sentence_and_needs_no_streamlit(tmp_path, tiny_paper):
    rows = [[f"怎么退{index % 4}", second, label, first] for index, (first, second, label) in enumerate(PAIRS[:40])]
    write_table(tmp_path / "pairs.csv", ["q1", "q2", "人工判定", "留言"], rows)
    write_table(tmp_path / "金融.csv", ["word", "sememes"], [["退款", "货币"]])
    words = ["evaluate", "pairs.csv", "--model", str(tiny_paper), "--lexicon", "金融.csv", "--report", "report.html"]
    words += ["--first", "1", "--second", "2", "--label", "3", "--by", "留言", "--by", "q1"]
    code = f"import sys, thnet.cli; sys.exit(thnet.cli.main({words!r}) or 'streamlit' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert [text for row in rows for text in (row[0], row[1], row[3]) if text in html] == []
    assert "Lexicon: 金融.csv" in html and "“人工判定”" in html
