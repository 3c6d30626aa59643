"""The public sets, read from a folder that holds a folder for each: bq/, lcqmc/, stsb/ and so on."""

from __future__ import annotations

import csv
import zlib
from pathlib import Path

import pandas as pd

from thnet.messages import THNetError
from thnet.model.config import Task
from thnet.tables.pairs import read_pairs
from thnet.training.examples import Example, examples_of
from thnet.training.splits import Splits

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


def read_rows(folder: Path, name: str, split: str) -> list[list[str]]:
    """The rows below the header of a tab-separated set with three columns: stsb, cinlid or kgclue."""
    table = pd.read_csv(public_file(folder, name, split), sep="\t", quoting=csv.QUOTE_NONE, dtype=str, na_filter=False)
    return list(table.to_numpy().tolist())


def read_stsb(folder: Path, split: str) -> list[Example]:
    """Grades of 0 to 5, as the probability of "same"."""
    rows = read_rows(folder, "stsb", split)
    return [soft_example(first, second, int(grade) / 5, "similarity", "stsb") for first, second, grade in rows]


def read_cinlid(folder: Path, split: str) -> list[Example]:
    """Idioms that are alike in meaning count as the same; opposite and unrelated ones as different."""
    rows = read_rows(folder, "cinlid", split)
    return [Example(first, second, int(label == "entailment"), "general", "cinlid") for first, second, label in rows]


def soft_example(first: str, second: str, same: float, task: str, source: str = "") -> Example:
    return Example(first, second, int(same >= 0.5), task, source, (1 - same, same))
