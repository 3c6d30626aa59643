"""Dividing labelled pairs into train, dev and test, so that what is held out has never been learnt."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from thnet.analysis.tuned_pairs import TunedPairs, pair_hash
from thnet.messages import Message, THNetError
from thnet.model.config import Task
from thnet.training.examples import Example, implied_pairs, pair_key, without

MIN_PAIRS = 20
MIN_OF_A_CLASS = 3  # One each for train, dev and test
MIN_IN_FILE = 10  # Of a dev or test file


@dataclass(frozen=True)
class HeldOutPart:
    """How much of a table is held out for one purpose."""

    name: str
    share: float
    most: int
    leaves: int  # Pairs of each class that it must leave for the parts after it

    def lot(self, key: Sequence[str]) -> float:
        """From 0 to 1, by the pair alone. So a pair keeps its side when the table grows or is sorted."""
        return pair_hash(key, salt=self.name) / 2**64


TEST = HeldOutPart("test", share=0.2, most=20_000, leaves=2)
DEV = HeldOutPart("dev", share=0.15, most=5000, leaves=1)


@dataclass(frozen=True)
class Splits:
    """No pair is in two of the three, in any order, spelling or punctuation."""

    name: str
    tasks: tuple[Task, ...]
    train: list[Example]
    dev: list[Example]
    test: list[Example]

    @classmethod
    def of(
        cls,
        name: str,
        task: Task,
        train: Sequence[Example],
        dev: Sequence[Example] = (),
        test: Sequence[Example] = (),
        *,
        need_test: bool = False,
        tuned: TunedPairs | None = None,
    ) -> Splits:
        """Refuses pairs that cannot teach or measure. A pair that is given twice stays in the later part.

        A part of `train` serves as dev if none is given, and as test too with `need_test`.
        tuned: what the starting model has seen. None of it is tested, and what trained it is not dev either.
        """
        tuned = tuned or TunedPairs()
        _require_measurable(dev, Message("The dev file"))
        _require_measurable(test, Message("The test file"))
        train = without(train, [*dev, *test])
        _require_trainable(train, name)

        dev = _not_among(without(dev, test), tuned.trained)
        seen = tuned.trained | tuned.dev
        if test:
            test = _not_among(test, seen)
            _require_unseen(test)
        elif need_test:
            train, test = split_off(train, TEST, barred=seen)
            _require_unseen(test)
        if not _has_two_classes(dev):
            train, dev = split_off(train, DEV, barred=tuned.trained)
            _require_unseen(dev)
        return cls(name, (task,), train, dev, list(test))

    def with_implied(self, count: int, *, seed: int) -> Splits:
        """With up to so many more training pairs, which follow from chains of "same"."""
        if not all(task.two_way for task in self.tasks):
            raise THNetError("CoSENT and implied pairs need two classes; this data has three.")
        implied = without(implied_pairs(self.train, count, seed=seed), [*self.dev, *self.test])
        return replace(self, train=self.train + implied)

    @property
    def tuned(self) -> TunedPairs:
        """What a model has seen once it is trained on these."""
        return TunedPairs(trained=frozenset(map(hash_of, self.train)), dev=frozenset(map(hash_of, self.dev)))


def hash_of(example: Example) -> int:
    return pair_hash(pair_key(example.first, example.second))


def split_off(
    examples: Sequence[Example], part: HeldOutPart, *, barred: Collection[int] = ()
) -> tuple[list[Example], list[Example]]:
    """The rest, and the pairs whose lot falls within the part's share, but at least one of each class.

    barred: the hashes of pairs that stay among the rest.
    """
    labels = _labels_by_pair(examples)
    share = min(part.share, part.most / max(len(labels), 1))
    classes = defaultdict(list)
    for key, label in labels.items():
        classes[label].append(key)

    chosen: set[tuple[str, str]] = set()
    for members in classes.values():
        drawn = sorted((part.lot(key), key) for key in members if pair_hash(key) not in barred)
        wanted = max(1, sum(lot < share for lot, _ in drawn))
        to_spare = max(0, len(members) - part.leaves)
        chosen.update(key for _, key in drawn[: min(wanted, to_spare)])
    taken = [example for example in examples if pair_key(example.first, example.second) in chosen]
    return without(examples, taken), taken


def _labels_by_pair(examples: Sequence[Example]) -> dict[tuple[str, str], int]:
    return {pair_key(example.first, example.second): example.label for example in examples}


def _not_among(examples: Sequence[Example], hashes: Collection[int]) -> list[Example]:
    return [example for example in examples if hash_of(example) not in hashes]


def _has_two_classes(examples: Sequence[Example]) -> bool:
    return len({example.label for example in examples}) > 1


def _require_trainable(examples: Sequence[Example], name: str) -> None:
    classes = Counter(_labels_by_pair(examples).values())
    if classes.total() < MIN_PAIRS:
        raise THNetError(
            "Training needs at least {needed} different labelled pairs that are in no dev or test file; {file} has "
            "{count}. Add more rows.",
            needed=MIN_PAIRS,
            file=name,
            count=classes.total(),
        )
    if sum(count >= MIN_OF_A_CLASS for count in classes.values()) < 2:
        raise THNetError(
            "Nearly every pair in {file} has the same label. Add at least {needed} pairs of another class.",
            file=name,
            needed=MIN_OF_A_CLASS,
        )


def _require_measurable(given: Sequence[Example], file: Message) -> None:
    if given and (len(given) < MIN_IN_FILE or not _has_two_classes(given)):
        raise THNetError(
            "{file} needs at least {needed} labelled pairs, not all with the same label. Add rows, or leave it out.",
            file=file,
            needed=MIN_IN_FILE,
        )


def _require_unseen(held_out: Sequence[Example]) -> None:
    if not _has_two_classes(held_out):
        raise THNetError(
            "This model was already tuned on nearly all of these pairs, so too few can be held out to measure it. "
            "Add new pairs of each class, or start from another model."
        )
