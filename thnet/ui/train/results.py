"""A fine-tuning job: its curves, before and after, and keeping the model."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from thnet.analysis.metrics import Estimate
from thnet.analysis.tuned_pairs import TunedPairs
from thnet.inference.catalogue import SHIPPED
from thnet.inference.checkpoint import Checkpoint
from thnet.language import t
from thnet.messages import Message
from thnet.reports.wording import label_title
from thnet.tables.labels import TWO_WAY
from thnet.training.before_and_after import TUNED_MODEL, BeforeAndAfter, FaqChange, Forgetting, VerdictChange
from thnet.ui import visitor
from thnet.ui.display import guard, plain, section
from thnet.ui.train.curves import show_curves
from thnet.ui.train.saved import download_model, name_of
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.training import MODEL, live_points, tuning_result
from thnet.workspace.saved_models import save_model, saved_models


def show_live(job: Job) -> None:
    show_curves(live_points(job).items())


def show_results(job: Job) -> None:
    checkpoint = Checkpoint.open(job.folder / MODEL)
    change = tuning_result(job)
    start = job.setup.model_name
    st.caption(plain(job.setup.line()))
    _show_finding(change.finding(start), change.difference)
    if start not in SHIPPED and (caution := TunedPairs.of(checkpoint).caution):
        st.warning(t(caution), icon=":material/warning:")
    left, right = st.columns([3, 2], gap="large")
    with left:
        _show_figures(change)
        if change.forgetting:
            _show_forgetting(change.forgetting)
    with right, guard():
        _show_saving(job, checkpoint)
    curves, changes = st.tabs([t("Curves"), t("Changed verdicts")])
    with curves:
        show_curves([(t(TUNED_MODEL), checkpoint.history()["points"])], key="train")
    with changes:
        _show_changes(change)


def _show_finding(finding: Message, gain: Estimate) -> None:
    if gain.low > 0:
        st.success(plain(finding))
    elif gain.high < 0:
        st.warning(plain(finding))
    else:
        st.info(plain(finding))


def _show_figures(change: BeforeAndAfter) -> None:
    section(t("Before and after"), t(change.measured_on))
    rows = [
        {t("Model"): when} | {t(title): "–" if share is None else f"{share:.1%}" for title, share in figures.items()}
        for when, figures in zip((t("Before training"), t("After training")), change.figures, strict=True)
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)
    st.caption(t(change.turnover))


def _show_forgetting(forgetting: Forgetting) -> None:
    section(t("What was lost"), " ".join(t(sentence) for sentence in forgetting.sentences))
    if forgetting.lost:
        titles = [t("First sentence"), t("Second sentence"), t("Label")]
        rows = [(first, second, label_title(TWO_WAY[label])) for first, second, label in forgetting.lost]
        st.dataframe(pd.DataFrame(rows, columns=titles), hide_index=True, height="auto" if len(rows) < 6 else 210)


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
    name, number = stem, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}"
    return name


def _show_changes(change: VerdictChange | FaqChange) -> None:
    if not change.changes:
        st.info(t("Nothing that was held out changed its verdict."))
        return
    if isinstance(change, FaqChange):
        titles = [t("Held-out phrasing"), t("Its entry")]
        rows = [list(match) for match in change.changes]
    else:
        names = [label_title(label) for label in change.labels]
        titles = [t("First sentence"), t("Second sentence"), t("Label")]
        rows = [[p.first, p.second, names[p.label], names[p.before], names[p.after]] for p in change.changes]
    right, after = titles[-1], t("After training")
    table = pd.DataFrame(rows, columns=[*titles, t("Before training"), after])
    table[t("Now right")] = np.where(table[after] == table[right], "✓", "✗")
    st.dataframe(table, hide_index=True)
    if (changed := change.mended + change.broken) > len(rows):
        st.caption(t("The first {shown} of {count:,}.", shown=len(rows), count=changed))
