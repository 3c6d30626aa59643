import numpy as np
import pytest

from thnet.analysis import results as results_module
from thnet.cli import main
from thnet.messages import THNetError
from thnet.tables.columns import find_pair_columns
from thnet.tables.reader import open_table
from thnet.tables.writer import write_table
from thnet.workspace.jobs import batch
from thnet.workspace.jobs.batch_download import Selection, export, submit_export
from thnet.workspace.jobs.batch_results import load_results
from thnet.workspace.jobs.difference_files import take_with_differences
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.model_setup import ModelSetup

ROWS = [[f"怎么取消第{index}个订单", "订单在哪里取消" if index != 4 else "", index % 2] for index in range(9)]


def submit(folder, models, rows=ROWS):
    write_table(folder / "pairs.csv", ["q1", "q2", "label"], rows)
    table = open_table(folder / "pairs.csv")
    columns, size = find_pair_columns(table), table.path.stat().st_size
    request = batch.BatchRequest(table=table.options, columns=columns, rows=len(rows), size=size)
    job = batch.submit_batch(table.path, request, [ModelSetup(str(model), "banking") for model in models])
    assert job.wait(120).state == "done"
    return job


@pytest.fixture
def job(tmp_path, tiny_paper):
    return submit(tmp_path, [tiny_paper])


def test_the_download_is_what_the_command_writes(job, tmp_path, tiny_paper):
    rule = load_results(job.folder / batch.RESULTS).runs[0].rule.adjusted(threshold=0.3, review=0.2)
    assert submit_export(job, job.folder / "page.csv", Selection([rule], np.ones(9, bool))).wait(60).state == "done"
    options = ["--model", str(tiny_paper), "--threshold", "0.3", "--review", "0.2"]
    main(["score", str(tmp_path / "pairs.csv"), "-o", str(tmp_path / "command.csv"), *options])
    assert (job.folder / "page.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()


def test_chosen_rows_download_with_both_models_verdicts(tmp_path, tiny_paper, tiny_base):
    job = submit(tmp_path, [tiny_paper, tiny_base])
    runs = load_results(job.folder / batch.RESULTS).runs
    selection = Selection([run.rule for run in runs], np.isin(range(9), [4, 7]), measured=np.arange(9) > 5)
    export(job, tmp_path / "out.xlsx", selection)
    table = open_table(tmp_path / "out.xlsx")
    empty, scored = (dict(zip(table.columns, row.cells, strict=False)) for row in table.rows())
    assert empty["note"] and not empty["compared_prediction"]
    assert (empty["measured"], scored["measured"]) == ("no", "yes")
    expected = [round(run.scores.probabilities[7, 1], 4) for run in runs]
    assert [scored["q1"], scored["probability"], scored["compared_probability"]] == [ROWS[7][0], *expected]


def test_a_resumed_job_scores_only_what_is_missing(job, monkeypatch):
    expected, score_rows, seen = load_results(job.folder / batch.RESULTS).runs[0].scores, batch.score_rows, []

    def dies_once(matcher, rows, columns):
        seen.append(rows[0].number)
        if len(seen) == 3:
            raise MemoryError
        return score_rows(matcher, rows, columns)

    monkeypatch.setattr(results_module, "CHUNK_ROWS", 3)
    monkeypatch.setattr(batch, "score_rows", dies_once)
    with pytest.raises(MemoryError):
        batch.score_upload(job, Progress(job))
    part = next((job.folder / "parts").iterdir())
    part.write_bytes(part.read_bytes()[:100])
    batch.score_upload(job, Progress(job))
    found = load_results(job.folder / batch.RESULTS).runs[0].scores
    assert len(seen) == 5 and found.notes == expected.notes  # The chunk that died, and the one that was cut short.
    np.testing.assert_allclose(found.probabilities, expected.probabilities, atol=1e-4)
    positions = np.array([8, 0, 4, 5])  # From three chunks, one of them kept from the first try.
    fresh = job.setup.load().score([ROWS[position][:2] for position in positions])
    assert found.differences is None  # They stay on disk.
    assert take_with_differences(found, positions, job.folder, 0).differences == [each.differences for each in fresh]


def test_bad_labels_cost_only_the_evaluation(tmp_path, tiny_paper):
    job = submit(tmp_path, [tiny_paper], [*ROWS, ["甲", "乙", "大概"]])
    results = load_results(job.folder / batch.RESULTS)
    assert "Row 11" in str(job.status().result["label_error"])
    assert (results.labels, len(results.numbers)) == (None, 10)


def test_files_that_are_cut_short_are_never_read_as_shorter_tables(job):
    for name in (batch.RESULTS, batch.INPUT):
        (job.folder / name).write_bytes((job.folder / name).read_bytes()[:200])
    with pytest.raises(THNetError, match="results are damaged"):
        load_results(job.folder / batch.RESULTS)
    job.start()
    assert "pairs.csv is damaged" in str(job.wait(60).error)
