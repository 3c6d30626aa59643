"""Explore and the frame, without a browser."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.testing.v1 import AppTest

from thnet import Matcher
from thnet.paths import BUNDLE, data_folder
from thnet.ui.explore.gallery import GALLERY
from thnet.ui.models import shared_matcher


@pytest.fixture
def app():
    return AppTest.from_file(str(BUNDLE / "app.py"), default_timeout=120).run()


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("model", ["base", "paper"])
def test_the_opening_pair_gains_attention_from_hownet(model):
    found = shared_matcher(model).explain(*GALLERY[0].pair)
    i, j = found.words1.index("中国"), found.words2.index("华夏")
    assert {"国家", "地方"} <= set(found.shared_sememes[i][j])
    assert found.attention_after[i, j] > found.attention_before[i, j]


def test_every_example_opens_on_its_words_under_every_task(app):
    tasks = list(shared_matcher().tasks)
    for number, example in enumerate(GALLERY):
        app.selectbox(key="choice_task").set_value(tasks[number % len(tasks)])
        app.button(key=f"example_{number}").click().run()
        assert not app.error
        assert (app.text_input(key="first").value, app.text_input(key="second").value) == example.pair
        assert example.focus is None or " ↔ ".join(example.focus) in html(app)


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), (" \u200b", "empty"), ("长" * 5000, "5000 characters")])
def test_a_sentence_that_cannot_be_judged_is_explained(app, text, cause):
    app.text_input(key="first").set_value(text).run()
    assert cause in app.error[0].value
    assert '<div class="th-verdict' not in html(app)


def test_single_words_that_hownet_lacks(app):
    app.text_input(key="first").set_value("qwx")
    app.text_input(key="second").set_value("zzk").run()
    assert "Switching HowNet off changes nothing here." in html(app)
    assert "not in the lexicon" in html(app)
    assert "nothing to leave out" in app.main.caption[-1].value


def test_a_link_to_a_model_that_is_not_here_says_so():
    app = AppTest.from_file(str(BUNDLE / "app.py"), default_timeout=120)
    app.query_params.update(a="怎么退货", b="如何退货", model="hers", task="banking")
    assert "asks for hers, which is not here. This result is of base · Banking" in app.run().warning[0].value
    assert app.text_input(key="second").value == "如何退货"


def test_a_press_on_a_pair_that_cannot_be_judged_pins_and_saves_nothing(app):
    app.text_input(key="first").set_value("")
    app.button(key="pin").click()
    app.button(key="report").click().run()
    app.text_input(key="first").set_value("怎么退货").run()
    assert html(app).count('<div class="th-verdict') == 1
    assert not app.get("download_button")


def test_a_page_runs_alone():
    app = AppTest.from_file(str(BUNDLE / "pages" / "5_Lexicon.py"), default_timeout=120).run()
    assert not app.exception and not app.error
    assert "钱财" in html(app)


@pytest.mark.parametrize("content", ['{"format": 1, "cont', '{"format": 2, "content": {}}', "[]"])
def test_damaged_own_words_are_reported_and_left_alone(app, content):
    file = data_folder() / "visitors" / app.session_state["visitor"] / "words.json"
    file.parent.mkdir(parents=True)
    file.write_text(content)
    assert "words.json is damaged" in app.run().main.error[0].value
    assert file.read_text() == content


def test_a_model_saved_again_under_its_name_is_loaded_again(tmp_path):
    for source in ("base", "paper"):
        shutil.rmtree(tmp_path / "mine", ignore_errors=True)
        folder = shutil.copytree(shared_matcher(source).folder, tmp_path / "mine")
        assert shared_matcher(str(folder)).tasks == shared_matcher(source).tasks


def test_twenty_visitors_at_once_get_the_scores_that_one_gets():
    tasks = list(shared_matcher().tasks)

    def visitor(matcher, number):
        own = matcher.with_task(tasks[number % len(tasks)]).with_words({"华夏": ["人"]} if number % 5 == 0 else {})
        return own.explain(*GALLERY[number % 3].pair).probability

    alone = Matcher.load()
    with ThreadPoolExecutor(20) as visitors:
        together = list(visitors.map(lambda number: visitor(shared_matcher(), number), range(20)))
    assert together == pytest.approx([visitor(alone, number) for number in range(20)], abs=1e-4)


def test_explore_loads_no_heavy_library(app):
    script = (
        "import sys; from streamlit.testing.v1 import AppTest;"
        f"assert not AppTest.from_file({str(BUNDLE / 'app.py')!r}, default_timeout=120).run().error;"
        "print([name for name in ('torch', 'sklearn', 'altair', 'vl_convert') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
