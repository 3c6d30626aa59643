"""What the views of the Match page share."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from thnet.analysis.lists import SentenceList
from thnet.language import t
from thnet.messages import Message
from thnet.paths import content_of
from thnet.reports.match.tables import TitledCells
from thnet.ui.display import plain
from thnet.ui.downloads import download_button
from thnet.ui.widgets import SHOWN_CHARACTERS, SHOWN_COLUMNS, SHOWN_ROWS
from thnet.workspace.jobs.job import Job

ROW_HEIGHT, HEADER_HEIGHT = 30, 38
_WIDEST = 360
_OWN_COLUMNS = 6  # The most that a table has before the user's.


def threshold_slider(start: float, *, key: str, help: str) -> float:
    """`start` until it is moved, so that the page and the command agree to the last digit."""
    shown = round(100 * start)
    look: dict[str, Any] = {"format": "%d%%", "help": help, "width": 220}
    chosen = st.slider(t("Threshold"), 0, 100, shown, key=f"{key}_{shown}", persist_state="page", **look)
    return start if chosen == shown else chosen / 100


def match_threshold(start: float, *, key: str) -> float:
    help_text = t("An entry is a match if it is at least this likely to be right. Raise it for fewer wrong matches.")
    return threshold_slider(start, key=key, help=help_text)


def search_box(*, key: str) -> str:
    return st.text_input(t("Search"), key=key, icon=":material/search:", width=200).strip()


def holding(sentences: SentenceList, wanted: str) -> np.ndarray:
    """Whether each row's sentence holds the text that the visitor looks for."""
    return np.array([wanted.lower() in row.text(sentences.column).lower() for row in sentences.rows])


def limit_rows(positions: np.ndarray) -> np.ndarray:
    if len(positions) > SHOWN_ROWS:
        text = t(
            "The first {shown:,} of {count:,} are shown. The download has all.", shown=SHOWN_ROWS, count=len(positions)
        )
        st.caption(text)
    return positions[:SHOWN_ROWS]


def other_columns(sentences: SentenceList, positions: np.ndarray) -> list[TitledCells]:
    return [
        (sentences.table.columns[column], [sentences.rows[position].text(column) for position in positions])
        for column in sentences.other_columns[:SHOWN_COLUMNS]
    ]


def show_table(columns: list[TitledCells], *, visible: int = 7, **options: Any) -> Any:
    """visible: the rows that are seen without scrolling. options: those of `st.dataframe`."""
    columns = columns[: _OWN_COLUMNS + SHOWN_COLUMNS]
    cells = {
        str(number): [cell[:SHOWN_CHARACTERS] if isinstance(cell, str) else cell for cell in values]
        for number, (_, values) in enumerate(columns)
    }
    return st.dataframe(
        pd.DataFrame(cells),
        hide_index=True,
        column_config={
            str(number): st.column_config.Column(title, width=_width(title, values))
            for number, (title, values) in enumerate(columns)
        },
        row_height=ROW_HEIGHT,
        height=HEADER_HEIGHT + ROW_HEIGHT * min(len(columns[0][1]), visible),
        **options,
    )


def _width(title: str, cells: Sequence[Any]) -> int:
    """In pixels, for most of the first cells. Streamlit's own choice makes a column of long texts the narrowest."""
    lengths = [_text_width(str(cell)[:SHOWN_CHARACTERS]) for cell in cells[:50]]
    return min(_WIDEST, round(24 + max(_text_width(title), np.quantile(lengths, 0.8))))


def _text_width(text: str) -> int:
    return sum(7 if character.isascii() else 14 for character in text)


def pick_row(columns: list[TitledCells], *, key: str, start: int = 0, visible: int = 7) -> int:
    """A table, and the row that is selected. A table with new content starts again at `start`."""
    content = hashlib.sha256(repr(columns[:2]).encode()).hexdigest()[:12]
    event = show_table(
        columns,
        visible=visible,
        key=f"{key}_{content}",
        on_select="rerun",
        selection_mode="single-row-required",
        selection_default={"selection": {"rows": [start]}},
    )
    return event.selection.rows[0] if event.selection.rows else start


def headline(text: str, job: Job) -> None:
    """A job's result in a sentence, and the model that it is of."""
    with st.container(gap=None):
        st.markdown(f"**{plain(text)}**")
        st.caption(plain(job.setup.line()))


def show_warnings(warnings: Iterable[Message]) -> None:
    for warning in warnings:
        st.warning(plain(warning), icon=":material/warning:")


def download_menu(label: str, stem: str, write: Callable[[Path], None], *, disabled: bool = False) -> None:
    with st.popover(label, icon=":material/download:", key=f"match_download_{stem}", disabled=disabled):
        download_buttons(stem, write)


def download_buttons(stem: str, write: Callable[[Path], None]) -> None:
    for title, suffix in (("Excel", "xlsx"), ("CSV", "csv")):
        name = f"{stem}.{suffix}"
        download_button(title, partial(content_of, write, name), name, key=f"match_{stem}_{suffix}", width="stretch")
