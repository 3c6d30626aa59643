"""A user's labelled pairs: reading them, checking them, and choosing those that every run shares."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from thnet.analysis.vocabulary import find_gaps
from thnet.messages import Message, THNetError
from thnet.model.config import NetworkConfig, Task
from thnet.model.inputs import acceptable
from thnet.tables.pairs import read_pairs
from thnet.text.normaliser import normalise
from thnet.training.examples import Example, examples_of, pair_key, split_off, without

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher
    from thnet.training.trainer import Splits

MIN_PAIRS, MIN_OF_A_CLASS, MIN_HELD_OUT = 50, 5, 10
TEST_SHARE = 0.2
TOO_LONG = Message("a sentence that is too long or has no visible text")
_COVERAGE_PAIRS = 2000


@dataclass(frozen=True)
class LabelledFile:
    """One file, with the options of `read_pairs` that read it."""

    path: Path
    options: dict[str, Any]

    @property
    def name(self) -> str:
        return self.options.get("name") or self.path.name


@dataclass(frozen=True)
class Labelled:
    """The usable pairs of each file. `splits` has "train", and "dev" and "test" if they were given."""

    name: str
    labels: tuple[str, ...]
    splits: dict[str, list[Example]]
    skipped: Counter[Message]

    @property
    def train(self) -> list[Example]:
        """The first file's pairs that are in no other file."""
        return without(self.splits["train"], [*self.splits.get("dev", ()), *self.splits.get("test", ())])


@dataclass(frozen=True)
class DataCheck:
    counts: dict[str, list[int]]  # Of each label, by split
    median_length: int  # Of a pair's longer sentence, in characters
    mean_length: float
    longest: int
    coverage: float  # The share of running words that have a lexicon entry
    repeats: int  # Pairs that their file already has, in either order
    conflicts: int  # Different pairs that have more than one label
    overlap: int  # Different pairs that are in more than one file
    notes: list[Message]


def read_labelled(sources: Mapping[str, LabelledFile], *, limit: int = NetworkConfig.max_length) -> Labelled:
    found = {split: read_pairs(source.path, **source.options) for split, source in sources.items()}
    name, labels = sources["train"].name, found["train"].labels
    splits, skipped = {}, Counter[Message]()
    for split, pairs in found.items():
        if pairs.labels != labels:
            raise THNetError("{file} has other classes than {train}.", file=sources[split].name, train=name)
        splits[split] = usable(examples_of(pairs, ""), limit)
        skipped += pairs.skipped + Counter({TOO_LONG: len(pairs.pairs) - len(splits[split])})
    return Labelled(name, labels, splits, skipped)


def usable(examples: Sequence[Example], limit: int = NetworkConfig.max_length) -> list[Example]:
    """The pairs that every model can take, so that all are trained and tested on the same ones."""
    texts = {text for example in examples for text in example[:2]}
    fit = {text for text in texts if isinstance(acceptable(text, limit), str)}
    return [example for example in examples if example.first in fit and example.second in fit]


def sample(examples: Sequence[Example], most: int | None) -> list[Example]:
    """A fixed random choice of at most so many, in random order."""
    return random.Random(0).sample(examples, len(examples))[:most]


def lengths(examples: Sequence[Example]) -> list[int]:
    """Of each pair's longer sentence, in characters."""
    return [max(len(normalise(example.first)), len(normalise(example.second))) for example in examples]


def check_data(labelled: Labelled, matcher: Matcher) -> DataCheck:
    """What a user should know before trusting figures from these pairs. Refuses those that can give none."""
    _require_enough(labelled)
    splits, classes = labelled.splits, len(labelled.labels)
    everything = [example for examples in splits.values() for example in examples]
    keys = [{pair_key(e.first, e.second) for e in examples} for examples in splits.values()]
    # Swapping a three-way pair may rightly change its label.
    labelings = {(pair_key(*e[:2]) if classes == 2 else e[:2], e.label) for e in everything}
    conflicts = sum(count > 1 for count in Counter(key for key, _ in labelings).values())
    repeats = len(everything) - sum(map(len, keys))
    overlap = len(set().union(*(one & other for one, other in combinations(keys, 2))))
    counts = {
        split: np.bincount([e.label for e in examples], minlength=classes).tolist()
        for split, examples in splits.items()
    }
    sizes = lengths(everything)
    coverage = 1 - find_gaps(matcher, (text for e in sample(everything, _COVERAGE_PAIRS) for text in e[:2])).lacking
    notes = [
        Message("Rows left out for {reason}: {count:,}.", reason=reason, count=count)
        for reason, count in labelled.skipped.items()
    ]
    notes += _warnings(counts, coverage, conflicts=conflicts, overlap=overlap)
    return DataCheck(
        counts, int(np.median(sizes)), float(np.mean(sizes)), max(sizes), coverage, repeats, conflicts, overlap, notes
    )


def divide(labelled: Labelled, task: str, *, most: tuple[int | None, int, int]) -> Splits:
    """Train, dev and test, of at most so many pairs. No pair or mirror image is in two, and none is tested twice."""
    from thnet.training.trainer import Splits  # It brings torch.

    _require_enough(labelled)
    train, test = labelled.train, labelled.splits.get("test", [])
    if not test:
        train, test = split_off(train, min(TEST_SHARE, most[2] / len(train)), seed=0)
    data = Splits.of(
        labelled.name, Task(task, labelled.labels), train, without(labelled.splits.get("dev", []), test), test
    )
    distinct = list({(pair_key(e.first, e.second), e.label): e for e in test}.values())
    parts = (sample(part, limit) for part, limit in zip((data.train, data.dev, distinct), most, strict=True))
    return Splits(data.name, data.tasks, *([example._replace(task=task) for example in part] for part in parts))


def _require_enough(labelled: Labelled) -> None:
    labels = Counter({pair_key(e.first, e.second): e.label for e in labelled.train}.values())
    if labels.total() < MIN_PAIRS:
        raise THNetError(
            "Training and testing need at least {needed} different labelled pairs; {file} has {count} that can be "
            "used. Add more rows.",
            needed=MIN_PAIRS,
            file=labelled.name,
            count=labels.total(),
        )
    if sum(count >= MIN_OF_A_CLASS for count in labels.values()) < 2:
        raise THNetError(
            "Nearly every pair in {file} has the same label. Add at least {needed} pairs of another class.",
            file=labelled.name,
            needed=MIN_OF_A_CLASS,
        )
    if any(len(examples) < MIN_HELD_OUT for examples in labelled.splits.values()):
        raise THNetError(
            "A dev or test file needs at least {needed} labelled pairs. Add rows, or leave the file out.",
            needed=MIN_HELD_OUT,
        )


def _warnings(counts: dict[str, list[int]], coverage: float, *, conflicts: int, overlap: int) -> list[Message]:
    train, notes = counts["train"], []
    if (share := max(train) / sum(train)) >= 0.75:
        notes.append(Message("One class has {share:.0%} of the pairs, so read F1 beside accuracy.", share=share))
    if (tested := sum(counts["test"]) if "test" in counts else round(TEST_SHARE * sum(train))) < 300:
        notes.append(Message("With about {count} test pairs, only large differences can be measured.", count=tested))
    if coverage < 0.6:
        notes.append(Message("The lexicon lacks many of these words. You can add them on the Lexicon page."))
    if conflicts:
        notes.append(Message("Pairs with conflicting labels: {count:,}. No model gets both right.", count=conflicts))
    if overlap:
        notes.append(Message("Pairs in more than one file: {count:,}. They are not trained on.", count=overlap))
    return notes
