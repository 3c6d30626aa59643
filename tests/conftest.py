import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SAMPLES = Path(__file__).parents[1] / "thnet" / "samples"

# The same examples on every run, and no failure for being slow.
settings.register_profile("thnet", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("thnet")


def pytest_configure(config):
    folder = tempfile.mkdtemp(prefix="thnet-tests-")
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ["THNET_DATA"] = str(Path(folder, "data"))
    os.environ["THNET_CACHE"] = str(Path(folder, "cache"))
    os.environ["HF_HUB_OFFLINE"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # Tiny networks gain nothing from more, and lose on a busy machine.


def pytest_collection_modifyitems(items):
    in_browser = [item for item in items if "browser" in getattr(item, "fixturenames", ())]
    if in_browser and not has_chromium():
        for item in in_browser:
            item.add_marker(pytest.mark.skip("No Chromium: put it on PATH, or run `playwright install chromium`."))


def has_chromium():
    if shutil.which("chromium"):
        return True
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


@pytest.fixture(scope="session")
def lexicon():
    from thnet.knowledge.sources import load_lexicon

    return load_lexicon()


@pytest.fixture(scope="session")
def sample_examples():
    from thnet.tables.pairs import read_pairs
    from thnet.training.examples import examples_of

    return examples_of(read_pairs(SAMPLES / "pairs.csv"), "general")


@pytest.fixture
def labelled_of(tmp_path):
    """`labelled_of(train=rows, test=rows)` writes real files and reads them back."""
    from thnet.tables.writer import write_table
    from thnet.training.labelled import LabelledFile, read_labelled

    def read(**splits):
        for split, rows in splits.items():
            write_table(tmp_path / f"{split}.csv", ["sentence1", "sentence2", "label"], [row[:3] for row in rows])
        return read_labelled({split: LabelledFile(tmp_path / f"{split}.csv", {}) for split in splits})

    return read


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, sample_examples):
    """A folder with a real, random BERT of two narrow layers."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = sorted({c for example in sample_examples for c in (example.first + example.second).lower()})
    vocabulary = {token: k for k, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters])}
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_paper(tmp_path_factory, sample_examples):
    """The paper's model, small and briefly trained, with the task `banking`."""
    from thnet.model.config import Task
    from thnet.training.settings import Design, Settings
    from thnet.training.splits import Splits
    from thnet.training.trainer import train_model

    folder = tmp_path_factory.mktemp("models") / "tiny-paper"
    data = Splits.of("pairs.csv", Task("banking"), [example._replace(task="banking") for example in sample_examples])
    train_model(data, Design(layers=1, width=32, lstm=8, min_count=2), Settings(epochs=2, learning_rate=3e-3), folder)
    return folder


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory, sample_examples, tiny_encoder):
    """A model built like `base`, with its four tasks."""
    from thnet.model.config import Task
    from thnet.tables.labels import THREE_WAY
    from thnet.training.settings import Design, Settings
    from thnet.training.splits import Splits
    from thnet.training.trainer import train_model

    folder = tmp_path_factory.mktemp("models") / "tiny-base"
    tasks = (Task("general"), Task("banking"), Task("payments"), Task("entailment", THREE_WAY))
    examples = [example._replace(task=task.name) for example in sample_examples for task in tasks[:3]]
    examples += [
        e._replace(task="entailment", label=0 if e.label else 1 + k % 2) for k, e in enumerate(sample_examples)
    ]
    data = Splits("pairs.csv", tasks, examples[150:-50], examples[:150] + examples[-50:], [])
    design = Design(encoder=str(tiny_encoder), width=32, lstm=8)
    train_model(data, design, Settings(epochs=2, learning_rate=3e-3, retrieval_weight=0.1), folder)
    return folder
