import csv

import pytest

from thnet.cli import main
from thnet.tables.writer import write_table


@pytest.fixture
def files(tmp_path, sample_examples):
    for name, examples in (("train", sample_examples[::8]), ("test", sample_examples[1::24])):
        write_table(
            tmp_path / f"{name}.xlsx",
            ["标签", "原话", "备注", "改写"],
            [(e.label, e.second, "备注", e.first) for e in examples],
        )
    return [str(tmp_path / "train.xlsx"), "--test", str(tmp_path / "test.xlsx")]


def figures(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        return [{key: row[key] for key in row if key != "seconds"} for row in csv.DictReader(file)]


def test_a_study_writes_a_row_a_run_and_settings_that_repeat_it(files, tiny_base, tmp_path, capsys):
    model, columns = ["--model", str(tiny_base)], ["--first", "改写", "--second", "原话", "--label", "标签"]
    options = ["--study", "matrix", "--budget", "quick", "--seeds", "2", "--task", "banking"]
    assert main(["ablate", *files, *model, *columns, *options, "-o", str(tmp_path / "one")]) == 0
    said, rows = capsys.readouterr(), figures(tmp_path / "one")
    assert [(row["variant"], row["seed"]) for row in rows] == [(v, s) for s in "01" for v in ("graded", "binary")]
    assert all(0 <= float(row["accuracy"]) <= 1 and row["test_pairs"] == "25" for row in rows)
    assert "“Graded M”" in said.out and "95% interval" in said.out and "frozen encoder" in said.err

    settings = tmp_path / "one" / "settings.json"
    assert str(tiny_base.parent) not in settings.read_text(encoding="utf-8")
    again = [*model, "--settings", str(settings), "-o", str(tmp_path / "two")]
    assert main(["ablate", files[0], *again]) == 1 and "Add --test" in capsys.readouterr().err
    assert main(["ablate", *files, *again]) == 0 and figures(tmp_path / "two") == rows


@pytest.mark.parametrize(
    ("option", "problem"),
    [
        (["--task", "poetry"], "has no task “poetry”"),
        (["--settings", "results.csv"], "does not hold a study's settings"),
        ([], "Start the study in a new folder"),
    ],
)
def test_a_refused_study_leaves_the_folder_alone(files, tiny_base, tmp_path, monkeypatch, capsys, option, problem):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results.csv").write_text("mine")
    columns = ["--first", "改写", "--second", "原话", "--label", "标签"]
    assert main(["ablate", *files, "--model", str(tiny_base), *columns, *option, "-o", "."]) == 1
    assert problem in capsys.readouterr().err and (tmp_path / "results.csv").read_text() == "mine"
