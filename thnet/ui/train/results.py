"""A fine-tuning job: its curves, before and after, and keeping the model."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from thnet.analysis.differences import describe
from thnet.analysis.metrics import Estimate, measure
from thnet.inference.checkpoint import Checkpoint
from thnet.language import t
from thnet.messages import Message
from thnet.model.config import Task
from thnet.reports.wording import label_title
from thnet.ui import visitor
from thnet.ui.display import guard, plain, section
from thnet.ui.train.curves import show_curves
from thnet.ui.train.saved import download_model, name_of
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.training import MODEL, live_points
from thnet.workspace.saved_models import save_model, saved_models


def show_live(job: Job) -> None:
    show_curves(live_points(job.folder).items())


def show_results(job: Job, result: dict[str, Any]) -> None:
    checkpoint = Checkpoint.open(job.folder / MODEL)
    difference, start = Estimate(**result["difference"]), job.parameters["options"]["model"]
    alert = st.success if difference.low > 0 else st.warning if difference.high < 0 else st.info
    alert(plain(describe(Message("The fine-tuned model"), start, difference)))
    left, right = st.columns([3, 2], gap="large")
    with left:
        _show_figures(result)
    with right, guard():
        _show_saving(job, checkpoint)
    curves, changes = st.tabs([t("Curves"), t("Changed verdicts")])
    with curves:
        show_curves([(t("The fine-tuned model"), checkpoint.history()["points"])], key="train")
    with changes:
        _show_changes(result)


def _show_figures(result: dict[str, Any]) -> None:
    matrices, positive = np.array(result["matrices"]), Task("", tuple(result["labels"])).positive
    section(t("Before and after"), t("On {count:,} pairs that were held out of training.", count=matrices[0].sum()))
    titles = {"accuracy": t("Accuracy"), "precision": t("Precision"), "recall": t("Recall"), "f1": t("F1")}
    rows = [
        {t("Model"): when}
        | {title: f"{found.value:.1%}" if (found := getattr(metrics, name)) else "–" for name, title in titles.items()}
        for when, matrix in zip((t("Before training"), t("After training")), matrices, strict=True)
        for metrics in [measure(matrix, positive)]
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)
    st.caption(t("Now right: {mended:,}. Now wrong: {broken:,}.", mended=result["mended"], broken=result["broken"]))


def _show_saving(job: Job, checkpoint: Checkpoint) -> None:
    section(t("Keep this model"), t("Then pick it in the sidebar of any page."))
    if saved := name_of(checkpoint):
        st.success(plain(t("Saved as {name}.", name=saved)), icon=":material/check:")
        with st.container(horizontal=True):
            st.button(t("Use it"), type="primary", key="train_use", on_click=lambda: visitor.choose(model=saved))
            download_model(checkpoint.folder, saved, key="train_download")
        return
    suggestion = _free_name(str(job.title))
    with st.form("train_saving", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(t("Model name"), suggestion, max_chars=60, key=f"train_name_{job.id}")
        pressed = st.form_submit_button(t("Save the model"), type="primary", key="train_save")
    st.caption(t("Everyone who opens this app can use a saved model. An unsaved one is deleted with its job."))
    download_model(checkpoint.folder, suggestion, key="train_download")
    if pressed:
        save_model(checkpoint.folder, name.strip())
        st.rerun()


def _free_name(file_name: str) -> str:
    stem = "-".join([*re.findall(r"\w+", Path(file_name).stem[:40]), "tuned"])
    taken = {name.casefold() for name in saved_models()}
    names = (f"{stem}-{number}" if number > 1 else stem for number in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in taken)


def _show_changes(result: dict[str, Any]) -> None:
    if not result["changes"]:
        st.info(t("No held-out pair changed its verdict."))
        return
    names = [label_title(label) for label in result["labels"]]
    rows = [
        (first, second, names[label], names[before], names[after], "✓" if after == label else "✗")
        for first, second, label, before, after in result["changes"]
    ]
    titles = [t("First sentence"), t("Second sentence"), t("Label"), t("Before training"), t("After training")]
    st.dataframe(pd.DataFrame(rows, columns=[*titles, t("Now right")]), hide_index=True)
    if (changed := result["mended"] + result["broken"]) > len(rows):
        st.caption(t("The first {shown} of {count:,}.", shown=len(rows), count=changed))
