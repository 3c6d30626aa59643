import shutil
import time
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from thnet.inference.checkpoint import Checkpoint
from thnet.paths import BUNDLE
from thnet.tables.writer import write_table
from thnet.workspace.jobs import store
from thnet.workspace.jobs.training import MODEL, TuningParameters, tuning_result
from thnet.workspace.model_setup import ModelSetup
from thnet.workspace.saved_models import delete_model, save_model

OLD_STUDY = Path(__file__).parent / "stored" / "format-1" / "jobs" / "dfb9469773556617419024dcb43a7219"


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_DATA", str(tmp_path / "data"))


def test_a_fine_tuning_starts_from_its_own_model_though_another_takes_the_name(
    tiny_paper, tiny_base, sample_examples, tmp_path
):
    write_table(tmp_path / "pairs.csv", ["sentence1", "sentence2", "label"], [e[:3] for e in sample_examples[::10]])
    save_model(tiny_paper, "mine")
    parameters = TuningParameters(reading={"train": {}}, epochs=1)
    job = store.submit(
        "fine-tuning", parameters, setups=[ModelSetup("mine", "banking")], files={"train": tmp_path / "pairs.csv"}
    )
    delete_model("mine")
    save_model(tiny_base, "mine")
    while job.status().active:
        time.sleep(0.1)
    assert job.status().error is None and tuning_result(job).tested > 0
    assert Checkpoint.open(job.folder / MODEL).config.head == "paper"


def test_an_unfinished_study_of_format_1_shows_its_runs_and_offers_no_resume():
    folder = shutil.copytree(OLD_STUDY, store.jobs_folder() / OLD_STUDY.name, copy_function=shutil.copy)
    (folder / "study" / "runs" / "without-0.json").unlink()
    (folder / "job.status.json").write_text('{"format": 1, "state": "cancelled"}')
    page = AppTest.from_file(BUNDLE / "app.py", default_timeout=120).switch_page("pages/3_Ablations.py")
    page.query_params["job"] = OLD_STUDY.name
    page.run()
    assert not page.exception and not page.error
    assert any("cannot go on" in warning.value for warning in page.warning)
    assert any("1 of 2 runs" in info.value for info in page.info)
    assert "Resume" not in [button.label for button in page.button]
