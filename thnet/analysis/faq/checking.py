"""What to mend in an FAQ: entries that overlap, phrasings under the wrong entry, and entries with too few."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from thnet.analysis.faq.evidence import SIGNALS, Evidence, gather_evidence
from thnet.analysis.faq.phrasings import NAME
from thnet.analysis.faq.trials import run_trials
from thnet.analysis.retrieval import Faq
from thnet.analysis.shortlist import UNREAD, Progress, quiet
from thnet.chunks import chunks
from thnet.messages import Message

ENOUGH_PHRASINGS = 3
OVERLAP = 0.25  # The mean probability that each of two entries' phrasings must give to the other.
MISPLACED = 0.7  # The probability that a phrasing must give to another entry.
TWIN = 0.8  # The same for an entry's only phrasing, which has nowhere else to go.
SHOWN_PAIRS = 3

Kind = Literal["overlap", "misplaced", "few"]
KIND_TITLES: dict[Kind, Message] = {
    "overlap": Message("Entries that overlap"),
    "misplaced": Message("Phrasings that sit better under another entry"),
    "few": Message("Entries with too few phrasings"),
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    entry: int
    other: int | None  # The entry that it overlaps, or that suits the phrasing better.
    examples: tuple[str, ...]  # With `other`: phrasings of the two entries in turn, each pair alike.
    message: Message


class _Pull(NamedTuple):
    """A phrasing, asked as a question, is drawn to another entry than its own."""

    probability: float
    row: int
    closest: int  # The other entry's row.


_Pulls = dict[tuple[int, int], list[_Pull]]  # By the phrasing's own entry, and the other.


def check_faq(faq: Faq, *, progress: Progress = quiet) -> list[Finding]:
    """The findings, by kind, and the worst of each kind first."""
    pulls: _Pulls = defaultdict(list)
    for pull in [*_pulls_when_left_out(faq, progress), *_pulls_of_only_phrasings(faq, progress)]:
        pulls[faq.phrasings.owners[pull.row].item(), faq.phrasings.owners[pull.closest].item()].append(pull)
    overlaps = _overlaps(faq, dict(pulls))
    # Where two entries overlap, moving phrasings between them mends nothing.
    others = [pull for (a, b), found in pulls.items() if (min(a, b), max(a, b)) not in overlaps for pull in found]
    return [
        *(_overlap(faq, *entries, found) for entries, found in overlaps.items()),
        *(_misplaced(faq, pull) for pull in sorted(others, reverse=True) if pull.probability >= MISPLACED),
        *_too_few(faq),
    ]


def _pulls_when_left_out(faq: Faq, progress: Progress) -> Iterator[_Pull]:
    for trial in run_trials(faq.phrasings, inside=len(faq.phrasings.texts), outside=0, progress=progress):
        yield from _pulls(faq, trial.asked, trial.evidence, least=0.05)


def _pulls_of_only_phrasings(faq: Faq, progress: Progress) -> Iterator[_Pull]:
    """An entry of one phrasing is asked with itself ruled out, among the entries that the network calls the same."""
    phrasings = faq.phrasings
    alone = np.flatnonzero((phrasings.sizes[phrasings.owners] == 1) & (phrasings.numbers != NAME))
    for done, rows in enumerate(map(np.array, chunks(alone, 500))):
        progress(500 * done, len(alone), Message("Comparing the entries"))
        evidence = gather_evidence([phrasings[row] for row in rows], phrasings, faq.learnt)
        others = evidence.entries != phrasings.owners[rows, None]
        same = evidence.signals[..., SIGNALS.index("pair")] > 0
        evidence = evidence._replace(
            entries=np.where(others, evidence.entries, UNREAD),
            eligible=evidence.eligible & others & same,
            identical=evidence.identical & others,
        )
        yield from _pulls(faq, rows, evidence, least=TWIN)


def _pulls(faq: Faq, rows: np.ndarray, evidence: Evidence, *, least: float) -> Iterator[_Pull]:
    probabilities = faq.calibration.probabilities(evidence)
    drawn = (probabilities >= least) & (evidence.entries != faq.phrasings.owners[rows, None])
    for question, place in np.argwhere(drawn):
        yield _Pull(
            probabilities[question, place].item(), rows[question].item(), evidence.closest[question, place].item()
        )


def _overlaps(faq: Faq, pulls: _Pulls) -> _Pulls:
    """Pairs of entries that draw each other's phrasings, or share one, with the pulls either way. Strongest first."""
    texts, sizes = faq.phrasings.texts, faq.phrasings.sizes
    strengths: dict[tuple[int, int], float] = {}
    for (entry, other), found in pulls.items():
        there = sum(pull.probability for pull in found) / sizes[entry]
        back = sum(pull.probability for pull in pulls.get((other, entry), [])) / sizes[other]
        shared = any(texts[pull.row] == texts[pull.closest] for pull in found)
        if shared or sizes[entry] == 1 or min(there, back) >= OVERLAP:
            strengths[min(entry, other), max(entry, other)] = there + back
    strongest = sorted(strengths, key=lambda entries: -strengths[entries])
    return {(a, b): pulls.get((a, b), []) + pulls.get((b, a), []) for a, b in strongest}


def _overlap(faq: Faq, entry: int, other: int, pulls: list[_Pull]) -> Finding:
    pairs = dict.fromkeys(tuple(sorted((pull.row, pull.closest))) for pull in sorted(pulls, reverse=True))
    examples = tuple(faq.phrasing(row) for pair in list(pairs)[:SHOWN_PAIRS] for row in pair)
    message = Message(
        "“{entry}” and “{other}” are asked in the same ways. Merge them, or make their phrasings differ.",
        entry=faq.title(entry),
        other=faq.title(other),
    )
    return Finding("overlap", entry, other, examples, message)


def _misplaced(faq: Faq, pull: _Pull) -> Finding:
    entry, other = faq.phrasings.owners[[pull.row, pull.closest]].tolist()
    message = Message(
        "“{phrasing}” is under “{entry}”, but sits better under “{other}”.",
        phrasing=faq.phrasing(pull.row),
        entry=faq.title(entry),
        other=faq.title(other),
    )
    return Finding("misplaced", entry, other, (faq.phrasing(pull.row), faq.phrasing(pull.closest)), message)


def _too_few(faq: Faq) -> Iterator[Finding]:
    sizes = faq.phrasings.sizes
    for entry in np.argsort(sizes, kind="stable").tolist():
        if 0 < sizes[entry] < ENOUGH_PHRASINGS:
            rows = [row for row in faq.phrasings.rows_of(entry) if faq.phrasings.numbers[row] != NAME]
            message = Message(
                "“{entry}” needs more ways to ask it: it has {count}, and {enough} or more match better.",
                entry=faq.title(entry),
                count=len(rows),
                enough=ENOUGH_PHRASINGS,
            )
            yield Finding("few", entry, None, tuple(map(faq.phrasing, rows)), message)
