"""Choosing an FAQ and questions, or a list. A typed question is answered at once; files go to a job."""

from __future__ import annotations

import streamlit as st

from thnet.analysis.lists import SentenceList
from thnet.analysis.retrieval import DEFAULT_TOP, Faq
from thnet.analysis.shortlist import MAX_SENTENCES, check_task
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.messages import Message, THNetError
from thnet.paths import SAMPLES
from thnet.ui import frame
from thnet.ui.display import guard, plain
from thnet.ui.job_view import show_recent_jobs, start_job
from thnet.ui.match import parts
from thnet.ui.match.matches import show_hits
from thnet.ui.uploads import choose_text_column, upload_table
from thnet.ui.widgets import kept, switch
from thnet.workspace.jobs.matching import describe, group_upload, match_upload

EXAMPLE = "退的钱几天能到账"
PAGE_TOP = 10  # So that the hits of the longest file still fit an Excel sheet.
LIVE_ENTRIES = 20_000  # A typed question is answered in the server, whose memory all visitors share.

Chosen = tuple[SentenceList, object]  # A list, and a value that changes whenever the list does.


def show_forms(matcher: Matcher) -> None:
    check_task(matcher)
    titles = [t("Match against an FAQ"), t("Find duplicates")]
    faq_tab, list_tab = st.tabs(titles, default=titles[st.session_state.get("match_tab", 0)])
    with faq_tab, guard():
        _match_form(matcher)
    with list_tab, guard():
        _group_form(matcher)


def keep_uploads() -> None:
    """Streamlit forgets an upload that a run does not draw, and after one job a visitor often wants another."""
    st.html("<style>div:has(> .st-key-match_kept) { display: none; }</style>")
    with st.container(key="match_kept"):
        _choose_faq()
        _choose_sentences()


def _match_form(matcher: Matcher) -> None:
    with st.expander(t("The FAQ: see it, or upload your own"), icon=":material/upload_file:", key="match_faq_box"):
        chosen = _choose_faq()
    if chosen is None:
        st.info(t("The FAQ cannot be used yet. Open the box above to see what it needs."))
        return
    faq, source = chosen
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        ways = {False: t("One question"), True: t("A file of questions")}
        name = t("the sample FAQ") if faq.table.path.parent == SAMPLES else faq.table.name
        label = plain(t("Match against {file}", file=name))
        many = switch(label, ways, key="match_many")
        top = st.number_input(t("Entries for each question"), 1, PAGE_TOP, DEFAULT_TOP, key="match_top", width=190)
        threshold = parts.threshold_slider(matcher.task.threshold, key="match_threshold")
    if not many:
        _ask(matcher, faq, source, top, threshold)
        return
    questions = _choose_list(t("A list of questions"), t("Question"), key="questions")
    if questions and st.button(t("Match the questions"), type="primary", key="match_start"):
        lists = {"questions": questions[0], "faq": faq}
        st.session_state["match_tab"] = 0
        start_job(match_upload, **describe(matcher, frame.own_words(), lists, top=top, threshold=threshold))
    show_recent_jobs(match_upload)


def _ask(matcher: Matcher, entries: SentenceList, source: object, top: int, threshold: float) -> None:
    with st.empty():  # The same slot in every run, or what follows would jump and be drawn twice.
        source = (source, matcher.inputs, matcher.task)
        entries, faq = kept("match_index", source, lambda: _index(matcher, entries))
        parts.warn_unread(entries, faq.notes)
    question = st.text_input(t("Question"), EXAMPLE, key="match_question")
    if not question.strip():
        st.info(t("Type a question and press Enter."))
        return
    hits = faq.search([question], top=top)
    if hits.notes:
        raise THNetError(hits.notes[0])
    show_hits(lambda: matcher, question, entries, hits, 0, threshold)


def _index(matcher: Matcher, entries: SentenceList) -> tuple[SentenceList, Faq]:
    if entries.table.count_rows(stop=LIVE_ENTRIES + 1) > LIVE_ENTRIES:
        raise THNetError(
            "A typed question can search up to {limit:,} entries. For this FAQ, choose a file of questions.",
            limit=LIVE_ENTRIES,
        )

    def progress(done: float, total: float | None, stage: Message | None) -> None:
        st.progress(done / (total or 1), t(stage) if stage else None)

    try:
        return entries, Faq(matcher, entries.texts(), progress=progress)
    finally:
        st.empty()


def _group_form(matcher: Matcher) -> None:
    chosen = _choose_sentences()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        threshold = parts.threshold_slider(matcher.task.threshold, key="group_threshold")
        if chosen and st.button(t("Group the sentences"), type="primary", key="group_start"):
            lists = {"sentences": chosen[0]}
            st.session_state["match_tab"] = 1
            start_job(group_upload, **describe(matcher, frame.own_words(), lists, threshold=threshold))
    show_recent_jobs(group_upload)


def _choose_faq() -> Chosen | None:
    return _choose_list(t("An FAQ, with a row for each entry"), t("FAQ question"), key="faq")


def _choose_sentences() -> Chosen | None:
    return _choose_list(t("A list of sentences"), t("Sentence"), key="sentences", sample="questions")


def _choose_list(label: str, role: str, *, key: str, sample: str = "") -> Chosen | None:
    upload = upload_table(label, key=f"match_{key}", sample=SAMPLES / f"{sample or key}.csv", max_rows=MAX_SENTENCES)
    if upload and upload.table.path.parent == SAMPLES:
        st.caption(t("Until you upload a file, this sample is used."))
    if upload is None or (column := choose_text_column(upload, role)) is None:
        return None
    return SentenceList(upload.table, column), (upload.key, column)
