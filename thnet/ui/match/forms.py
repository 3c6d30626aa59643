"""The page while no job is open. A typed question is answered at once; files go to a job."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from thnet.analysis.faq.answers import find_right_column
from thnet.analysis.retrieval import DEFAULT_THRESHOLD, DEFAULT_TOP, for_matching
from thnet.analysis.shortlist import check_size, check_task
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.tables.faq import FaqTable
from thnet.ui import frame, visitor
from thnet.ui.display import guard, plain
from thnet.ui.job_view import show_recent_jobs
from thnet.ui.match import parts, starting
from thnet.ui.match.asking import ask
from thnet.ui.match.choosing import ChosenList, choose_faq, choose_list, is_sample
from thnet.ui.models import shared_matcher
from thnet.ui.widgets import kept
from thnet.workspace.model_setup import ModelSetup

PAGE_TOP = 10  # So that the hits of the longest file still fit an Excel sheet.
FAQ_TAB, TOPICS_TAB, DUPLICATES_TAB = range(3)


def show_forms() -> None:
    titles = [t("Match against an FAQ"), t("Find topics"), t("Find duplicates")]
    tabs = st.tabs(titles, default=titles[st.session_state.get("match_tab", FAQ_TAB)])
    show_recent_jobs(*starting.KINDS)
    label = t("The FAQ: see what was understood, or upload your own")
    with tabs[FAQ_TAB], st.expander(label, icon=":material/upload_file:", key="match_faq_box"):
        faq = choose_faq()
    with tabs[TOPICS_TAB], guard():
        _topics_form(faq)
    with tabs[DUPLICATES_TAB], guard():
        _duplicates_form()
    with tabs[FAQ_TAB], guard():  # Last, so that the rest of the page is there while an FAQ is learnt.
        _faq_form(faq)


def keep_uploads() -> None:
    """After one job a visitor often wants another with the same files."""
    with _hidden():
        choose_faq()
        _choose_questions()
        _choose_log()
        _choose_sentences()


def _hidden() -> DeltaGenerator:
    """For an upload that is not in view: Streamlit forgets one that a run does not draw."""
    st.html("<style>div:has(> .st-key-match_kept) { display: none; }</style>")
    return st.container(key="match_kept")


def _faq_form(faq: FaqTable | None) -> None:
    setup = _faq_setup()
    if faq:
        st.caption(f"{plain(faq.describe())}  \n{plain(setup.line())}")
    else:
        st.info(t("The FAQ cannot be used yet. The box above says what it needs."))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        ways = {"one": t("One question"), "file": t("A file of questions"), "check": t("Check the FAQ")}
        look: dict[str, Any] = {"default": "one", "required": True, "format_func": ways.__getitem__}
        way = st.segmented_control(t("What to do"), ways, key="match_way", persist_state="page", **look)
        threshold = parts.match_threshold(DEFAULT_THRESHOLD, key="match_threshold")
        label = t("Entries for each question")
        top = st.number_input(label, 1, PAGE_TOP, DEFAULT_TOP, key="match_top", persist_state="page", width=190)
    with st.container() if way == "file" else _hidden():
        questions = _choose_questions()
    if faq is None:
        return
    check_task(_model())
    if way == "one":
        ask(setup, faq, top, threshold)
    elif way == "check":
        _check_form(setup, faq, threshold)
    elif questions:
        _file_form(setup, questions, faq, top, threshold)


def _check_form(setup: ModelSetup, faq: FaqTable, threshold: float) -> None:
    st.text(t("Finds entries that overlap and phrasings that are misplaced, and tries the FAQ on its own phrasings."))
    if _start_button(t("Start the check"), FAQ_TAB, key="check_start"):
        starting.start_check(setup, faq, threshold)


def _file_form(setup: ModelSetup, chosen: ChosenList, faq: FaqTable, top: int, threshold: float) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        right_column = _choose_right_column(chosen, faq)
        if _start_button(t("Match the questions"), FAQ_TAB, key="match_start"):
            starting.start_match(setup, chosen.sentences, faq, top=top, threshold=threshold, right_column=right_column)


def _choose_right_column(chosen: ChosenList, faq: FaqTable) -> int | None:
    questions = chosen.sentences
    guess = kept("match_right_column", (chosen.key, faq), lambda: find_right_column(questions, faq))
    titles = {-1: t("(none)")} | {column: questions.table.columns[column] for column in questions.other_columns}
    column = st.selectbox(
        t("Right entry, if you know it"),
        titles,
        0 if guess is None else list(titles).index(guess),
        titles.__getitem__,
        key=f"{chosen.key}_right_{guess}",
        help=t("With each question's standard question, intent or answer, the match is measured. Blank means none."),
        width=260,
    )
    return None if column == -1 else column


def _topics_form(faq: FaqTable | None) -> None:
    chosen = _choose_log()
    if chosen is None:
        return
    log = chosen.sentences
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        pressed = _start_button(t("Find the topics"), TOPICS_TAB, key="topics_start")
        if faq:
            label = plain(t("Name each topic's nearest entry in {faq}", faq=faq.table.name))
            related = is_sample(log.table) == is_sample(faq.table)  # The sample FAQ says nothing about a user's log.
            faq = faq if st.checkbox(label, related, key=f"topics_faq_{related}") else None
    if pressed:
        check_size(log.texts(), _model().max_length)
        if faq:
            check_task(_model())
        starting.start_topics(_faq_setup(), log, faq)


def _duplicates_form() -> None:
    chosen = _choose_sentences()
    matcher = _model()
    check_task(matcher)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        help_text = t("The least probability that counts as the same. Raise it for fewer and safer results.")
        threshold = parts.threshold_slider(matcher.task.threshold, key="group_threshold", help=help_text)
        if chosen and _start_button(t("Group the sentences"), DUPLICATES_TAB, key="group_start"):
            check_size(chosen.sentences.texts(), matcher.max_length)
            starting.start_grouping(frame.setup(), chosen.sentences, threshold)


def _model() -> Matcher:
    """The sidebar's model and task, for their settings. Without own words, which take a moment to add."""
    setup = frame.setup()
    model = shared_matcher(setup.model, setup.lexicon)
    return model.with_task(setup.task or model.task.name)


def _faq_setup() -> ModelSetup:
    """The sidebar's, but with the task for matching until the visitor has chosen one, as the command does."""
    if visitor.choices().task:
        return frame.setup()
    return replace(frame.setup(), task=for_matching(_model()).task.name)


def _start_button(label: str, tab: int, *, key: str) -> bool:
    """Back from the job leads to `tab`."""
    return st.button(label, type="primary", key=key, on_click=st.session_state.update, args=({"match_tab": tab},))


def _choose_questions() -> ChosenList | None:
    return choose_list(t("A list of questions"), t("Question"), key="questions")


def _choose_log() -> ChosenList | None:
    return choose_list(t("A log of questions"), t("Question"), key="log")


def _choose_sentences() -> ChosenList | None:
    return choose_list(t("A list of sentences"), t("Sentence"), key="sentences")
