"""Choosing the pairs, the study and its budget."""

from __future__ import annotations

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from thnet.knowledge.sources import load_lexicon
from thnet.language import t
from thnet.messages import Message, THNetError
from thnet.studies.catalogue import STUDIES
from thnet.studies.planning import estimate_seconds, plan, settle
from thnet.studies.request import BUDGETS, MAX_SEEDS, StudyRequest, StudySettings
from thnet.ui import frame
from thnet.ui.display import guard, plain, section
from thnet.ui.job_view import start_job
from thnet.ui.train.data import CheckedPairs, choose_pairs, duration, upload_main_table
from thnet.ui.uploads import Upload, upload_table
from thnet.ui.widgets import kept, switch
from thnet.workspace.jobs.training import WORD_TABLE
from thnet.workspace.model_setup import ModelSetup


def show_form() -> None:
    upload = upload_main_table(t("A table of labelled pairs"), key="ablate")
    if upload and (checked := choose_pairs(upload, frame.matcher(), key="ablate")):
        with guard():
            _show_start(checked)


def _show_start(checked: CheckedPairs) -> None:
    heading, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    setup = frame.setup()
    with controls:
        request = _choose_study(setup)
        with st.popover(t("More options"), icon=":material/tune:", key="ablate_more"):
            request = _choose_training(request)
            own_table = st.toggle(t("Use a word table as the lexicon"), key="ablate_own_table")
            table = upload_table(t("A table with word and sememes"), key="ablate_table") if own_table else None
    study = STUDIES[request.study]
    with heading:
        section(t("Study"), t(study.question))
    files = checked.files
    if own_table:
        files[WORD_TABLE] = _checked_word_table(table)
        request = replace(request, lexicon=WORD_TABLE)
    request = settle(request, checked.labelled)
    pressed = controls.button(t("Run the study"), type="primary", icon=":material/play_arrow:", key="ablate_start")
    time = duration(estimate_seconds(request, checked.check))
    controls.caption(t("{count} runs. On two CPU cores: {time}.", count=len(plan(request)), time=time), width="content")
    st.caption(plain(request.method))
    if pressed:
        title = Message("{study} · {file}", study=study.title, file=checked.labelled.name)
        settings = StudySettings.public(request, checked.reading)
        start_job("study", settings, setups=[setup], title=title, files=files, queue="long")


def _choose_study(setup: ModelSetup) -> StudyRequest:
    studies = {name: t(study.title) for name, study in STUDIES.items()}
    study = _choose(t("What to compare"), studies, "study", width=220)
    budgets = {name: t(budget.title) for name, budget in BUDGETS.items()}
    most = BUDGETS["quick"].train_pairs
    help_text = t("Quick trains on at most {count:,} pairs. Full uses all, for longer.", count=most)
    budget = switch(t("Budget"), budgets, key="ablate_budget", help=help_text)
    return StudyRequest(study, budget, model=setup.model, task=setup.task, words=setup.words, lexicon=setup.lexicon)


def _choose_training(request: StudyRequest) -> StudyRequest:
    starts = {
        "auto": t("Whichever suits the number of pairs"),
        "scratch": t("The paper's model, from scratch"),
        "frozen": t("A fresh head on {model}", model=request.model),
    }
    start = _choose(t("What is trained"), starts, "start_from", disabled=request.study == "layers")
    help_text = t("Each variant is trained once for each seed. More seeds tell luck from real gains.")
    usual = BUDGETS[request.budget].seeds
    seeds = st.number_input(t("Seeds"), 1, MAX_SEEDS, usual, key=f"ablate_seeds_{request.budget}", help=help_text)
    schedules = {"linear": t("Warm-up, then linear decay"), "multistep": t("Halved in steps, as in the paper")}
    schedule = _choose(t("Learning rate"), schedules, "schedule")
    return replace(request, start=None if start == "auto" else start, seeds=seeds, schedule=schedule)


def _checked_word_table(upload: Upload | None) -> Path:
    if upload is None:
        raise THNetError("Upload your word table under More options, or choose another lexicon.")
    table = upload.table

    def check() -> None:
        with tempfile.TemporaryDirectory() as folder:  # Under its own name, which an error then gives.
            load_lexicon(Path(shutil.copyfile(table.path, Path(folder, Path(table.name).name))))

    kept("ablate_table_checked", upload.key, check)
    return table.path


def _choose(label: str, titles: dict[str, str], name: str, **look: Any) -> Any:
    return st.selectbox(label, titles, format_func=titles.__getitem__, key=f"ablate_{name}", **look)
