"""Choosing the data and the options of a fine-tuning."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st

from thnet.analysis.results import check_labels
from thnet.analysis.retrieval import for_matching
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.reports.wording import task_title
from thnet.studies.planning import tuning_seconds
from thnet.studies.request import Reading
from thnet.tables.faq_layout import FaqLayout
from thnet.tables.labels import TWO_WAY
from thnet.training.faq_pairs import FaqSplits, is_faq
from thnet.training.settings import Design, default_settings
from thnet.ui import frame
from thnet.ui.display import guard, plain, section
from thnet.ui.job_view import start_job
from thnet.ui.match.choosing import settle_faq
from thnet.ui.train.data import choose_pairs, duration, upload_main_table
from thnet.ui.uploads import Upload
from thnet.ui.widgets import kept
from thnet.workspace.jobs.training import TuningParameters


@dataclass(frozen=True)
class TuningData:
    """Pairs or an FAQ that have passed their check."""

    start: Matcher  # Under the task to start from
    files: dict[str, Path]
    reading: Reading
    train_pairs: int
    mean_length: float
    faq_layout: FaqLayout | None = None


def show_form() -> None:
    upload = upload_main_table(t("Labelled pairs, an FAQ, or texts with their intents"), key="train")
    if upload is None:
        return
    kinds = {False: t("Labelled pairs"), True: t("An FAQ or intents")}
    holds_faq = st.segmented_control(
        t("The table holds"),
        kinds,
        default=is_faq(upload.table),
        required=True,
        format_func=kinds.__getitem__,
        key=f"{upload.key}_kind",
    )
    with guard():
        if data := _choose_faq(upload) if holds_faq else _choose_pairs(upload):
            _show_start(data, upload.table.name)


def _choose_pairs(upload: Upload) -> TuningData | None:
    checked = choose_pairs(upload, frame.matcher(), key="train")
    if checked is None:
        return None
    start = _starting_model(frame.matcher(), checked.labelled.labels)
    return TuningData(start, checked.files, checked.reading, checked.check.sizes.train, checked.check.mean_length)


def _choose_faq(upload: Upload) -> TuningData | None:
    faq = settle_faq(upload)
    if faq is None:
        return None
    start = _starting_model(for_matching(frame.matcher()), TWO_WAY)
    source = (upload.key, faq.layout, start.fingerprint)
    phrasings = kept("train_phrasings", source, lambda: FaqSplits.of(faq, start))
    st.info("  \n".join(map(plain, [phrasings.summary, *phrasings.notes])), icon=":material/info:")
    files, reading = {"train": upload.table.path}, {"train": upload.table.options}
    return TuningData(start, files, reading, phrasings.training_pairs, phrasings.mean_length, faq.layout)


def _starting_model(matcher: Matcher, labels: tuple[str, ...]) -> Matcher:
    matcher = matcher.with_labels(labels)
    check_labels(matcher, labels)
    return matcher


def _show_start(data: TuningData, title: str) -> None:
    setup, start = frame.setup(), data.start
    task = task_title(start.task.name)
    section(t("Fine-tune"), t("A copy of {model}, starting from its task {task}.", model=start.name, task=task))
    usual = default_settings(Design(start_from=start.name), data.train_pairs).epochs
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        help_text = t("Passes over the pairs. The one that does best on dev pairs is kept.")
        epochs = st.number_input(t("Epochs"), 1, 20, usual, key="train_epochs", help=help_text, width=140)
        label = t("Keep my own words ({count}) in the model", count=len(setup.words))
        help_text = t("Whoever picks or downloads the model then has them too.")
        keep_words = bool(setup.words) and st.checkbox(label, True, key="train_words", help=help_text)
        pressed = st.button(t("Start training"), type="primary", icon=":material/play_arrow:", key="train_start")
        time = duration(tuning_seconds(data.train_pairs, data.mean_length, epochs))
        st.caption(plain(t("On two CPU cores: {time}.", time=time)), width="content")
    if pressed:
        parameters = TuningParameters(reading=data.reading, epochs=epochs, faq_layout=data.faq_layout)
        setup = replace(setup, task=start.task.name, words=setup.words if keep_words else {})
        start_job("fine-tuning", parameters, setups=[setup], title=title, files=data.files, queue="long")
