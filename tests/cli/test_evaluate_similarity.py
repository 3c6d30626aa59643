import json
from dataclasses import replace

import pytest
from scipy.stats import spearmanr

from thnet import Matcher
from thnet.cli import main
from thnet.inference.checkpoint import WEIGHTS, write_checkpoint
from thnet.tables.writer import write_table


@pytest.fixture(scope="module")
def graded(tiny_paper, tmp_path_factory):
    folder, matcher = tmp_path_factory.mktemp("graded") / "model", Matcher.load(tiny_paper)
    matcher.inputs.config = replace(matcher.inputs.config, tasks=(replace(matcher.task, graded=True),))
    write_checkpoint(folder, matcher.inputs, weights=matcher.checkpoint.read(WEIGHTS), history={}, card="")
    return folder


def test_graded_labels_give_spearman_and_a_scatter_plot(graded, tmp_path, capsys):
    pairs = [(f"我想买{a}", f"哪里卖{b}") for a in ("苹果", "车票", "手机") for b in ("香蕉", "机票", "电脑")]
    grades = [k % 4 + 0.5 for k in range(len(pairs))]
    rows = [[*pair, grade] for pair, grade in zip(pairs, grades, strict=True)]
    write_table(tmp_path / "in.csv", ["句子1", "句子2", "相似度"], [*rows, ["好", "坏", ""], ["", "坏", 1]])
    options = ["--model", str(graded), "--json", "--report", str(tmp_path / "out.html")]
    assert main(["evaluate", str(tmp_path / "in.csv"), *options]) == 0
    found = json.loads(capsys.readouterr().out)
    similarities = [score.probability for score in Matcher.load(graded).score(pairs)]
    assert found["spearman"] == pytest.approx(spearmanr(grades, similarities).statistic)
    assert (found["label_column"], found["rows"], found["left_out"]) == ("相似度", 9, 2)
    report = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<svg" in report and f"{found['spearman']:.3f}" in report and "苹果" not in report


def test_a_grade_that_is_no_number_is_named(graded, tmp_path, capsys):
    write_table(tmp_path / "in.csv", ["句子1", "句子2", "score"], [["你好", "您好", 4], ["你好", "再见", "很低"]])
    assert main(["evaluate", str(tmp_path / "in.csv"), "--model", str(graded)]) == 1
    assert "Row 3 of in.csv has the grade “很低”" in capsys.readouterr().err
