import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from thnet import Matcher, THNetError
from thnet.inference.catalogue import find_model, list_models, user_model_folder
from thnet.inference.checkpoint import WEIGHTS, write_checkpoint
from thnet.model.inputs import Inputs

PAIR = ("怎么还款", "如何还钱")
CHECKED = ["config.json", "weights.safetensors", "vocabulary.json", "words.json", "history.json"]
STORED = Path(__file__).parent / "stored"


@pytest.fixture
def folder(paper, tmp_path):
    return shutil.copytree(paper.folder, tmp_path / "模型 1")


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_bytes())
    change(config)
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")


def save(matcher, folder, inputs=None):
    write_checkpoint(folder, inputs or matcher.inputs, weights=matcher.checkpoint.read(WEIGHTS), history={}, card="")


def test_a_checkpoint_holds_no_pickle_and_works_wherever_it_is_copied(paper, folder):
    assert {path.name for path in folder.iterdir()} == {*CHECKED, "README.md"}
    assert Matcher.load(folder).score([PAIR]) == paper.score([PAIR])


@pytest.mark.parametrize("name", CHECKED)
@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "garbled"])
def test_a_damaged_file_is_named(folder, name, damage):
    path = folder / name
    content = path.read_bytes()
    path.unlink()
    if damage != "missing":
        garbled = content[:-20] + b"\xff" + content[-19:]
        path.write_bytes({"empty": b"", "cut short": content[: len(content) // 2], "garbled": garbled}[damage])
    with pytest.raises(THNetError, match=name):
        Matcher.load(folder).checkpoint.history()


def test_a_missing_model_card_is_named_and_does_not_stop_scoring(folder):
    (folder / "README.md").unlink()
    matcher = Matcher.load(folder)
    assert matcher.score([PAIR])[0].prediction
    with pytest.raises(THNetError, match=r"README\.md"):
        matcher.checkpoint.card()


@pytest.mark.parametrize(
    "change",
    [
        lambda config: config.clear(),
        lambda config: config.update(format_version="1"),
        lambda config: config.update(lexicon=None),
        lambda config: config["network"].update(width=64),
        lambda config: config["network"].update(tasks=[]),
        lambda config: config["network"]["tasks"][0].update(labels=["same", "different"]),
    ],
)
def test_a_changed_config_is_named(folder, change):
    edit_config(folder, change)
    with pytest.raises(THNetError, match=r"damaged: config\.json"):
        Matcher.load(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit_config(folder, lambda config: config.update(format_version=99, network=None))
    with pytest.raises(THNetError, match="Upgrade"):
        Matcher.load(folder)


def test_a_changed_lexicon_is_refused_unless_the_user_asks_for_it(paper, folder):
    inputs = paper.inputs
    save(paper, folder, Inputs(inputs.config, inputs.segmenter, inputs.tokenizer, replace(paper.lexicon, checksum="0")))
    with pytest.raises(THNetError, match="another version of the lexicon default"):
        Matcher.load(folder)
    assert Matcher.load(folder, lexicon="default").score([PAIR]) == paper.score([PAIR])


@pytest.mark.parametrize("name", ["notes.txt", "README.md", "config.json"])
def test_saving_never_replaces_other_files(paper, tmp_path, name):
    (tmp_path / name).write_text("mine")
    for target in (tmp_path, tmp_path / name):
        with pytest.raises(THNetError, match="other files"):
            save(paper, target)
    assert (tmp_path / name).read_text() == "mine"


def test_a_saved_model_is_found_by_its_name(paper, tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_DATA", str(tmp_path))
    save(paper, user_model_folder("客服 v2"))
    assert list_models() == ["base", "paper", "客服 v2"]
    assert Matcher.load("客服 v2").score([PAIR]) == paper.score([PAIR])
    with pytest.raises(THNetError, match="one of: base, paper, 客服 v2"):
        find_model("客服")


@pytest.mark.parametrize("name", ["", "Base", "..", "../x", "a/b", "a\\b", "nul", "x.", "x\n", "x" * 61])
def test_a_name_that_is_no_safe_folder_name_is_refused(name):
    with pytest.raises(THNetError, match="cannot name a model"):
        user_model_folder(name)


@pytest.mark.parametrize("name", ["format-1-paper", "format-1-pretrained"])
def test_a_checkpoint_of_an_earlier_release_gives_its_recorded_scores(name):
    """Users keep the models that they train. Never remake these files: add others for a new format."""
    recorded = json.loads((STORED / "scores.json").read_bytes())
    matcher = Matcher.load(STORED / name, device="cpu")
    assert matcher.checkpoint.history()["points"]
    for task, expected in recorded[name].items():
        found = [score.probability for score in matcher.with_task(task).score(recorded["pairs"])]
        assert found == pytest.approx(expected, abs=0.005)
