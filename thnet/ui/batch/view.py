"""A finished job as the page holds it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import altair as alt
import numpy as np
import pyarrow
import pyarrow.compute
import pyarrow.parquet
import streamlit as st

from thnet.analysis.evaluation import Evaluation
from thnet.analysis.results import TableResults
from thnet.analysis.slices import Slicing, group_by_trait, group_by_values
from thnet.analysis.verdicts import Rule
from thnet.language import t
from thnet.messages import THNetError
from thnet.ui.downloads import chart_downloads
from thnet.workspace.jobs.batch import CELLS, RESULTS, BatchRequest
from thnet.workspace.jobs.batch_results import load_results
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.records import Status
from thnet.workspace.jobs.result_files import DAMAGED

KEEP_SECONDS = 600


@dataclass(frozen=True)
class View:
    job: Job
    status: Status
    request: BatchRequest
    results: TableResults
    cells: pyarrow.Table  # The user's columns, as text.
    rules: list[Rule]  # One for each run, as the visitor has set them.
    evaluations: list[Evaluation]  # One for each run, or none without labels.

    @property
    def rule(self) -> Rule:
        return self.rules[0]

    @property
    def probabilities(self) -> np.ndarray:
        return self.results.runs[0].scores.probabilities

    @property
    def verdicts(self) -> np.ndarray:
        return self.rule.decide(self.probabilities)

    @property
    def shown_labels(self) -> list[str]:
        """With same or entailment first. A graded task shows none."""
        rule = self.rule
        return [] if rule.graded else sorted(rule.labels, key=lambda label: label != rule.labels[rule.positive])

    @property
    def score_title(self) -> str:
        return t("Similarity") if self.rule.graded else t("Probability")

    @property
    def measured(self) -> np.ndarray | None:
        return self.evaluations[0].measured if self.evaluations else None

    @property
    def stem(self) -> str:
        """The start of a download's name: the file, and the lexicon unless it is the model's own."""
        names = [self.request.table["name"], self.results.runs[0].lexicon]
        return "_".join(Path(name).stem[:80] for name in names if name)

    @property
    def other_columns(self) -> list[int]:
        chosen = self.request.columns
        used = (chosen.first, chosen.second, chosen.label)
        return [index for index in range(self.cells.num_columns) if index not in used]

    def slicing(self, by: str | int) -> Slicing:
        """by: a trait, or the index of a column."""
        if isinstance(by, str):
            return group_by_trait(self.results, by)
        return group_by_values(self.cells.column(by).to_pandas())

    def search(self, text: str) -> np.ndarray:
        """(rows,): whether any cell holds `text`."""
        found = np.zeros(self.cells.num_rows, bool)
        for column in self.cells.columns:
            found |= pyarrow.compute.match_substring(column, text, ignore_case=text.lower() != text.upper()).to_numpy()
        return found


def show_chart(chart: alt.LayerChart, name: str) -> None:
    st.altair_chart(chart, width="stretch")
    chart_downloads(chart, name, key=f"batch_{name}")


@st.cache_resource(max_entries=4, ttl=KEEP_SECONDS, show_spinner=False)
def load(job: Job, seconds: float) -> tuple[TableResults, pyarrow.Table]:
    """seconds: how long the job ran, which tells one run of it from the next."""
    try:
        results, cells = load_results(job.folder / RESULTS), pyarrow.parquet.ParquetFile(job.folder / CELLS).read()
    except (OSError, pyarrow.ArrowException):
        raise THNetError(DAMAGED) from None
    if results.labels and not results.labels.column:  # Results of format 1 do not name it.
        name = cells.column_names[job.parameters_as(BatchRequest).columns.label]
        results = replace(results, labels=replace(results.labels, column=name))
    return results, cells
