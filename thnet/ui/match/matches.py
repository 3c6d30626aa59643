"""Questions with their hits, and the explanation of one hit."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import streamlit as st

from thnet.analysis.lists import SentenceList, write_matches
from thnet.analysis.retrieval import Hits
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.ui.display import plain, section
from thnet.ui.match import parts
from thnet.ui.widgets import kept, switch
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.matching import Matched, load_matched


def show_matches(job: Job) -> None:
    found = kept("match_results", job.id, lambda: load_matched(job.folder, job.parameters))
    questions, hits = found.questions, found.hits
    summary = st.container(horizontal=True, vertical_alignment="center")
    parts.warn_unread(found.faq, found.faq_notes)
    parts.warn_unread(questions, hits.notes)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        threshold = parts.threshold_slider(job.parameters["threshold"], key=f"{job.id}_threshold")
        matched = hits.matched(threshold)
        kinds = {"all": t("All"), "match": t("With a match"), "none": t("No match")}
        kind = switch(t("Show"), kinds, key=f"{job.id}_kind")
        wanted = parts.search_box(questions, key=f"{job.id}_search")
        chunks = [(questions.rows, hits)]
        parts.download_menu(
            t("Download"), "matches", lambda path: write_matches(path, questions, found.faq, chunks, threshold)
        )
    with summary:
        counts = {"matched": int(matched.sum()), "count": len(matched), "share": matched.mean()}
        st.markdown(f"**{t('{matched:,} of {count:,} questions have a match ({share:.0%}).', **counts)}**")
        parts.show_job_model(job)
    positions = np.flatnonzero(wanted if kind == "all" else wanted & (matched == (kind == "match")))
    if not len(positions):
        st.info(t("Nothing fits this search."))
        return
    position = _pick_question(found, parts.limit_rows(positions), matched)
    if position in hits.notes:
        st.info(plain(hits.notes[position]))
        return
    section(t("Best entries"), questions.text(position))
    show_hits(lambda: parts.job_matcher(job), questions.text(position), found.faq, hits, position, threshold)


def show_hits(
    matcher: Callable[[], Matcher], question: str, faq: SentenceList, hits: Hits, position: int, threshold: float
) -> None:
    """The hits of the question at `position`, and why the one that is picked has its probability."""
    entries, probabilities = hits.entries[position], hits.probabilities[position]
    notice = st.empty()
    if not hits.matched(threshold)[position]:
        notice.info(t("No match: no entry reaches the threshold. These are the closest."), icon=":material/search_off:")
    columns = [
        (t("FAQ question"), parts.texts(faq, entries)),
        parts.probability_column(probabilities),
        (t("Verdict"), [_verdict(chance >= threshold) for chance in probabilities]),
        *parts.other_columns(faq, entries),
    ]
    picked = parts.pick_row(columns, key="match_hit", visible=len(entries))
    parts.explain(matcher, question, faq.text(entries[picked]), listed=probabilities[picked], threshold=threshold)


def _pick_question(found: Matched, positions: np.ndarray, matched: np.ndarray) -> int:
    notes = found.hits.notes
    closest = parts.texts(found.faq, found.hits.entries[positions, 0])
    columns: list[parts.Column] = [
        (t("Row"), [found.questions.rows[position].number for position in positions]),
        (t("Question"), parts.texts(found.questions, positions)),
        (t("Closest entry"), ["" if k in notes else text for k, text in zip(positions, closest, strict=True)]),
        parts.probability_column(found.hits.probabilities[positions, 0]),
        (t("Verdict"), [t(notes[k]) if k in notes else _verdict(matched[k]) for k in positions]),
    ]
    return int(positions[parts.pick_row(columns, key="match_row")])


def _verdict(matched: bool) -> str:
    return f"✓ {t('Match')}" if matched else f"✗ {t('No match')}"
