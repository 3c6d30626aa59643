"""The one pipeline for a user's labelled pairs: read, split, check. Training and studies both go through it."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from thnet.analysis.tuned_pairs import TunedPairs
from thnet.analysis.vocabulary import find_gaps
from thnet.messages import Message, THNetError
from thnet.model.config import NetworkConfig, Task
from thnet.model.inputs import acceptable
from thnet.paths import readable_name
from thnet.tables.pairs import read_pairs
from thnet.text.normaliser import normalise
from thnet.training.examples import Example, examples_of, pair_key
from thnet.training.splits import Splits, hash_of

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher

TOO_LONG = Message("a sentence that is too long or has no visible text")
_COVERAGE_PAIRS = 2000


@dataclass(frozen=True)
class LabelledFile:
    """One file, with the options of `read_pairs` that read it."""

    path: Path
    options: dict[str, Any]

    @property
    def name(self) -> str:
        return self.options.get("name") or readable_name(self.path.name)


@dataclass(frozen=True)
class LabelledData:
    """The usable pairs of each file. `files` has "train", and "dev" and "test" if they were given."""

    name: str
    labels: tuple[str, ...]
    files: dict[str, list[Example]]
    skipped: Counter[Message]


class SplitSizes(NamedTuple):
    train: int
    dev: int
    test: int


@dataclass(frozen=True)
class DataCheck:
    counts: dict[str, list[int]]  # Of each label, by file
    sizes: SplitSizes
    median_length: int  # Of a pair's longer sentence, in characters
    mean_length: float
    longest: int
    coverage: float | None  # The share of running words that have an entry in the starting model's lexicon
    repeats: int  # Pairs that their file already has, in either order
    conflicts: int  # Different pairs that have more than one label
    overlap: int  # Different pairs that are in more than one file
    notes: list[Message]


def read_labelled(sources: Mapping[str, LabelledFile], *, limit: int = NetworkConfig.max_length) -> LabelledData:
    found = {split: read_pairs(source.path, **source.options) for split, source in sources.items()}
    name, labels = sources["train"].name, found["train"].labels
    files = {}
    skipped: Counter[Message] = Counter()
    for split, pairs in found.items():
        if pairs.labels != labels:
            raise THNetError("{file} has other classes than {train}.", file=sources[split].name, train=name)
        files[split] = usable(examples_of(pairs, ""), limit)
        if not files[split]:
            raise THNetError("No pair is short enough: a sentence may have {limit} characters.", limit=limit)
        skipped += pairs.skipped + Counter({TOO_LONG: len(pairs.pairs) - len(files[split])})
    return LabelledData(name, labels, files, skipped)


def usable(examples: Sequence[Example], limit: int = NetworkConfig.max_length) -> list[Example]:
    """The pairs that every model can take, so that all are trained and tested on the same ones."""
    texts = {text for example in examples for text in example.pair}
    fit = {text for text in texts if isinstance(acceptable(text, limit), str)}
    return [example for example in examples if example.first in fit and example.second in fit]


def sample(examples: Sequence[Example], most: int | None) -> list[Example]:
    """A fixed random choice of at most so many, in random order."""
    return random.Random(0).sample(examples, len(examples))[:most]


def lengths(examples: Sequence[Example]) -> list[int]:
    """Of each pair's longer sentence, in characters."""
    return [max(len(normalise(text)) for text in example.pair) for example in examples]


def divide(labelled: LabelledData, task: str, tuned: TunedPairs | None) -> Splits:
    """Train, dev and test, where no pair is tested twice.

    tuned: what the starting model has seen. Without a model there is nothing to compare with, so only a test file's
    pairs are tested.
    """
    files = {split: [example._replace(task=task) for example in part] for split, part in labelled.files.items()}
    data = Splits.of(labelled.name, Task(task, labelled.labels), **files, need_test=tuned is not None, tuned=tuned)
    distinct = {(pair_key(*example.pair), example.label): example for example in data.test}
    return replace(data, test=list(distinct.values()))


def check_data(labelled: LabelledData, matcher: Matcher | None) -> DataCheck:
    """What a user should know before trusting figures from these pairs. Refuses those that can give none.

    matcher: the starting model, if there is one.
    """
    tuned = TunedPairs.of(matcher.checkpoint) if matcher else None
    data = divide(labelled, "", tuned)
    everything = [example for examples in labelled.files.values() for example in examples]
    distinct_by_file = [{pair_key(*example.pair) for example in examples} for examples in labelled.files.values()]
    files_by_pair = Counter(key for distinct in distinct_by_file for key in distinct)
    sizes = lengths(everything)
    check = DataCheck(
        counts={split: _class_counts(examples, labelled.labels) for split, examples in labelled.files.items()},
        sizes=SplitSizes(len(data.train), len(data.dev), len(data.test)),
        median_length=int(np.median(sizes)),
        mean_length=float(np.mean(sizes)),
        longest=max(sizes),
        coverage=_coverage(matcher, everything) if matcher else None,
        repeats=len(everything) - files_by_pair.total(),
        conflicts=_count_conflicts(everything, labelled.labels),
        overlap=sum(files > 1 for files in files_by_pair.values()),
        notes=[
            Message("Rows left out for {reason}: {count:,}.", reason=reason, count=count)
            for reason, count in labelled.skipped.items()
        ],
    )
    check.notes.extend(_warnings(check))
    if tuned:
        check.notes.extend(_notes_on_earlier_tuning(everything, tuned))
    return check


def _class_counts(examples: Sequence[Example], labels: Sequence[str]) -> list[int]:
    return np.bincount([example.label for example in examples], minlength=len(labels)).tolist()


def _coverage(matcher: Matcher, examples: Sequence[Example]) -> float:
    texts = (text for example in sample(examples, _COVERAGE_PAIRS) for text in example.pair)
    return 1 - find_gaps(matcher, texts).lacking


def _count_conflicts(examples: Sequence[Example], labels: Sequence[str]) -> int:
    given: dict[tuple[str, str], set[int]] = {}
    for example in examples:
        # Swapping a three-way pair may rightly change its label.
        key = pair_key(*example.pair) if len(labels) == 2 else example.pair
        given.setdefault(key, set()).add(example.label)
    return sum(len(found) > 1 for found in given.values())


def _warnings(check: DataCheck) -> list[Message]:
    notes = []
    commonest = max(check.counts["train"]) / sum(check.counts["train"])
    if commonest >= 0.75:
        notes.append(Message("One class has {share:.0%} of the pairs, so read F1 beside accuracy.", share=commonest))
    if 0 < check.sizes.test < 300:
        notes.append(
            Message("With {count} test pairs, only large differences can be measured.", count=check.sizes.test)
        )
    if check.coverage is not None and check.coverage < 0.6:
        notes.append(Message("The lexicon lacks many of these words. You can add them as your own words."))
    if check.conflicts:
        notes.append(
            Message("Pairs with conflicting labels: {count:,}. No model gets both right.", count=check.conflicts)
        )
    if check.overlap:
        notes.append(
            Message(
                "Pairs in more than one file: {count:,}. Each is kept only in the last of train, dev and test.",
                count=check.overlap,
            )
        )
    return notes


def _notes_on_earlier_tuning(examples: Sequence[Example], tuned: TunedPairs) -> list[Message]:
    notes = []
    if seen := {hash_of(example) for example in examples} & (tuned.trained | tuned.dev):
        notes.append(Message("Pairs that this model was already tuned on: {count:,}. None is tested.", count=len(seen)))
    if tuned.caution:
        notes.append(tuned.caution)
    return notes
