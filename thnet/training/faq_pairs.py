"""An FAQ as training data: some phrasings are held out, and the others are paired with each other."""

from __future__ import annotations

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from thnet.analysis.shortlist import Index
from thnet.analysis.tuned_pairs import TunedPairs, bare_form, pair_hash
from thnet.inference.matcher import Encoded, Matcher
from thnet.messages import Message, THNetError
from thnet.model.config import Task
from thnet.model.inputs import acceptable
from thnet.tables import names
from thnet.tables.cells import filled
from thnet.tables.columns import named
from thnet.tables.faq import FaqTable
from thnet.tables.labels import holds_labels
from thnet.tables.reader import Table
from thnet.training.examples import Example
from thnet.training.splits import DEV, MIN_PAIRS, TEST, HeldOutPart, Splits

MIN_FURTHER_PHRASINGS = MIN_PAIRS
_FEWEST_HELD_OUT = 4
_ENOUGH_PAIRS, _MOST_PAIRS = 1200, 20_000
_MOST_PARTNERS = 6  # Of each kind, for one phrasing
_RIVALS = 15  # The nearest phrasings, among which those of other entries make the hard pairs


def is_faq(table: Table) -> bool:
    """Whether the columns' names make it an FAQ or a table of intents. In doubt it is taken for labelled pairs."""
    columns = ([row.text(column) for row in table.sample] for column in range(len(table.columns)))
    if any(holds_labels(filled(texts)) for texts in columns) or names.numbers_both_sentences(table.header or []):
        return False
    if labels := named(table, names.LABEL):
        return len(table.columns) == 2 and len(labels) == 1  # A text, and its intent as the label
    return bool(named(table, f"{names.INTENT}|{names.ANSWER}|{names.PHRASINGS}"))


class Phrasing(NamedTuple):
    text: str
    entry: int
    key: str  # Its bare form

    @property
    def hash(self) -> int:
        """As a model's record of tuned pairs holds it: a pair of one sentence."""
        return pair_hash([self.key])


@dataclass(frozen=True)
class FaqSplits:
    """An entry's first question is always in `train`, and no phrasing is in two of the three."""

    name: str
    train: list[Phrasing]
    dev: list[Phrasing]
    test: list[Phrasing]
    notes: list[Message]

    @classmethod
    def of(cls, faq: FaqTable, start: Matcher) -> FaqSplits:
        """Refuses an FAQ that cannot teach or measure. No phrasing that `start` was tuned on is tested."""
        phrasings = _usable_phrasings(faq, start.max_length)
        firsts = {phrasing.entry: phrasing for phrasing in reversed(phrasings)}
        further = [phrasing for phrasing in phrasings if phrasing is not firsts[phrasing.entry]]
        if len(firsts) < 2 or len(further) < MIN_FURTHER_PHRASINGS:
            raise THNetError(
                "Training on an FAQ needs two entries or more, and {needed} phrasings beyond each entry's first "
                "question; {file} has {count}. Add more ways to ask each question.",
                needed=MIN_FURTHER_PHRASINGS,
                file=faq.table.name,
                count=len(further),
            )
        tuned = TunedPairs.of(start.checkpoint)
        test = _draw(further, TEST, barred=tuned.trained | tuned.dev)
        dev = _draw(further, DEV, barred=tuned.trained | {phrasing.hash for phrasing in test})
        held_out = {*test, *dev}
        train = [phrasing for phrasing in phrasings if phrasing not in held_out]

        notes = [tuned.caution] if tuned.caution else []
        if left_out := sum(len(entry.phrasings) for entry in faq.entries) - len(phrasings):
            notes.append(Message("Phrasings left out as repeats, or as too long: {count:,}.", count=left_out))
        if faq.left_out:
            notes.append(Message("Rows that are in no entry: {count:,}.", count=len(faq.left_out)))
        return cls(faq.table.name, train, dev, test, notes)

    @property
    def tuned(self) -> TunedPairs:
        return TunedPairs(
            trained=frozenset(phrasing.hash for phrasing in self.train),
            dev=frozenset(phrasing.hash for phrasing in self.dev),
        )

    @property
    def mean_length(self) -> float:
        return fmean(len(phrasing.key) for phrasing in self.train)

    @property
    def summary(self) -> Message:
        return Message(
            "{train:,} phrasings train the model, {dev:,} choose the epoch, and {test:,} are held out to measure it.",
            train=len(self.train),
            dev=len(self.dev),
            test=len(self.test),
        )

    @property
    def training_pairs(self) -> int:
        """About how many `pairs` makes."""
        return min(2 * _partners(len(self.train)) * len(self.train), _MOST_PAIRS)

    def pairs(self, task: str, start: Matcher) -> Splits:
        """Each train or dev phrasing beside train phrasings: as many of its own entry as of others."""
        pairing = _Pairing(self.train, task, start)
        return Splits(self.name, (Task(task),), pairing.pairs_of(self.train), pairing.pairs_of(self.dev), [])


class _Pairing:
    def __init__(self, partners: Sequence[Phrasing], task: str, start: Matcher) -> None:
        self.partners, self.task, self.start = partners, task, start
        self.index = Index(start, [phrasing.text for phrasing in partners])
        self.at_place = dict(zip(self.index.places.tolist(), partners, strict=True))
        self.by_entry: dict[int, list[Phrasing]] = {}
        for phrasing in partners:
            self.by_entry.setdefault(phrasing.entry, []).append(phrasing)
        self.entries = list(self.by_entry)
        self.random = random.Random(0)

    def pairs_of(self, phrasings: Sequence[Phrasing]) -> list[Example]:
        count = _partners(len(self.partners))
        matchable = [phrasing for phrasing in phrasings if self.by_entry[phrasing.entry] != [phrasing]]
        chosen = self.random.sample(matchable, min(len(matchable), _MOST_PAIRS // (2 * count)))
        examples = []
        for phrasing, nearest in zip(chosen, self._nearest(chosen), strict=True):
            rivals = [other for other in nearest if other.entry != phrasing.entry]
            for _ in range(count):
                examples.append(Example(phrasing.text, self._of_its_entry(phrasing).text, 1, self.task))
                hard = rivals and self.random.random() < 0.5
                other = rivals.pop() if hard else self._of_another_entry(phrasing)
                examples.append(Example(phrasing.text, other.text, 0, self.task))
        return examples

    def _nearest(self, phrasings: Sequence[Phrasing]) -> list[list[Phrasing]]:
        """For each, the partners that the starting model finds most alike, in random order."""
        encoded = [found for found in self.start.encode([p.text for p in phrasings]) if isinstance(found, Encoded)]
        nearest = [[self.at_place[place] for place in row] for row in self.index.nearest(encoded, _RIVALS).tolist()]
        return [self.random.sample(row, len(row)) for row in nearest]

    def _of_its_entry(self, phrasing: Phrasing) -> Phrasing:
        two = self.random.sample(self.by_entry[phrasing.entry], min(2, len(self.by_entry[phrasing.entry])))
        return next(other for other in two if other != phrasing)

    def _of_another_entry(self, phrasing: Phrasing) -> Phrasing:
        entry = next(entry for entry in self.random.sample(self.entries, 2) if entry != phrasing.entry)
        return self.random.choice(self.by_entry[entry])


def _usable_phrasings(faq: FaqTable, limit: int) -> list[Phrasing]:
    """Those that the model can read. One that is repeated stays with its first entry."""
    distinct: dict[str, Phrasing] = {}
    for position, entry in enumerate(faq.entries):
        for text in entry.phrasings:
            if isinstance(acceptable(text, limit), str):
                key = bare_form(text)
                distinct.setdefault(key, Phrasing(text, position, key))
    return list(distinct.values())


def _draw(phrasings: Sequence[Phrasing], part: HeldOutPart, *, barred: Collection[int]) -> list[Phrasing]:
    """Those whose lot falls within the part's share, or the few with the lowest lots."""
    share = min(part.share, part.most / len(phrasings))
    drawn = sorted((part.lot([phrasing.key]), phrasing) for phrasing in phrasings if phrasing.hash not in barred)
    if len(drawn) < _FEWEST_HELD_OUT:
        raise THNetError(
            "This model was already tuned on nearly all of these phrasings, so too few can be held out to measure it. "
            "Add new phrasings, or start from another model."
        )
    wanted = max(_FEWEST_HELD_OUT, sum(lot < share for lot, _ in drawn))
    return [phrasing for _, phrasing in drawn[:wanted]]


def _partners(phrasings: int) -> int:
    """A small FAQ gets more pairs from each phrasing."""
    return min(max(1, round(_ENOUGH_PAIRS / (2 * phrasings))), _MOST_PARTNERS)
