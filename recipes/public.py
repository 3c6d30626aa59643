"""The public sets, read from a folder that holds bq/, afqmc/, lcqmc/, pawsx/ and ocnli/."""

from __future__ import annotations

import zlib
from pathlib import Path

from thnet.messages import THNetError
from thnet.model.config import Task
from thnet.tables.pairs import read_pairs
from thnet.training.examples import Example, examples_of
from thnet.training.trainer import Splits

TASK_OF = {"lcqmc": "general", "pawsx": "general", "bq": "banking", "afqmc": "payments", "ocnli": "entailment"}
_NO_LABELLED_TEST = ("afqmc", "ocnli")


def public_file(folder: Path, name: str, split: str) -> Path:
    """Such as bq/train.tsv.gz, in any format that THNet reads."""
    found = sorted((folder / name).glob(f"{split}.*"))
    if not found:
        raise THNetError("{folder} has no {split} file.", folder=str(folder / name), split=split)
    return found[0]


def reported_split(name: str) -> str:
    return "dev" if name in _NO_LABELLED_TEST else "test"


def read_public(folder: Path, name: str) -> Splits:
    """For a set without test labels, its dev file serves as test, and a twentieth of its train file as dev."""

    def read(split: str) -> list[Example]:
        return examples_of(read_pairs(public_file(folder, name, split)), TASK_OF[name], name)

    found = read_pairs(public_file(folder, name, "train"))
    train = examples_of(found, TASK_OF[name], name)
    if name in _NO_LABELLED_TEST:
        # Chosen by the first sentence, since OCNLI has many pairs for each premise.
        dev = [example for example in train if zlib.crc32(example.first.encode()) % 20 == 0]
    else:
        dev = read("dev")
    return Splits.of(name, Task(TASK_OF[name], found.labels), train, dev, read(reported_split(name)))
