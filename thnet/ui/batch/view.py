"""A finished job as the page holds it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.compute
import pyarrow.parquet
import streamlit as st

from thnet.analysis.evaluation import Evaluation
from thnet.analysis.results import TableResults
from thnet.analysis.verdicts import Rule
from thnet.messages import THNetError
from thnet.workspace.jobs.batch import CELLS, RESULTS, BatchRequest
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.records import Status
from thnet.workspace.jobs.result_files import DAMAGED, load_results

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
    def stem(self) -> str:
        """The start of a download's name."""
        return Path(self.request.table["name"]).stem[:80]

    @property
    def other_columns(self) -> list[int]:
        return [index for index in range(self.cells.num_columns) if index not in vars(self.request.columns).values()]

    def search(self, text: str) -> np.ndarray:
        """(rows,): whether any cell holds `text`."""
        found = np.zeros(self.cells.num_rows, bool)
        for column in self.cells.columns:
            found |= pyarrow.compute.match_substring(column, text, ignore_case=text.lower() != text.upper()).to_numpy()
        return found


@st.cache_resource(max_entries=4, ttl=KEEP_SECONDS, show_spinner=False)
def load(folder: Path, seconds: float) -> tuple[TableResults, pyarrow.Table]:
    """seconds: how long the job ran, which tells one run of it from the next."""
    try:
        return load_results(folder / RESULTS), pyarrow.parquet.ParquetFile(folder / CELLS).read()
    except (OSError, pyarrow.ArrowException):
        raise THNetError(DAMAGED) from None
