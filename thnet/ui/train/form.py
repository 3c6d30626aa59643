"""Choosing the pairs and the options of a fine-tuning."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from thnet.analysis.results import check_labels
from thnet.language import t
from thnet.reports.wording import task_title
from thnet.studies.planning import tuning_seconds
from thnet.training.settings import Design, default_settings
from thnet.ui import frame
from thnet.ui.display import guard, plain, section
from thnet.ui.job_view import start_job
from thnet.ui.train.data import CheckedPairs, choose_pairs, duration
from thnet.workspace.jobs.training import TuningParameters


def show_form() -> None:
    if checked := choose_pairs(frame.matcher(), key="train"):
        with guard():
            _show_start(checked)


def _show_start(checked: CheckedPairs) -> None:
    labels, setup, check = checked.labelled.labels, frame.setup(), checked.check
    words = setup.words
    matcher = frame.matcher().with_labels(labels)
    check_labels(matcher, labels)
    task = task_title(matcher.task.name)
    section(t("Fine-tune"), t("A copy of {model}, starting from its task {task}.", model=matcher.name, task=task))
    usual = default_settings(Design(start_from=matcher.name), check.sizes.train).epochs
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        help_text = t("Passes over the pairs. The one that does best on dev pairs is kept.")
        epochs = st.number_input(t("Epochs"), 1, 20, usual, key="train_epochs", help=help_text, width=140)
        label = t("Keep my own words ({count}) in the model", count=len(words))
        help_text = t("Whoever picks or downloads the model then has them too.")
        keep = bool(words) and st.checkbox(label, True, key="train_words", help=help_text)
        pressed = st.button(t("Start training"), type="primary", icon=":material/play_arrow:", key="train_start")
        time = duration(tuning_seconds(check.sizes.train, check.mean_length, epochs))
        st.caption(plain(t("On two CPU cores: {time}.", time=time)), width="content")
    if pressed:
        start_job(
            "fine-tuning",
            TuningParameters(reading=checked.reading, epochs=epochs),
            setups=[replace(setup, task=matcher.task.name, words=words if keep else {})],
            title=checked.labelled.name,
            files=checked.files,
            queue="long",
        )
