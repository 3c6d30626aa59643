"""Downloading scored rows. A large file is written by a job, so that it does not hold up the server."""

from __future__ import annotations

import hashlib
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from thnet.language import t
from thnet.paths import content_of
from thnet.tables.workbook_writer import MAX_CELL
from thnet.ui.batch.view import View
from thnet.ui.display import guard, show_error
from thnet.workspace.jobs.batch import export, submit_export
from thnet.workspace.jobs.job import Job

INSTANT_CELLS = 200_000


def show_downloads(view: View, positions: np.ndarray | None, *, key: str) -> None:
    """Buttons for XLSX and CSV. positions: the rows to save, or None for all."""
    wanted = np.ones(view.cells.num_rows, bool)
    if positions is not None:
        wanted = np.isin(np.arange(len(wanted)), positions)
    for suffix, label in ((".xlsx", t("XLSX")), (".csv", t("CSV"))):
        kind = "tertiary" if positions is not None else "primary" if suffix == ".xlsx" else "secondary"
        look: dict[str, Any] = {"key": f"download_{key}_{suffix[1:]}", "type": kind, "icon": ":material/download:"}
        name = f"{view.stem}_{'scored' if positions is None else 'selected'}{suffix}"
        if suffix == ".xlsx" and view.status.result["longest_cell"] > MAX_CELL:
            st.button(label, disabled=True, help=t("A cell is too long for Excel's format. Download CSV."), **look)
        elif view.cells.num_rows * view.cells.num_columns <= INSTANT_CELLS:
            write = partial(export, view.job, rules=view.rules, wanted=wanted)
            st.download_button(label, partial(content_of, write, f"rows{suffix}"), name, on_click="ignore", **look)
        elif st.button(label, **look) or st.session_state.pop(f"{look['key']}_ready", False):
            digest = hashlib.sha256(repr(view.rules).encode() + wanted.tobytes()).hexdigest()[:16]
            path = view.job.folder / f"download_{digest}{suffix}"
            if path.exists():
                st.dialog(t("Download"))(_offer)(path, name)
            else:
                writing = submit_export(view.job, path, view.rules, wanted)
                st.dialog(t("Download"), on_dismiss=writing.cancel)(_await_file)(writing, f"{look['key']}_ready")


def _offer(path: Path, name: str) -> None:
    look: dict[str, Any] = {"key": "download_save", "type": "primary", "icon": ":material/download:"}
    st.download_button(t("Save the file"), path.read_bytes, name, on_click="ignore", **look)


@st.fragment(run_every=1)
@guard()
def _await_file(writing: Job, ready: str) -> None:
    status = writing.status()
    if status.state == "done":
        writing.delete()
        st.session_state[ready] = True
        st.rerun()  # A download button that is drawn again each second loses its file.
    elif status.error:
        show_error(status.error)
    else:
        st.progress(min(status.done / (status.total or 1), 1), t("Writing the file"))
