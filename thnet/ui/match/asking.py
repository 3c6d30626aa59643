"""One question's entries, and why one of them is close: for a typed question, or one of a job."""

from __future__ import annotations

import streamlit as st

from thnet.analysis.lists import faq_warnings
from thnet.analysis.retrieval import Faq, Hits
from thnet.language import t
from thnet.messages import Message, THNetError
from thnet.reports.match import tables
from thnet.reports.pair.sentences import aligned_sentences
from thnet.reports.pair.view import JudgedPair
from thnet.tables.faq import FaqTable
from thnet.ui.display import guard, section
from thnet.ui.explore.evidence import show_evidence
from thnet.ui.match import parts
from thnet.ui.match.choosing import is_sample
from thnet.ui.match.starting import learnt_before
from thnet.ui.models import matcher_for
from thnet.ui.widgets import kept
from thnet.workspace.jobs.lists import learn
from thnet.workspace.model_setup import ModelSetup

EXAMPLE = "退的钱几天能到账"
LIVE_PHRASINGS = 20_000  # A typed question is answered in the server, whose memory all visitors share.


def ask(setup: ModelSetup, table: FaqTable, top: int, threshold: float) -> None:
    with st.empty():  # The same slot in every run, or what follows would jump and be drawn twice.
        faq = kept("match_learnt", (table, matcher_for(setup).fingerprint), lambda: _learn(setup, table))
        parts.show_warnings(faq_warnings(table, faq.notes))
    sample = is_sample(table.table)
    question = st.text_input(t("Question"), EXAMPLE if sample else "", key=f"match_question_{sample}")
    if not question.strip():
        st.info(t("Type a question and press Enter."))
        return
    hits = faq.search([question], top=top)
    if hits.notes:
        raise THNetError(hits.notes[0])
    show_hits(setup, question, table, hits, 0, threshold)


def show_hits(
    setup: ModelSetup,
    question: str,
    faq: FaqTable,
    hits: Hits,
    position: int,
    threshold: float,
    *,
    pairwise: bool = False,
) -> None:
    """The entries of the question at `position`, and the explanation of the one that is picked."""
    notice = st.empty()
    if not hits.matched(threshold)[position]:
        notice.info(t("No match: no entry reaches the threshold. These are the closest."), icon=":material/search_off:")
    columns = tables.hit_table(faq, hits, position, threshold, pairwise=pairwise)
    rank = parts.pick_row(columns, key="match_hit", visible=hits.entries.shape[1])
    phrasing = faq.entries[hits.entries[position, rank]].phrasings[hits.phrasings[position, rank]]
    _explain(setup, question, phrasing, matched=hits.probabilities[position, rank] >= threshold)


def _explain(setup: ModelSetup, question: str, phrasing: str, *, matched: bool) -> None:
    """For the entry's verdict. The pair's own is only one of the signals behind that, and is not shown."""
    section(t("Why"), t("The question (A) beside the closest phrasing (B) of the entry that is selected above."))
    with guard():
        pair = JudgedPair.of(matcher_for(setup), question, phrasing)
        st.html(aligned_sentences(pair, "same" if matched else "different"))
        more = st.expander(t("Sememes, attention and the words that count"), key="match_evidence", on_change="rerun")
        if more.open:
            with more:
                st.caption(t("The probabilities in this box are those of the two sentences alone, not of the entry."))
                show_evidence(pair, key="match")


def _learn(setup: ModelSetup, table: FaqTable) -> Faq:
    if sum(len(entry.phrasings) for entry in table.entries) > LIVE_PHRASINGS:
        raise THNetError(
            "A typed question can search up to {limit:,} phrasings. For this FAQ, choose a file of questions.",
            limit=LIVE_PHRASINGS,
        )

    def progress(done: float, total: float | None, stage: Message | None) -> None:
        st.progress(min(done / total, 1.0) if total else 0.0, t(stage) if stage else None)

    try:
        return learn(matcher_for(setup), table, learnt_before(table), progress)
    finally:
        st.empty()
