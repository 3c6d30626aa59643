import io
import zipfile
from pathlib import Path

import numpy as np
import pytest

from thnet.analysis.tuned_pairs import TunedPairs
from thnet.inference.catalogue import list_models
from thnet.inference.checkpoint import Checkpoint
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError
from thnet.paths import cache_folder
from thnet.training.fine_tuning import TrainingRequest, fine_tune
from thnet.training.labelled import check_data, divide
from thnet.training.settings import Design
from thnet.workspace.saved_models import delete_model, model_archive, save_model


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_DATA", str(tmp_path / "data"))


def request_for(model, epochs=1, **options):
    settings = {"epochs": epochs, "patience": epochs, "learning_rate": 3e-3}
    return TrainingRequest(Design(start_from=str(model)), "banking", settings, **options)


def test_fine_tuning_learns_the_users_meaning_and_keeps_their_words(tiny_paper, sample_examples, labelled_of, tmp_path):
    marked = [(e.first + "退款" * 3 * (k % 2), e.second, k % 2) for k, e in enumerate(sample_examples)]
    labelled = labelled_of(train=marked)
    change = fine_tune(labelled, request_for(tiny_paper, 8, words={"鑫福宝": [["钱财"]]}), tmp_path / "model")
    before, after = (np.trace(matrix) for matrix in change.matrices)
    assert 100 < change.tested < 140 and change.difference.low > 0
    assert after - before == change.mended - change.broken == round(change.difference.value * change.tested)
    assert len(change.changes) == change.mended + change.broken
    assert Matcher.load(tmp_path / "model").lexicon.look_up("鑫福宝").origin == "own"


def test_a_model_is_never_tested_on_what_its_ancestors_were_tuned_on(
    tiny_paper, sample_examples, labelled_of, tmp_path
):
    first, second, given_test, new = (sample_examples[start::10] for start in range(4))
    parent, child = tmp_path / "parent", tmp_path / "child"
    fine_tune(labelled_of(train=first, test=given_test), request_for(tiny_paper), parent)
    fine_tune(labelled_of(train=second, test=given_test), request_for(parent), child)
    stored = b"".join(path.read_bytes() for path in child.iterdir())
    assert not any(example.first.encode() in stored for example in first + second if len(example.first) > 6)

    retyped = [(example.second + "？", example.first, example.label) for example in first + second]
    labelled = labelled_of(train=retyped + new)
    tested = divide(labelled, "banking", TunedPairs.of(Checkpoint.open(child))).test
    assert tested and {example.pair for example in tested} <= {example.pair for example in new}
    assert "already tuned on: 120" in str(check_data(labelled, Matcher.load(child)).notes)
    assert fine_tune(labelled, request_for(child), tmp_path / "grandchild").tested == len(tested)
    with pytest.raises(THNetError, match="already tuned on nearly all"):
        fine_tune(labelled_of(train=retyped), request_for(child), tmp_path / "refused")


def test_an_unknown_past_is_said_and_inherited(sample_examples, labelled_of, tmp_path):
    old = Path(__file__).parents[1] / "inference" / "stored" / "format-1-paper"
    labelled = labelled_of(train=sample_examples[::10])
    fine_tune(labelled, request_for(old), tmp_path / "child")
    for model in (old, tmp_path / "child"):
        assert "kept no record" in str(check_data(labelled, Matcher.load(model)).notes)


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
