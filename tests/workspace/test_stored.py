"""What release 1.0.0 left in a data folder still opens. Never write stored/ again; add a folder for a new format."""

import shutil
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from thnet.paths import BUNDLE
from thnet.workspace.jobs import store

HERE = Path(__file__).parent
VISITOR = "0123456789abcdef" * 2
CHANGED = "The model has changed since this job ran"


@pytest.fixture
def open_page(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_DATA", str(tmp_path))
    # Without the files' dates, by which the jobs would have expired.
    shutil.copytree(HERE / "stored" / "format-1", tmp_path, copy_function=shutil.copy, dirs_exist_ok=True)
    shutil.copytree(HERE.parent / "inference" / "stored" / "format-1-paper", tmp_path / "models" / "old")

    def open_page(script, kind=None):
        page = AppTest.from_file(BUNDLE / "app.py", default_timeout=120).switch_page(f"pages/{script}.py")
        page.session_state["visitor"] = VISITOR
        if kind:
            (job,) = store.list_jobs(VISITOR, kind)
            page.query_params["job"] = job.id
        page.run()
        assert not page.exception and not [error.value for error in page.error]
        return page

    return open_page


@pytest.mark.parametrize(
    ("script", "kind", "text"),
    [
        ("1_Batch", "batch", "Rows listed: 80 of 80"),
        ("2_Match", "match", "2 of 3 questions have a match"),
        ("2_Match", "dedupe", "Sentences: 3 · groups: 2"),
        ("3_Ablations", "study", "Without HowNet"),
        ("4_Train", "fine-tuning", "Now right"),
        ("5_Lexicon", None, "Your own words in use: 1"),
    ],
)
def test_it_opens_with_its_results(open_page, script, kind, text):
    page = open_page(script, kind)
    assert any(text in element.value for element in [*page.markdown, *page.caption, *page.info])
    assert not any(CHANGED in warning.value for warning in page.warning)


@pytest.mark.parametrize(("shift", "warnings"), [(0, 0), (0.1, 1)])
def test_an_explanation_says_when_the_model_no_longer_gives_the_stored_probability(shift, warnings):
    def script(shift):
        from thnet import Matcher
        from thnet.ui.explore.evidence import show_explanation

        matcher, pair = Matcher.load("paper"), ("怎么退货", "几点开门")
        show_explanation(matcher, *pair, listed=matcher.score([pair])[0].probability + shift, key="pair")

    page = AppTest.from_function(script, args=(shift,), default_timeout=120).run()
    assert not page.exception and sum(CHANGED in warning.value for warning in page.warning) == warnings
