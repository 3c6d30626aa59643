"""Every tab and threshold of a finished job, on tables that leave little to measure."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import thnet
from thnet.cli import main
from thnet.inference.catalogue import user_model_folder
from thnet.inference.checkpoint import CONFIG
from thnet.paths import BUNDLE
from thnet.tables.columns import find_pair_columns
from thnet.tables.labels import THREE_WAY
from thnet.tables.pairs import read_pairs
from thnet.tables.reader import open_table
from thnet.tables.writer import write_table
from thnet.workspace.jobs import batch
from thnet.workspace.jobs.store import list_jobs
from thnet.workspace.model_setup import ModelSetup
from thnet.workspace.visitors import Choices, VisitorStore

PAIRS = read_pairs(Path(thnet.__file__).parent / "samples" / "pairs.csv").pairs[:120]
LABELLED_TABS = ["Rows", "Quality", "Slices", "Labels to check", "Compare models"]


@pytest.fixture
def open_page(tmp_path, monkeypatch, tiny_base):
    monkeypatch.setenv("THNET_DATA", str(tmp_path))
    shutil.copytree(tiny_base, user_model_folder("tiny"))

    def open_page(rows, *tasks):
        write_table(tmp_path / "pairs.csv", ["q1", "q2", "label"], rows)
        table = open_table(tmp_path / "pairs.csv")
        columns, size = find_pair_columns(table), table.path.stat().st_size
        request = batch.BatchRequest(table=table.options, columns=columns, rows=len(rows), size=size)
        job = batch.submit_batch(table.path, request, [ModelSetup("tiny", task) for task in tasks])
        assert job.wait(120).state == "done"
        page = AppTest.from_file(BUNDLE / "app.py", default_timeout=120).switch_page("pages/1_Batch.py")
        page.query_params["job"] = job.id
        page.session_state["choices"] = Choices(model="tiny")
        return page.run(), job

    return open_page


@pytest.mark.parametrize(
    ("rows", "tasks", "tabs"),
    [
        (PAIRS, ["general", "banking"], LABELLED_TABS),
        ([(*pair[:2], THREE_WAY[index % 3]) for index, pair in enumerate(PAIRS)], ["entailment"], LABELLED_TABS),
        (PAIRS[:1], ["general"], LABELLED_TABS),
        ([("怎么退款", "", "")], ["general"], ["Rows", "Compare models"]),
    ],
    ids=["two models", "three-way", "one row", "nothing to score"],
)
def test_every_tab_draws(open_page, rows, tasks, tabs):
    page, job = open_page(rows, *tasks)
    assert [tab.label for tab in page.tabs] == tabs
    page.slider(key=f"review_{job.id}_en").set_value(0.1)
    for tab in tabs:
        page.session_state[f"tabs_{job.id}_en"] = tab
        page.run()
        assert not page.exception and not page.error
        assert len(page.tabs[tabs.index(tab)].children) > 0


def test_thresholds_change_the_verdicts_and_say_where_figures_come_from(open_page):
    page, job = open_page(PAIRS, "general")
    page.button_group(key=f"threshold_way_{job.id}_en").set_value("hand").run()
    page.slider(key=f"threshold_{job.id}_en").set_value(0.0).run()
    assert {metric.label: metric.value for metric in page.metric}["Same"] == "120"
    page.button_group(key=f"threshold_way_{job.id}_en").set_value("f1").run()
    assert any("The threshold was tuned on" in caption.value for caption in page.caption)


def test_a_goal_that_cannot_be_met_keeps_the_models_threshold(open_page):
    page, job = open_page(PAIRS[:6], "general")
    page.button_group(key=f"threshold_way_{job.id}_en").set_value("precision").run()
    assert "Label more rows" in page.error[0].value and len(page.tabs) == len(LABELLED_TABS)


def listed(page, title):
    table = page.dataframe[0]
    looks = json.loads(table.proto.columns)
    return table.value[next(name for name, look in looks.items() if look.get("label") == title)].tolist()


def test_reasons_follow_the_threshold_and_the_language_and_filter_by_kind(open_page):
    page, job = open_page([("3月5日发货", "5月3日发货", 0), ("我要退款", "我不要退款", 0)], "general")
    page.selectbox(key=f"kind_{job.id}_en").set_value("date").run()
    page.button_group(key=f"threshold_way_{job.id}_en").set_value("hand").run()
    page.slider(key=f"threshold_{job.id}_en").set_value(0.0).run()
    assert listed(page, "Reason") == ["Same: in spite of 3月5日 against 5月3日"]
    page.slider(key=f"threshold_{job.id}_en").set_value(1.0).run()
    assert listed(page, "Reason") == ["Different: 3月5日 against 5月3日"]
    page.button_group(key="choice_language").set_value("zh").run()
    (line,) = listed(page, "原因")
    assert line.startswith("不同") and "3月5日" in line and not re.search("[a-z]", line)


def test_the_sidebars_lexicon_reaches_the_job_and_its_results(open_page, tmp_path):
    page, _ = open_page(PAIRS[:2], "general")
    write_table(tmp_path / "words.csv", ["word", "sememes"], [["退款", "货币"]])
    visitor = page.session_state["visitor"]
    VisitorStore(visitor).add_lexicon(tmp_path / "words.csv", "金融.csv")
    page.button(key="job_back").click().run()
    page.selectbox(key="choice_lexicon").set_value("金融.csv").run()
    page.button(key="batch_start").click().run()
    (job,) = list_jobs(visitor)
    assert job.wait(120).state == "done"
    assert any("tiny · General · Lexicon: 金融.csv" in caption.value for caption in page.run().caption)


def test_a_graded_task_shows_and_writes_a_similarity_and_no_verdict(open_page, tmp_path):
    config_file = user_model_folder("tiny") / CONFIG
    config = json.loads(config_file.read_bytes())
    config["network"]["tasks"][0]["graded"] = True
    config["checksums"]["network"] = hashlib.sha256(json.dumps(config["network"], sort_keys=True).encode()).hexdigest()
    config_file.write_text(json.dumps(config))
    page, _ = open_page([("3月5日发货", "5月3日发货", 3.5), ("我要退款", "我不要退款", 1)], "general")
    assert not page.exception and not page.error and not page.warning
    assert [metric.label for metric in page.metric] == ["Rows"] and len(page.slider) == 1

    words = ["score", str(tmp_path / "pairs.csv"), "-o", str(tmp_path / "out.csv"), "--model", "tiny"]
    assert (main([*words, "--threshold", "0.5"]), main(words)) == (1, 0)
    table = open_table(tmp_path / "out.csv")
    rows = [row.cells for row in table.rows()]
    assert table.columns[3:] == ["similarity", "note", "reason"] and not rows[0][5].startswith(("Same", "Different"))
    assert listed(page, "Similarity") == pytest.approx(sorted((float(row[3]) for row in rows), reverse=True), abs=1e-4)
