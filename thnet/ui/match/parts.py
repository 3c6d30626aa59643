"""What the views of matches and of groups share."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from thnet.analysis.lists import SentenceList
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.messages import Message
from thnet.paths import content_of
from thnet.reports.pair.cards import percent
from thnet.ui.display import guard, plain, section
from thnet.ui.explore.evidence import model_line, show_explanation
from thnet.ui.models import shared_matcher
from thnet.ui.widgets import SHOWN_CHARACTERS, SHOWN_COLUMNS, SHOWN_ROWS, kept
from thnet.workspace.jobs.job import Job

Column = tuple[str, Sequence[Any]]  # A title and its cells. Users' titles may repeat ours.


def threshold_slider(start: float, *, key: str) -> float:
    """`start` until it is moved, so that the page and the command agree to the last digit."""
    shown = round(start, 2)
    help_text = t("The least probability that counts as the same. Raise it for fewer and safer results.")
    chosen = st.slider(t("Threshold"), 0.0, 1.0, shown, 0.01, key=f"{key}_{shown}", help=help_text, width=220)
    return start if chosen == shown else chosen


def search_box(sentences: SentenceList, *, key: str) -> np.ndarray:
    """Which rows hold the text that the visitor looks for."""
    wanted = st.text_input(t("Search"), key=key, icon=":material/search:", width=220).strip().lower()
    return np.array([wanted in row.text(sentences.column).lower() for row in sentences.rows])


def limit_rows(positions: np.ndarray) -> np.ndarray:
    if len(positions) > SHOWN_ROWS:
        text = t(
            "The first {shown:,} of {count:,} are shown. The download has all.", shown=SHOWN_ROWS, count=len(positions)
        )
        st.caption(text)
    return positions[:SHOWN_ROWS]


def texts(sentences: SentenceList, positions: Sequence[int] | np.ndarray, column: int | None = None) -> list[str]:
    column = sentences.column if column is None else column
    return [sentences.rows[position].text(column)[:SHOWN_CHARACTERS] for position in positions]


def other_columns(sentences: SentenceList, positions: np.ndarray) -> list[Column]:
    columns = sentences.other_columns[:SHOWN_COLUMNS]
    return [(sentences.table.columns[column], texts(sentences, positions, column)) for column in columns]


def probability_column(probabilities: np.ndarray) -> Column:
    return t("Probability"), ["" if np.isnan(chance) else percent(chance) for chance in probabilities]


def pick_row(columns: list[Column], *, key: str, start: int = 0, visible: int = 7) -> int:
    """A table, and the row that is selected. A table with new content starts again at `start`."""
    cells = pd.DataFrame({str(number): values for number, (_, values) in enumerate(columns)})
    content = hashlib.sha256(repr(columns[:2]).encode()).hexdigest()[:12]
    event = st.dataframe(
        cells,
        hide_index=True,
        column_config={str(number): title for number, (title, _) in enumerate(columns)},
        row_height=30,
        height=38 + 30 * min(len(cells), visible),
        key=f"{key}_{content}",
        on_select="rerun",
        selection_mode="single-row-required",
        selection_default={"selection": {"rows": [start]}},
    )
    return event.selection.rows[0] if event.selection.rows else start


def explain(matcher: Callable[[], Matcher], first: str, second: str, *, listed: float, threshold: float) -> None:
    section(t("Why"), t("The explanation of the row that is selected above."))
    with guard():
        show_explanation(matcher().with_threshold(threshold), first, second, listed=listed, key="match")


def job_matcher(job: Job) -> Matcher:
    """The model, task and words that the job ran with, whatever the sidebar now says."""
    parameters = job.parameters
    model = shared_matcher(parameters["model"])
    return kept(
        "match_model", (job.id, model), lambda: model.with_task(parameters["task"]).with_words(parameters["words"])
    )


def show_job_model(job: Job) -> None:
    st.caption(plain(model_line(job.parameters["model"], job.parameters["task"])))


def warn_unread(sentences: SentenceList, notes: dict[int, Message]) -> None:
    if notes:
        st.warning(plain(sentences.unread(notes)), icon=":material/warning:")


def download_menu(label: str, stem: str, write: Callable[[Path], None]) -> None:
    with st.popover(label, icon=":material/download:", key=f"match_download_{stem}"):
        for title, name in (("Excel", f"{stem}.xlsx"), ("CSV", f"{stem}.csv")):
            st.download_button(
                title, partial(content_of, write, name), name, key=name, on_click="ignore", width="stretch"
            )
