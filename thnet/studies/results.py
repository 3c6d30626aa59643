"""A study's folder read back, and what its runs come to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

import numpy as np

from thnet.analysis.differences import describe, is_measurable, paired_difference
from thnet.analysis.tuned_pairs import UNRECORDED
from thnet.messages import Message, THNetError
from thnet.studies.catalogue import STUDIES, Variant
from thnet.studies.manifest import Manifest, manifest_file, run_file
from thnet.studies.planning import StudyRun, plan
from thnet.studies.request import BUDGETS
from thnet.studies.runs import UNSEEDED, RunResult
from thnet.studies.summaries import Finished, VariantSummary, by_length, by_size, correct_by_seed, summarise
from thnet.tables.cells import Cell

COLUMNS = ["study", "variant", "seed", "accuracy", "f1", "dev_accuracy", "gamma", "train_pairs", "test_pairs"]
COLUMNS += ["parameters", "seconds", "device"]


@dataclass(frozen=True)
class StudyResults:
    """Of the runs that have finished so far."""

    manifest: Manifest
    runs: list[tuple[StudyRun, RunResult]]

    @classmethod
    def load(cls, folder: Path) -> StudyResults:
        manifest = Manifest.load_or_none(manifest_file(folder))
        if manifest is None:
            raise THNetError("This study's files are missing or damaged. Run it again.")
        found = [(run, RunResult.load_or_none(run_file(folder, run))) for run in plan(manifest.request)]
        return cls(manifest, [(run, result) for run, result in found if result])

    @property
    def complete(self) -> bool:
        return len(self.runs) == len(plan(self.manifest.request))

    @cached_property
    def summaries(self) -> list[VariantSummary]:
        if self.manifest.request.study == "length":
            return by_length(self._variants, self._finished, self.manifest.lengths)
        return summarise(self._variants, self._finished)

    @cached_property
    def sizes_compared(self) -> list[VariantSummary]:
        return by_size(self._variants, self._finished) if self.manifest.request.study == "size" else []

    @property
    def sentences(self) -> list[Message]:
        """One for each comparison."""
        return [summary.sentence for summary in self.sizes_compared + self.summaries if summary.sentence]

    @property
    def conclusion(self) -> Message:
        """What to take away."""
        finding = self._finding()
        if self.sizes_compared:
            sizes = self.sizes_compared[-1].sentence
            finding = Message("More labels: {sizes} HowNet: {hownet}", sizes=sizes, hownet=finding)
        if self.complete:
            return finding
        return Message(
            "This study is partial: {done} of {count} runs have results. {finding}",
            done=len(self.runs),
            count=len(plan(self.manifest.request)),
            finding=finding,
        )

    @property
    def floor(self) -> float:
        """The accuracy of always answering with the commonest class."""
        return fmean(self.manifest.majority)

    @property
    def cautions(self) -> list[Message]:
        notes = []
        majority = np.array(self.manifest.majority, bool)
        if not any(paired_difference(correct_by_seed(runs), majority).low > 0 for runs in self._finished.values()):
            notes.append(
                Message(
                    "No variant clearly beats always giving the commonest answer ({floor:.1%}), so these comparisons "
                    "say little. More pairs or the full budget may help.",
                    floor=self.floor,
                )
            )
        if min(self._seed_counts) == 1:
            notes.append(Message("With one seed, the intervals leave out the luck of training."))
        starts_from_model = any(run.variant.design.start_from for run, _ in self.runs)
        if starts_from_model and not self.manifest.surely_held_out:
            notes.append(UNRECORDED)
        return notes

    @property
    def method(self) -> Message:
        request = self.manifest.request
        fewest, most = min(self._seed_counts), max(self._seed_counts)
        seeds: Message | str = str(most) if fewest == most else f"{fewest}-{most}"
        if not self.complete:
            seeds = Message("{seeds} of {planned} planned", seeds=seeds, planned=request.seeds)
        return Message(
            "{method} Budget: {budget}, with {train:,} training pairs and {test:,} test pairs. Seeds: {seeds}; ± is "
            "their standard deviation. Always giving the commonest answer scores {floor:.1%}.",
            method=request.method,
            budget=BUDGETS[request.budget].title,
            train=self.manifest.train_pairs,
            test=len(self.manifest.lengths),
            seeds=seeds,
            floor=self.floor,
        )

    def rows(self) -> list[list[Cell]]:
        """Under `COLUMNS`: a row for each run."""
        return [
            [
                self.manifest.request.study,
                run.variant.key,
                run.seed,
                round(result.accuracy, 4),
                round(result.f1, 4),
                round(result.dev_accuracy, 4),
                None if result.gamma is None else round(result.gamma, 3),
                result.train_pairs,
                result.test_pairs,
                result.parameters,
                round(result.seconds, 1),
                result.device,
            ]
            for run, result in self.runs
        ]

    @cached_property
    def _variants(self) -> list[Variant]:
        return list(STUDIES[self.manifest.request.study].variants(self.manifest.request))

    @cached_property
    def _finished(self) -> Finished:
        finished: dict[str, dict[int, RunResult]] = {}
        for run, result in self.runs:
            finished.setdefault(run.variant.key, {})[run.seed] = result
        return finished

    @property
    def _seed_counts(self) -> list[int]:
        """Of each variant that has results, and whose results depend on a seed."""
        seeded = {run.variant.key for run, _ in self.runs if run.variant.model not in UNSEEDED}
        return [len(self._finished[key]) for key in seeded] or [0]

    def _finding(self) -> Message:
        differences = {s.sentence: s.difference for s in self.summaries if s.sentence and s.difference}
        clear = [sentence for sentence, difference in differences.items() if is_measurable(difference)]
        if not differences:
            return Message("There is nothing to compare yet.")
        if len(differences) == 1:
            return next(iter(differences))
        if not clear:
            return Message(
                "There is no measurable difference in any of the {count} comparisons.", count=len(differences)
            )
        if self.manifest.request.study == "baselines":
            best, second, *_ = sorted(self.summaries, key=lambda summary: -summary.accuracy)
            lead = paired_difference(*(correct_by_seed(self._finished[each.key]) for each in (best, second)))
            return Message("The two most accurate: {sentence}", sentence=describe(best.name, second.name, lead))
        return Message(
            "A measurable difference in {clear} of {count} comparisons. The largest: {sentence}",
            clear=len(clear),
            count=len(differences),
            sentence=max(clear, key=lambda sentence: abs(differences[sentence].value)),
        )
