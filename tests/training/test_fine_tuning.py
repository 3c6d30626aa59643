import io
import zipfile
from collections import Counter

import numpy as np
import pytest

from thnet.inference.catalogue import list_models
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError
from thnet.paths import cache_folder
from thnet.tables.labels import TWO_WAY
from thnet.training.fine_tuning import fine_tune
from thnet.training.labelled import Labelled
from thnet.workspace.saved_models import delete_model, model_archive, save_model


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_DATA", str(tmp_path / "data"))


def test_fine_tuning_learns_the_users_meaning_and_keeps_their_words(tiny_paper, sample_examples, tmp_path):
    examples = [e._replace(first=e.first + "退款" * (k % 2), label=k % 2) for k, e in enumerate(sample_examples)]
    labelled, folder = Labelled("mine.csv", TWO_WAY, {"train": examples}, Counter()), tmp_path / "model"
    options = {"model": str(tiny_paper), "task": "banking", "words": {"鑫福宝": [["钱财"]]}, "epochs": 15}
    result = fine_tune(labelled, folder, **options)
    before, after = (np.trace(matrix) for matrix in result.matrices)
    assert np.sum(result.matrices[0]) == 120 and result.difference["low"] > 0
    assert after - before == result.mended - result.broken
    assert len(result.changes) == result.mended + result.broken
    assert Matcher.load(folder).lexicon.look_up("鑫福宝").origin == "own"
    assert fine_tune(labelled, folder, **options, watch=lambda *_: pytest.fail("It trained again.")) == result


def test_a_saved_model_is_listed_packed_and_deleted(tiny_paper, tmp_path):
    save_model(tiny_paper, "客服 v1")
    zipfile.ZipFile(io.BytesIO(model_archive(Matcher.load("客服 v1").folder, "客服 v1"))).extractall(tmp_path)
    pair = [("怎么还款", "如何还钱")]
    assert Matcher.load(tmp_path / "客服 v1").score(pair) == Matcher.load(tiny_paper).score(pair)
    cached = set(cache_folder().iterdir())
    delete_model("客服 v1")
    assert len(cached - set(cache_folder().iterdir())) == 2
    assert list_models() == ["base", "paper"] and not list((tmp_path / "data").rglob("*.safetensors"))


@pytest.mark.parametrize("name", ["mine", "MINE", "base", "../mine", "", "**x**"])
def test_a_taken_or_unsafe_name_is_refused(tiny_paper, tiny_base, name):
    save_model(tiny_paper, "mine")
    with pytest.raises(THNetError, match="name"):
        save_model(tiny_base, name)
    assert list_models()[2:] == ["mine"] and list(Matcher.load("mine").tasks) == ["banking"]
