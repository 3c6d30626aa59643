import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from streamlit.testing.v1 import AppTest

from thnet import THNetError
from thnet.tables.words import read_words
from thnet.ui.lexicon import own_words
from thnet.ui.models import shared_matcher


def test_words_are_kept_in_their_normal_form():
    words = {"閃電借": [("借入",)], "闪电借": [("软件",)], "ＶＩＰ卡": [("票证",)]}
    assert own_words.checked(shared_matcher(), words) == {"闪电借": [["借入"], ["软件"]], "vip卡": [["票证"]]}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"apple pay": [["软件"]]}, "spaces or signs"),
        ({"借，还": [["软件"]]}, "spaces or signs"),
        ({"+1": [["软件"]]}, "has to begin"),
        ({"\u200b": [["软件"]]}, "has to begin"),
        ({"借" * 31: [["软件"]]}, "too large"),
        ({f"w{n}": [["软件"]] for n in range(10_001)}, "limit is 10,000"),
    ],
)
def test_a_word_that_would_never_be_used_is_refused(words, cause):
    with pytest.raises(THNetError, match=cause):
        own_words.checked(shared_matcher(), words)


def test_an_export_reads_back(tmp_path):
    words = {"闪电借": [("借入", "货币"), ("软件",)], "007": [("人",)], "c++": [("语言",)]}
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
