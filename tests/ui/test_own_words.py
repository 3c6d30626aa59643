import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from streamlit.testing.v1 import AppTest

from thnet.knowledge.lexicon import own_word
from thnet.paths import BUNDLE
from thnet.tables.words import read_words
from thnet.ui.lexicon import own_words
from thnet.ui.models import shared_matcher
from thnet.workspace.visitors import VisitorStore


@pytest.fixture
def page():
    return AppTest.from_file(str(BUNDLE / "pages" / "5_Lexicon.py"), default_timeout=120).run()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def teach(page, word, same_as):
    labelled(page.text_input, "New word").set_value(word)
    labelled(page.text_input, "Means the same as").set_value(same_as)
    labelled(page.button, "Add word").click().run()


def stored(page):
    return VisitorStore(page.session_state["visitor"]).words()


def test_means_the_same_as_is_stored_as_that_for_words_with_spaces_and_signs(page):
    taught = {"iPhone 15": "手机", "β受体": "细胞", "*ST": "亏损", "约翰·史密斯": "经理"}
    for word, same_as in taught.items():
        teach(page, word, same_as)
    assert stored(page) == {own_word(word): {"same_as": same_as} for word, same_as in taught.items()}


def test_a_word_that_cannot_be_used_is_refused_and_changes_nothing(page):
    teach(page, "甲卡", "乙卡")
    for word, same_as in (("乙卡", "甲卡"), ("+", "手机"), ("借" * 31, "贷款"), ("丙卡", "")):
        teach(page, word, same_as)
        assert len(page.error) == 1 and "went wrong" not in page.error[0].value
        assert stored(page) == {"甲卡": {"same_as": "乙卡"}}


def test_a_suggested_word_or_sememe_is_one_click_away(page):
    labelled(page.text_input, "New word").set_value("借款额").run()
    offer = next(button for button in page.button if "_like_" in button.key)
    assert offer.label in shared_matcher().lexicon
    assert labelled(offer.click().run().text_input, "Means the same as").value == offer.label

    labelled(page.segmented_control, "Meaning").set_value(False).run()
    offer = next(button for button in page.button if "_sememes_" in button.key)
    labelled(offer.click().run().button, "Add word").click().run()
    assert stored(page) == {"借款额": [[offer.label.split()[0]]]}


def test_an_export_reads_back(tmp_path):
    words = {"闪电借": [("借入", "货币"), ("软件",)], "007": [("人",)], "c++": {"same_as": "语言"}}
    (tmp_path / "words.csv").write_bytes(own_words.export(words))
    assert read_words(tmp_path / "words.csv") == words


def test_a_failed_download_of_openhownet_is_explained(monkeypatch, tmp_path):
    from OpenHowNet import Download

    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as host:  # It answers every request with an error page.
        threading.Thread(target=host.handle_request, daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(Download, "OPENHOWNET_DATA_URL", f"http://127.0.0.1:{host.server_port}/resources.zip")
        monkeypatch.setattr(Download, "OPENHOWNET_RESOURCE_PATH", str(tmp_path))
        page = "from thnet.ui.lexicon import lexicons; lexicons.show_lexicons()"
        app = AppTest.from_string(page, default_timeout=120).run()
        assert (
            "OpenHowNet could not be downloaded" in app.button(key="download_openhownet").click().run().error[0].value
        )
