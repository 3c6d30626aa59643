import shutil
from dataclasses import replace

import pytest
import torch

from thnet import Matcher, THNetError
from thnet.inference.checkpoint import Checkpoint
from thnet.inference.weights import load_network
from thnet.model.config import Task
from thnet.tables.labels import THREE_WAY
from thnet.training.building import build
from thnet.training.settings import Design, Settings
from thnet.training.splits import Splits
from thnet.training.trainer import train_model

TASK = Task("general")
SMALL = Design(layers=1, width=16, lstm=4, min_count=2)
QUICK = Settings(epochs=1, batch_size=32, device="cpu")


@pytest.fixture
def data(sample_examples):
    return Splits.of("pairs.csv", TASK, sample_examples[:100], test=sample_examples[100:160])


def test_cosent_needs_two_classes(data, tmp_path):
    with pytest.raises(THNetError, match="two classes"):
        train_model(replace(data, tasks=(Task("general", THREE_WAY),)), SMALL, replace(QUICK, loss="cosent"), tmp_path)


def test_pairs_that_are_all_too_long_name_the_limit(data, tmp_path):
    long = [example._replace(first=example.first * 200) for example in data.train]
    with pytest.raises(THNetError, match="256 characters"):
        train_model(replace(data, train=long), SMALL, QUICK, tmp_path)


def test_the_reported_test_accuracy_is_that_of_the_saved_model(tiny_paper, data, tmp_path):
    history = train_model(data, Design(start_from=str(tiny_paper)), QUICK, tmp_path / "model", notes="Our own terms.")
    matcher = Matcher.load(tmp_path / "model")
    scores = matcher.score([example[:2] for example in data.test])
    right = sum((score.prediction == "same") == e.label for score, e in zip(scores, data.test, strict=True))
    close_calls = sum(abs(score.probability - 0.5) < 0.01 for score in scores)  # The two round differently.
    assert abs(round(history["test"]["general"]["accuracy"] * len(scores)) - right) <= close_calls
    assert matcher.checkpoint.history()["test"] == history["test"]
    assert matcher.checkpoint.card().endswith("Our own terms.\n")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_table_lexicon_and_own_words_travel_inside_the_checkpoint(data, tmp_path, tiny_encoder):
    private = tmp_path / "private-folder"
    encoder, table = shutil.copytree(tiny_encoder, private / "encoder"), private / "words.tsv"
    table.write_text("word\tsememes\n医生\t职业 医\n律师\t职业 法\n", encoding="utf-8")
    design = Design(encoder=str(encoder), layers=1, width=16, lstm=4, lexicon=str(table))
    train_model(data, design, QUICK, tmp_path / "model", words={"星河贷": ["法"]})
    shutil.rmtree(private)
    found = Matcher.load(tmp_path / "model").explain("医生和星河贷", "律师")
    assert found.shared_sememes == [[["职业"]], [[]], [["法"]]]
    assert not any(b"private-folder" in path.read_bytes() for path in (tmp_path / "model").iterdir())


@pytest.mark.parametrize(("task", "start"), [(Task("payments"), 2), (Task("mine"), 0), (Task("mine", THREE_WAY), 3)])
def test_fine_tuning_starts_from_the_closest_task_with_dropout_on(tiny_base, task, start):
    source = load_network(Checkpoint.open(tiny_base))
    _, network = build(Design(start_from=str(tiny_base)), [task], [], seed=0)
    (classifier,) = network.head.classifiers
    torch.testing.assert_close(classifier.state_dict(), source.head.classifiers[start].state_dict())
    torch.testing.assert_close(network.encoder.state_dict(), source.encoder.state_dict())
    assert all(module.training for module in network.modules())


def test_a_fresh_head_leaves_the_encoder_as_it_was(tiny_base, data, tmp_path):
    design = Design(start_from=str(tiny_base), fresh_head=True, head="paper", knowledge="none")
    train_model(data, design, QUICK, tmp_path)
    source, trained = (load_network(Checkpoint.open(folder)) for folder in (tiny_base, tmp_path))
    torch.testing.assert_close(trained.encoder.state_dict(), source.encoder.state_dict())
    assert not Matcher.load(tmp_path).explain("中国", "华夏").knowledge.any()


def test_a_pretrained_encoder_keeps_its_weights_and_its_first_layers(tiny_encoder):
    from transformers import AutoModel

    inputs, network = build(Design(encoder=str(tiny_encoder), layers=1), [TASK], [], seed=0)
    source, kept = AutoModel.from_pretrained(tiny_encoder).state_dict(), network.encoder.transformer.state_dict()
    assert inputs.config.layers == len(network.encoder.transformer.encoder.layer) == 1
    torch.testing.assert_close(dict(kept), {name: source[name] for name in kept})


def test_a_folder_that_holds_no_encoder_is_named(tmp_path):
    with pytest.raises(THNetError, match="could not be loaded"):
        build(Design(encoder=str(tmp_path)), [TASK], [], seed=0)
