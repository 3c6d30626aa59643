"""A job keeps the model and the lexicon that it started from, whatever becomes of their names."""

import shutil
from pathlib import Path

import pytest

from thnet.inference.checkpoint import Checkpoint
from thnet.messages import THNetError
from thnet.workspace.jobs import store
from thnet.workspace.jobs.job import Job
from thnet.workspace.model_setup import ModelSetup
from thnet.workspace.saved_models import delete_model, save_model
from thnet.workspace.visitors import VisitorStore

TESTS = Path(__file__).parents[1]
FIRST, SECOND = (TESTS / "inference" / "stored" / name for name in ("format-1-paper", "format-1-pretrained"))
VISITOR = "0123456789abcdef" * 2


@pytest.fixture(autouse=True)
def queued_for_ever(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_DATA", str(tmp_path))
    monkeypatch.setattr(Job, "start", lambda job: None)


@pytest.fixture
def old_jobs(tmp_path):
    """One of each kind, in format 1, all started from a saved model called `old`."""
    stored = TESTS / "workspace" / "stored" / "format-1"
    shutil.copytree(stored, tmp_path, copy_function=shutil.copy, dirs_exist_ok=True)
    jobs = store.list_jobs(VISITOR)
    assert {job.kind for job in jobs} == {"batch", "match", "dedupe", "study", "fine-tuning"}
    return jobs


def is_model(setup, folder):
    return Checkpoint.open(setup.model_folder()).checksums == Checkpoint.open(folder).checksums


def test_a_job_outlives_its_model_and_ignores_a_new_one_of_that_name():
    save_model(FIRST, "mine")
    job = store.submit("fine-tuning", {}, setups=[ModelSetup("mine"), ModelSetup("paper", "banking")])
    delete_model("mine")
    assert is_model(job.setup, FIRST)
    save_model(SECOND, "mine")
    assert is_model(job.setup, FIRST) and job.setup.load().name == "mine"
    assert job.setups[1] == ModelSetup("paper", "banking")


def test_old_jobs_get_their_copy_when_the_model_is_deleted(old_jobs, tmp_path):
    shutil.copytree(FIRST, tmp_path / "models" / "old")
    delete_model("old")
    save_model(SECOND, "old")
    assert all(is_model(job.setup, FIRST) for job in old_jobs)
    assert all(job.setup.words == {"闪电借": [["借入", "货币"]]} for job in old_jobs if job.kind != "study")


def test_old_jobs_whose_model_is_gone_never_take_a_new_one(old_jobs):
    save_model(SECOND, "old")
    for job in old_jobs:
        with pytest.raises(THNetError, match="“old” has been deleted"):
            job.setup.load()


def test_a_job_keeps_its_lexicon_and_names_no_path(tmp_path):
    visitor, table = VisitorStore(VISITOR), tmp_path / "upload"
    table.write_text("word,sememes\n闪电借,借入\n", encoding="utf-8")
    name = visitor.add_lexicon(table, "金融.csv")
    job = store.submit("batch", {}, setups=[ModelSetup(str(FIRST), lexicon=str(visitor.lexicon_path(name)))])
    table.write_text("word,sememes\n闪电借,食品\n", encoding="utf-8")
    visitor.add_lexicon(table, "金融.csv")
    assert job.setup.load().lexicon.look_up("闪电借").sememes == {"借入"}
    assert job.setup.line() == "format-1-paper · Lexicon: 金融.csv"
    assert str(tmp_path) not in job.spec_file.read_text(encoding="utf-8")


def test_a_job_for_a_model_that_is_gone_is_refused_whole():
    with pytest.raises(THNetError, match="has been deleted"):
        store.submit("batch", {}, setups=[ModelSetup("gone")], files={"input": b"cells"})
    assert not list(store.jobs_folder().iterdir())
