"""A list's groups, the members of one, and why a member belongs."""

from __future__ import annotations

from functools import partial

import numpy as np
import streamlit as st

from thnet.analysis.duplicates import SentenceGroups
from thnet.analysis.lists import SentenceList, write_groups
from thnet.language import t
from thnet.reports.match.tables import TitledCells, probability_column
from thnet.ui.display import guard, section
from thnet.ui.explore.evidence import show_explanation
from thnet.ui.match import parts
from thnet.ui.models import matcher_for
from thnet.ui.widgets import kept
from thnet.workspace.jobs.grouping import GroupRequest, load_grouped
from thnet.workspace.jobs.job import Job


def show_groups(job: Job) -> None:
    sentences, grouping = kept("match_results", job.id, lambda: load_grouped(job))
    sizes, threshold = grouping.sizes, job.parameters_as(GroupRequest).threshold
    summary = t(
        "Sentences: {count:,} · groups: {groups:,} · with duplicates: {shared:,} · threshold: {threshold:.0%}",
        count=len(grouping.groups),
        groups=len(sizes),
        shared=int((sizes > 1).sum()),
        threshold=threshold,
    )
    parts.headline(summary, job)
    parts.show_warnings([sentences.unread(grouping.notes)] if grouping.notes else [])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        groups = np.unique(grouping.groups[parts.holding(sentences, parts.search_box(key=f"{job.id}_search"))])
        _downloads(sentences, grouping, groups)
    if not len(groups):
        st.info(t("Nothing fits this search."))
        return
    left, right = st.columns(2)
    with left:
        group = _pick_group(sentences, grouping, groups)
    with right:
        member = _pick_member(sentences, grouping, group)
    representative = grouping.representatives[group]
    if member != representative:
        section(t("Why"), t("The explanation of the row that is selected above."))
        with guard():
            matcher = matcher_for(job.setup).with_threshold(threshold)
            first, second = sentences.text(representative), sentences.text(member)
            show_explanation(matcher, first, second, listed=grouping.probabilities[member], key="match")


def _downloads(sentences: SentenceList, grouping: SentenceGroups, groups: np.ndarray) -> None:
    """Of the groups that are listed."""
    for label, stem, unique in ((t("Every row"), "groups", False), (t("One row for each group"), "unique", True)):
        write = partial(write_groups, sentences=sentences, grouping=grouping, unique=unique, only=groups)
        parts.download_menu(label, stem, write, disabled=not len(groups))


def _pick_group(sentences: SentenceList, grouping: SentenceGroups, groups: np.ndarray) -> int:
    section(t("Groups"), t("Largest first. Select one to see its members."))
    groups = parts.limit_rows(groups)
    columns: list[TitledCells] = [
        (t("Group"), (groups + 1).tolist()),
        (t("Representative"), [sentences.text(position) for position in grouping.representatives[groups]]),
        (t("Sentences"), grouping.sizes[groups].tolist()),
    ]
    return int(groups[parts.pick_row(columns, key="match_group", visible=9)])


def _pick_member(sentences: SentenceList, grouping: SentenceGroups, group: int) -> int:
    section(t("Members"), t("Each is judged the same as the representative."))
    members = parts.limit_rows(grouping.members(group))
    columns: list[TitledCells] = [
        (t("Row"), [sentences.rows[member].number for member in members]),
        (t("Sentence"), [sentences.text(member) for member in members]),
        probability_column(grouping.probabilities[members]),
        *parts.other_columns(sentences, members),
    ]
    # The representative and its copies come first, and there is nothing to explain about them.
    start = int(np.argmax(grouping.probabilities[members] < 1))
    return int(members[parts.pick_row(columns, key="match_member", start=start, visible=9)])
