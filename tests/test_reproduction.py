import json
from dataclasses import asdict

from benchmarks import reproduce_tables
from benchmarks.reproduce import SETS, Budget, Run, perform, plan
from thnet.records import from_json
from thnet.tables.writer import write_table
from thnet.ui.model.reproduction import RESULTS

PAGE = reproduce_tables.ROOT / "docs" / "reproduction.md"


def test_the_plan_starts_with_hownet_and_repeats_no_run():
    runs = plan(Budget(), 1)
    assert len(set(runs)) == len(runs) == 29 and plan(Budget(), 3)[:29] == runs
    assert {(run.variant, run.seed) for run in runs[:6]} == {(v, s) for v in ("thnet", "without") for s in range(3)}


def test_tables_share_runs_and_mark_those_not_made(tmp_path, sample_examples):
    for name in SETS:
        for start, split in enumerate(("train", "dev", "test")):
            rows = [example[:3] for example in sample_examples[start::6]]
            write_table(tmp_path / name / f"{split}.tsv", ["sentence1", "sentence2", "label"], rows)
    budget, folder = Budget(pairs=32, epochs=1, layers=2), tmp_path / "runs"
    made = {v: perform(Run("bq", v, 0), tmp_path, budget, folder) for v in ("thnet", "without", "tfidf")}
    (folder / "budget.json").write_text(json.dumps(asdict(budget)))
    tables = reproduce_tables.build(tmp_path, folder)["tables"]
    for name in ("hownet", "bq", "segmenter", "layers"):
        assert tables[name][0]["line"]["accuracies"] == [made["thnet"].accuracy]
    assert tables["segmenter"][1]["line"]["accuracies"] == [made["without"].accuracy]
    assert [str(row["name"]) for row in tables["bq"] if row["line"]][1:] == ["TF-IDF and logistic regression"]
    assert not any(row["line"] for row in tables["segmenter"][2:] + tables["pawsx"])


def test_the_docs_hold_the_figures_that_the_model_page_shows(tmp_path):
    copy = tmp_path / "page.md"
    copy.write_bytes(PAGE.read_bytes())
    reproduce_tables.update_docs(copy, from_json(RESULTS.read_text(encoding="utf-8")))
    assert copy.read_text(encoding="utf-8") == PAGE.read_text(encoding="utf-8")
