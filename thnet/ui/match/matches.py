"""A finished match: its questions with their entries, and its figures, all at the threshold that is shown."""

from __future__ import annotations

import numpy as np
import streamlit as st

from thnet.analysis.lists import write_matches
from thnet.analysis.matched import MatchedQuestions
from thnet.language import t
from thnet.reports.match import tables
from thnet.reports.match.report import match_report
from thnet.ui.display import guard, plain, section
from thnet.ui.downloads import report_button
from thnet.ui.match import parts, starting
from thnet.ui.match.asking import show_hits
from thnet.ui.match.quality import show_figures
from thnet.ui.widgets import kept, switch
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.matching import MatchRequest, load_matched


def show_matches(job: Job) -> None:
    found = kept("match_results", job.id, lambda: load_matched(job))
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        summary = st.container(width="stretch")
        threshold = parts.match_threshold(job.parameters_as(MatchRequest).threshold, key=f"{job.id}_threshold")
        _topics_button(job, found, threshold)
    with summary:
        parts.headline(tables.match_summary(found, threshold), job)
    if found.pairwise:
        st.info(t(tables.PAIRWISE), icon=":material/history:")
    parts.show_warnings(found.warnings)
    questions_tab, quality_tab = st.tabs([t("Questions"), t("Quality")])
    with questions_tab, guard():
        _show_questions(job, found, threshold)
    with quality_tab, guard():
        if found.measurement:
            show_figures(found.measurement, threshold)
        else:
            st.text(
                t("Figures need each question's right entry. Without those, the FAQ can be tried on its own phrasings.")
            )
        if st.button(t("Check the FAQ"), icon=":material/fact_check:", key="match_check"):
            starting.start_check(job.setup, found.faq, threshold)


def _topics_button(job: Job, found: MatchedQuestions, threshold: float) -> None:
    unanswered = np.flatnonzero(found.unanswered(threshold))
    label = t("Topics of the {count:,} unanswered", count=len(unanswered))
    if st.button(
        label, key="match_topics", type="primary", icon=":material/bubble_chart:", disabled=not len(unanswered)
    ):
        starting.start_topics(job.setup, found.questions, found.faq, (unanswered, threshold))


def _show_questions(job: Job, found: MatchedQuestions, threshold: float) -> None:
    questions, hits = found.questions, found.hits
    with st.container(horizontal=True, vertical_alignment="bottom"):
        listed, shown = _filter(job, found, threshold)
        chunks = [([questions.rows[position] for position in listed], hits.take(listed))]
        parts.download_menu(
            t("Download {count:,}", count=len(listed)),
            "matches",
            lambda path: write_matches(path, questions, found.faq, chunks, threshold),
            disabled=not len(listed),
        )
        report_button(
            lambda: match_report(found, threshold, listed, shown=shown, model=job.setup.line()),
            "match.html",
            key="match_report",
        )
    if not len(listed):
        st.info(t("Nothing fits this search."))
        return
    visible = parts.limit_rows(listed)
    position = int(visible[parts.pick_row(tables.question_table(found, visible, threshold), key="match_row")])
    if position in hits.notes:
        st.info(plain(hits.notes[position]))
        return
    section(t("Best entries"), questions.text(position))
    show_hits(job.setup, questions.text(position), found.faq, hits, position, threshold, pairwise=found.pairwise)


def _filter(job: Job, found: MatchedQuestions, threshold: float) -> tuple[np.ndarray, str]:
    """The questions that the visitor wants listed, and that choice in words."""
    matched = found.hits.matched(threshold)
    filters = {
        "all": (t("All"), np.ones_like(matched)),
        "match": (t("With a match"), matched),
        "none": (t("No match"), found.unanswered(threshold)),
    }
    if found.measurement:
        filters["wrong"] = (t("Wrong or missed"), found.mistaken(threshold))
    if found.hits.notes:
        filters["unread"] = (t("Not read"), ~matched & ~found.unanswered(threshold))
    title, fits = filters[switch(t("Show"), {name: filters[name][0] for name in filters}, key=f"{job.id}_kind")]
    if wanted := parts.search_box(key=f"{job.id}_search"):
        title = t("{filter}, with “{text}”", filter=title, text=wanted)
        fits = fits & parts.holding(found.questions, wanted)
    listed = np.flatnonzero(fits)
    return listed, t("{filter}: {listed:,} of {count:,}", filter=title, listed=len(listed), count=len(fits))
