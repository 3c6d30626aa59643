"""Choosing a file, its columns and the models."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from thnet.analysis.results import fitting_task
from thnet.inference.catalogue import list_models
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.messages import THNetError
from thnet.paths import SAMPLE_PAIRS
from thnet.reports.wording import task_title
from thnet.tables.columns import PairColumns
from thnet.tables.writer import table_bytes
from thnet.ui import frame, visitor
from thnet.ui.display import guard, plain
from thnet.ui.downloads import download_button
from thnet.ui.job_view import open_job
from thnet.ui.models import shared_matcher
from thnet.ui.uploads import Upload, choose_pair_columns, upload_table
from thnet.workspace.jobs.batch import BatchRequest, BatchSettings, submit_batch
from thnet.workspace.model_setup import ModelSetup

TEMPLATE = (
    ["sentence1", "sentence2", "label"],
    [["怎么修改登录密码", "登录密码在哪里改", 1], ["怎么开通会员", "怎么取消会员", 0]],
)


def show_form() -> None:
    upload = upload_table(t("A table with two columns of sentences"), key="batch_file", sample=SAMPLE_PAIRS)
    with st.container(horizontal=True, vertical_alignment="center"):
        if upload and upload.table.path == SAMPLE_PAIRS:
            st.caption(
                t("Until you upload a file, the sample is used. Its labels are model-labelled."), width="content"
            )
        download_button(t("Sample file"), SAMPLE_PAIRS.read_bytes, "pairs.csv", key="batch_sample", type="tertiary")
        template = partial(table_bytes, *TEMPLATE, suffix=".xlsx")
        download_button(t("Template"), template, "template.xlsx", key="batch_template", type="tertiary")
    columns = choose_pair_columns(upload) if upload else None
    if upload and columns:
        with guard():
            _show_start(upload, columns)


def choose_rival(model: ModelSetup, labels: tuple[str, ...], *, key: str) -> ModelSetup | None:
    """A second model, or another task of the same one, that answers with the same labels."""
    name = st.selectbox(t("Compare with"), list_models(), None, key=key, placeholder=t("No other model"), width=220)
    if name is None:
        return None
    rival = shared_matcher(name)
    tasks = {
        task.name: task_title(task.name)
        for task in rival.tasks.values()
        if task.labels == labels and not task.graded and (name, task.name) != (model.model_name, model.task)
    }
    if not tasks:
        st.info(t("That model has no other task with these labels."))
        return None
    start = list(tasks).index(model.task) if model.task in tasks else 0
    task = st.selectbox(t("Its task"), tasks, start, tasks.__getitem__, width=180)
    return replace(model, model=name, task=task)


def start_batch(
    path: Path, request: BatchRequest, setups: list[ModelSetup], settings: BatchSettings | None = None
) -> None:
    open_job(submit_batch(path, request, setups, settings=settings, owner=visitor.identity()))
    st.rerun()


def _show_start(upload: Upload, columns: PairColumns) -> None:
    matcher = _matcher_for(upload, columns)
    model = replace(frame.setup(), task=matcher.task.name)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = t("Score {rows:,} rows", rows=upload.rows)
        pressed = st.button(label, type="primary", icon=":material/play_arrow:", key="batch_start")
        rival = None if matcher.task.graded else choose_rival(model, matcher.task.labels, key="batch_rival")
    if pressed:
        table = upload.table
        request = BatchRequest(table=table.options, columns=columns, rows=upload.rows, size=table.path.stat().st_size)
        start_batch(table.path, request, [model, rival] if rival else [model])


def _matcher_for(upload: Upload, columns: PairColumns) -> Matcher:
    """The visitor's matcher, with a task that fits the labels. Bad labels do not stand in the way of scoring."""
    chosen = frame.matcher()
    if chosen.task.graded:
        return chosen
    try:
        matcher = fitting_task(chosen, upload.table, columns)
    except THNetError as error:
        st.warning(plain(t("The rows can be scored, but not measured. {reason}", reason=error.message)))
        return chosen
    if matcher is not chosen:
        st.info(plain(t("These labels need the task {task}, so it is used.", task=task_title(matcher.task.name))))
    return matcher
