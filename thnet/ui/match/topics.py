"""A list's topics: a table and a map, the questions of what is selected in either, and new FAQ rows from them."""

from __future__ import annotations

import numpy as np
import streamlit as st

from thnet.analysis.topics.listing import NEW_PHRASINGS, TopicListing
from thnet.analysis.topics.tree import TopicLevel, TopicTree
from thnet.language import t
from thnet.reports.match import charts, tables
from thnet.reports.match.report import topic_report
from thnet.ui.display import section
from thnet.ui.downloads import report_button
from thnet.ui.match import parts
from thnet.ui.widgets import kept
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.topics import TopicRequest, load_topics

MOST_NEW_PHRASINGS = 100
# Named one by one, since Plotly's own choice has a button that sends the chart, with its questions, to Plotly's cloud.
_MAP_TOOLS = ["select2d", "lasso2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d", "toImage"]
_MAP_CONFIG = {"modeBarButtons": [_MAP_TOOLS], "displayModeBar": True, "displaylogo": False, "scrollZoom": True}


def show_topics(job: Job) -> None:
    listing = kept("match_results", job.id, lambda: load_topics(job))
    unanswered_at = job.parameters_as(TopicRequest).unanswered_at
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        summary = st.container(width="stretch")
        count = _choose_count(listing.tree, key=f"{job.id}_count")
        level = kept("match_level", (job.id, count), lambda: listing.tree.level(count))
        with st.container(horizontal=True, width="content"):
            parts.download_menu(t("Topics"), "topics", lambda path: listing.write_summary(path, level))
            report_button(
                lambda: topic_report(listing, level, unanswered_at, model=job.setup.line()),
                "topics.html",
                key="topics_report",
            )
    with summary:
        parts.headline(tables.topic_summary(level, unanswered_at), job)
    parts.show_warnings(listing.warnings())
    key = f"{job.id}_{count}"
    chosen = _choose_topics(listing, level, key=key)
    left, right = st.columns(2, gap="medium")
    with left:
        spots = _choose_spots(listing.tree, level, chosen, key=key)
    with right:
        if spots:
            _show_rows(t("Selected on the map"), listing, level, listing.tree.rows_in(np.array(spots)))
        elif chosen:
            _show_rows(t("In the chosen topics"), listing, level, np.flatnonzero(np.isin(level.of_rows, chosen)))
        else:
            _show_rows(t("All questions"), listing, level, np.arange(len(level.of_rows)))


def _choose_count(tree: TopicTree, *, key: str) -> int:
    if len(counts := tree.counts()) < 2:
        return tree.best_count
    help_text = t("The number of topics. It starts at the one that fits these questions best.")
    return st.select_slider(t("Coarser or finer"), counts, tree.best_count, key=key, help=help_text, width=220)


def _choose_topics(listing: TopicListing, level: TopicLevel, *, key: str) -> list[int]:
    event = parts.show_table(
        tables.topic_table(listing, level),
        visible=6,
        key=f"topics_table_{key}",
        on_select="rerun",
        selection_mode="multi-row",
    )
    how = t("Tick topics to list their questions, and to make FAQ rows of them.")
    st.caption(f"{how} {t(tables.FIT_HELP)}" if listing.faq else how)
    return event.selection.rows


def _choose_spots(tree: TopicTree, level: TopicLevel, chosen: list[int], *, key: str) -> list[int]:
    event = st.plotly_chart(
        charts.topic_map(tree, level, chosen),
        key=f"topics_map_{key}_{hash(tuple(chosen))}",  # Choosing other topics clears the map's selection.
        on_select="rerun",
        config=_MAP_CONFIG,
        alt=t("Map of the topics"),
    )
    st.caption(t("Alike questions lie close. Drag to select, scroll to zoom, and double-click to clear."))
    return event.selection.point_indices


def _show_rows(title: str, listing: TopicListing, level: TopicLevel, rows: np.ndarray) -> None:
    section(title, t("The most typical of each topic come first."))
    with st.container(horizontal=True):
        _new_rows_menu(listing, level, rows)
        label = t("Download {count:,}", count=len(rows))
        parts.download_menu(label, "questions", lambda path: listing.write_rows(path, level, rows))
    shown = parts.limit_rows(level.ranked(rows))
    positions = listing.positions[shown]
    columns: list[tables.TitledCells] = [
        (t("Row"), [listing.row(row).number for row in shown]),
        (t("Question"), [listing.sentences.text(position) for position in positions]),
        (t("Topic"), [level.topics[topic].name for topic in level.of_rows[shown]]),
        *parts.other_columns(listing.sentences, positions),
    ]
    parts.show_table(columns, visible=10)


def _new_rows_menu(listing: TopicListing, level: TopicLevel, rows: np.ndarray) -> None:
    with st.popover(
        t("New FAQ rows"), type="primary", icon=":material/playlist_add:", key="match_download_new_entries"
    ):
        count = len(np.unique(level.of_rows[level.ranked(rows)]))
        st.text(t("New entries: {count:,}, one for each topic listed. Read them, and add the answers.", count=count))
        label = t("Phrasings for each, at most")
        most = st.number_input(label, 1, MOST_NEW_PHRASINGS, NEW_PHRASINGS, key="topics_phrasings")
        parts.download_buttons("new_entries", lambda path: listing.write_new_entries(path, level, rows, most))
