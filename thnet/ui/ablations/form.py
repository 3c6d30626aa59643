"""Choosing the pairs, the study and its budget."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import streamlit as st

from thnet.knowledge.sources import openhownet_ready
from thnet.language import t
from thnet.messages import Message, THNetError
from thnet.studies.catalogue import STUDIES
from thnet.studies.planning import estimate_seconds, plan, settle
from thnet.studies.request import BUDGETS, MAX_SEEDS, StudyRequest
from thnet.ui import frame
from thnet.ui.display import guard, plain, section
from thnet.ui.job_view import start_job
from thnet.ui.train.data import Checked, choose_pairs, duration
from thnet.ui.uploads import upload_table
from thnet.ui.widgets import switch
from thnet.workspace.jobs.training import WORD_TABLE, run_ablation


def show_form() -> None:
    if checked := choose_pairs(frame.matcher(), key="ablate"):
        with guard():
            _show_start(checked)


def _show_start(checked: Checked) -> None:
    heading, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    with controls:
        request, files = _choose_request()
    study = STUDIES[request.study]
    with heading:
        section(t("Study"), t(study.question))
    if request.lexicon == WORD_TABLE and not files:
        raise THNetError("Upload your word table under More options, or choose another lexicon.")
    request = settle(request, checked.labelled)
    pressed = controls.button(t("Run the study"), type="primary", icon=":material/play_arrow:", key="ablate_start")
    time = duration(estimate_seconds(request, checked.check))
    controls.caption(t("{count} runs. On two CPU cores: {time}.", count=len(plan(request)), time=time), width="content")
    st.caption(plain(request.method))
    if pressed:
        parameters = {"request": asdict(request), "reading": checked.reading}
        title = Message("{study} · {file}", study=study.title, file=checked.labelled.name)
        start_job(run_ablation, parameters, title=title, files=checked.files | files, queue="long")


def _choose_request() -> tuple[StudyRequest, dict[str, Path]]:
    matcher = frame.matcher()
    study = _choose(t("What to compare"), {name: t(s.title) for name, s in STUDIES.items()}, "study", width=220)
    budgets = {name: t(budget.title) for name, budget in BUDGETS.items()}
    budget = switch(
        t("Budget"),
        budgets,
        key="ablate_budget",
        help=t("Quick trains on at most {count:,} pairs. Full uses all, for longer.", count=BUDGETS["quick"].most[0]),
    )
    request = StudyRequest(study, budget, model=matcher.name, task=matcher.task.name, words=frame.own_words())
    with st.popover(t("More options"), icon=":material/tune:", key="ablate_more"):
        return _choose_more(request)


def _choose_more(request: StudyRequest) -> tuple[StudyRequest, dict[str, Path]]:
    starts = {"auto": t("Whichever suits the number of pairs"), "scratch": t("The paper's model, from scratch")}
    starts["frozen"] = t("A fresh head on {model}", model=request.model)
    start = _choose(t("What is trained"), starts, "start_from", disabled=request.study == "layers")
    help_text = t("Each variant is trained once for each seed. More seeds tell luck from real gains.")
    usual = BUDGETS[request.budget].seeds
    seeds = st.number_input(t("Seeds"), 1, MAX_SEEDS, usual, key=f"ablate_seeds_{request.budget}", help=help_text)
    schedules = {"linear": t("Warm-up, then linear decay"), "multistep": t("Halved in steps, as in the paper")}
    schedule = _choose(t("Learning rate"), schedules, "schedule")
    lexicons = {"own": t("The model's lexicon")} | ({"openhownet": "OpenHowNet"} if openhownet_ready() else {})
    lexicon = _choose(t("Lexicon"), lexicons | {WORD_TABLE: t("Your word table")}, "lexicon")
    files = {}
    if lexicon == WORD_TABLE and (upload := upload_table(t("A table with word and sememes"), key="ablate_table")):
        files[WORD_TABLE] = upload.table.path
    start, lexicon = None if start == "auto" else start, None if lexicon == "own" else lexicon
    return replace(request, start=start, seeds=seeds, schedule=schedule, lexicon=lexicon), files


def _choose(label: str, titles: dict[str, str], name: str, **look: Any) -> Any:
    return st.selectbox(label, titles, format_func=titles.__getitem__, key=f"ablate_{name}", **look)
