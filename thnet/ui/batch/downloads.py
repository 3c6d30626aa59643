"""Downloading scored rows. A large file is written by a job, so that it does not hold up the server."""

from __future__ import annotations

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
from thnet.ui.downloads import download_button
from thnet.workspace.jobs.batch_download import Selection, export, submit_export
from thnet.workspace.jobs.job import Job

INSTANT_CELLS = 200_000


def show_downloads(view: View, positions: np.ndarray | None, *, key: str) -> None:
    """Buttons for XLSX and CSV. positions: the rows to save, or None for all."""
    if positions is None:
        wanted, stem, kinds = np.ones(view.cells.num_rows, bool), f"{view.stem}_scored", ("primary", "secondary")
    else:
        wanted = np.isin(np.arange(view.cells.num_rows), positions)
        stem, kinds = f"{view.stem}_selected", ("tertiary", "tertiary")
    selection = Selection(view.rules, wanted, view.measured)
    _format_button(view, selection, t("XLSX"), f"{stem}.xlsx", key=f"download_{key}_xlsx", type=kinds[0])
    _format_button(view, selection, t("CSV"), f"{stem}.csv", key=f"download_{key}_csv", type=kinds[1])


def _format_button(view: View, selection: Selection, label: str, name: str, **look: Any) -> None:
    suffix, ready = Path(name).suffix, f"{look['key']}_ready"
    look["icon"] = ":material/download:"
    if suffix == ".xlsx" and view.status.result["longest_cell"] > MAX_CELL:
        st.button(label, disabled=True, help=t("A cell is too long for Excel's format. Download CSV."), **look)
    elif view.cells.num_rows * view.cells.num_columns <= INSTANT_CELLS:
        write = partial(export, view.job, selection=selection)
        download_button(label, partial(content_of, write, f"rows{suffix}"), name, **look)
    elif st.button(label, **look) or st.session_state.pop(ready, False):
        path = view.job.folder / f"download_{selection.digest()}{suffix}"
        if path.exists():
            st.dialog(t("Download"))(_offer)(path, name)
        else:
            writing = submit_export(view.job, path, selection)
            st.dialog(t("Download"), on_dismiss=writing.cancel)(_await_file)(writing, ready)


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
