"""A study's folder read back: means and spreads over seeds, paired differences, and what they come to."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean, stdev

import numpy as np
from numpy.typing import NDArray

from thnet.analysis.differences import describe, is_measurable, paired_difference
from thnet.analysis.metrics import Estimate
from thnet.messages import Message, THNetError
from thnet.paths import atomic
from thnet.studies.catalogue import Variant
from thnet.studies.planning import StudyRun, plan
from thnet.studies.request import StudyRequest
from thnet.studies.runs import FORMAT_VERSION, RunResult
from thnet.tables.cells import Cell

RUNS, MANIFEST = "runs", "study.json"
COLUMNS = ["study", "variant", "seed", "accuracy", "f1", "dev_accuracy", "gamma", "train_pairs", "test_pairs"]
COLUMNS += ["parameters", "seconds", "device"]
BANDS = {(1, 15): Message("1-15 characters"), (16, 50): Message("16-50 characters")}
BANDS |= {(51, 10**6): Message("Over 50 characters")}
_LEAST_IN_BAND = 10

Finished = Mapping[str, Mapping[int, RunResult]]  # By variant's key, then by seed


@dataclass(frozen=True)
class Manifest:
    """What a folder's runs were made from. It holds none of the text."""

    fingerprint: str
    request: StudyRequest
    name: str
    train_pairs: int
    lengths: list[int]  # Of each test pair
    majority: list[int]  # 1 where a test pair has the commonest class of the training pairs

    def save(self, folder: Path) -> None:
        with atomic(folder / RUNS / MANIFEST) as draft:
            draft.write_text(json.dumps({"format_version": FORMAT_VERSION} | asdict(self)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Manifest | None:
        try:
            stored = json.loads((folder / RUNS / MANIFEST).read_bytes())
            current = stored.pop("format_version") == FORMAT_VERSION
            return cls(**stored | {"request": StudyRequest(**stored["request"])}) if current else None
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None


@dataclass(frozen=True)
class Line:
    """One variant over its seeds."""

    key: str
    title: Message | str
    group: Message | str
    accuracies: list[float]
    f1: float | None  # None for a part of the test pairs
    test_pairs: int
    parameters: int
    seconds: float  # Of one run
    against: Message | str = ""
    difference: Estimate | None = None

    @property
    def accuracy(self) -> float:
        return fmean(self.accuracies)

    @property
    def spread(self) -> float | None:
        """The standard deviation over seeds."""
        return stdev(self.accuracies) if len(self.accuracies) > 1 else None

    @property
    def name(self) -> Message | str:
        return full_name(self.title, self.group)

    @property
    def sentence(self) -> Message | None:
        return describe(self.name, self.against, self.difference) if self.difference else None


@dataclass(frozen=True)
class StudyResults:
    """Of the runs that have finished so far."""

    manifest: Manifest
    outcomes: list[tuple[StudyRun, RunResult]]
    lines: list[Line]

    @classmethod
    def load(cls, folder: Path) -> StudyResults:
        manifest = Manifest.load(folder)
        if manifest is None:
            raise THNetError("This study's files are missing or damaged. Run it again.")
        found = [(run, RunResult.load(run_file(folder, run))) for run in plan(manifest.request)]
        outcomes = [(run, outcome) for run, outcome in found if outcome]
        variants = list({run.variant.key: run.variant for run, _ in outcomes}.values())
        finished = {v.key: {run.seed: outcome for run, outcome in outcomes if run.variant == v} for v in variants}
        if manifest.request.study == "length":
            return cls(manifest, outcomes, by_length(variants, finished, manifest.lengths))
        return cls(manifest, outcomes, summarise(variants, finished))

    @property
    def complete(self) -> bool:
        return len(self.outcomes) == len(plan(self.manifest.request))

    @property
    def conclusion(self) -> Message:
        """The one sentence to take away."""
        compared = [(line.sentence, line.difference) for line in self.lines if line.sentence and line.difference]
        clear = [(sentence, difference) for sentence, difference in compared if is_measurable(difference)]
        if len(compared) == 1:
            return compared[0][0]
        if not compared:
            return Message("There is nothing to compare yet.")
        if not clear:
            return Message("There is no measurable difference in any of the {count} comparisons.", count=len(compared))
        if self.manifest.request.study == "baselines":
            best = max(self.lines, key=lambda line: line.accuracy)
            rivals = [line for line in self.lines if line is not best]
            second = max(rivals, key=lambda line: line.accuracy)
            lead = describe(best.name, second.name, paired_difference(*map(self._correct, (best.key, second.key))))
            return Message("The two most accurate: {sentence}", sentence=lead)
        return Message(
            "A measurable difference in {clear} of {count} comparisons. The largest: {sentence}",
            clear=len(clear),
            count=len(compared),
            sentence=max(clear, key=lambda item: abs(item[1].value))[0],
        )

    @property
    def floor(self) -> float:
        """The accuracy of always answering with the commonest class."""
        return fmean(self.manifest.majority)

    @property
    def cautions(self) -> list[Message]:
        majority, notes = np.array([self.manifest.majority], bool), []
        if not any(paired_difference(self._correct(line.key), majority).low > 0 for line in self.lines):
            notes.append(
                Message(
                    "No variant clearly beats always giving the commonest answer ({floor:.1%}), so these comparisons "
                    "say little. More pairs or the full budget may help.",
                    floor=self.floor,
                )
            )
        if self.manifest.request.seeds == 1:
            notes.append(Message("With one seed, the intervals leave out the luck of training."))
        return notes

    def rows(self) -> list[list[Cell]]:
        """Under `COLUMNS`: a row for each run."""
        return [
            [
                self.manifest.request.study,
                run.variant.key,
                run.seed,
                *(round(share, 4) for share in (outcome.accuracy, outcome.f1, outcome.dev_accuracy)),
                None if outcome.gamma is None else round(outcome.gamma, 3),
                *(
                    outcome.train_pairs,
                    outcome.test_pairs,
                    outcome.parameters,
                    round(outcome.seconds, 1),
                    outcome.device,
                ),
            ]
            for run, outcome in self.outcomes
        ]

    def _correct(self, key: str) -> NDArray[np.bool_]:
        return np.array([outcome.correct for run, outcome in self.outcomes if run.variant.key == key])


def run_file(folder: Path, run: StudyRun) -> Path:
    return folder / RUNS / f"{run.name}.json"


def full_name(title: Message | str, group: Message | str) -> Message | str:
    return Message("{title} ({group})", title=title, group=group) if group else title


def summarise(variants: Iterable[Variant], finished: Finished, inside: NDArray[np.bool_] | None = None) -> list[Line]:
    """inside: the test pairs to count, if not all."""
    by_key = {variant.key: variant for variant in variants if finished.get(variant.key)}
    rows = slice(None) if inside is None else inside
    lines = []
    for key, variant in by_key.items():
        runs = list(finished[key].values())
        line = Line(
            key,
            variant.title,
            variant.group,
            accuracies=[float(run.correct[rows].mean()) for run in runs],
            f1=fmean(run.f1 for run in runs) if inside is None else None,
            test_pairs=len(runs[0].correct[rows]),
            parameters=runs[0].parameters,
            seconds=fmean(run.seconds for run in runs),
        )
        if other := by_key.get(variant.against or ""):
            sides = (np.array([run.correct[rows] for run in finished[side.key].values()]) for side in (variant, other))
            line = replace(line, against=other.title, difference=paired_difference(*sides))
        lines.append(line)
    return lines


def by_length(variants: Sequence[Variant], finished: Finished, lengths: Sequence[int]) -> list[Line]:
    """The same runs, counted on the test pairs of each band. A band with under ten pairs is left out."""
    sizes = np.array(lengths)
    bands = {title: (low <= sizes) & (sizes <= high) for (low, high), title in BANDS.items()}
    lines = [
        replace(line, group=title)
        for title, inside in bands.items()
        if inside.sum() >= _LEAST_IN_BAND
        for line in summarise(variants, finished, inside)
    ]
    return lines or summarise(variants, finished)
