"""A list's groups, the members of one, and why a member belongs."""

from __future__ import annotations

import numpy as np
import streamlit as st

from thnet.analysis.lists import write_groups
from thnet.language import t
from thnet.ui.display import section
from thnet.ui.match import parts
from thnet.ui.widgets import kept
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.matching import Grouped, load_grouped


def show_groups(job: Job) -> None:
    found = kept("match_results", job.id, lambda: load_grouped(job.folder, job.parameters))
    sentences, grouping, sizes = found.sentences, found.grouping, found.grouping.sizes
    with st.container(horizontal=True, vertical_alignment="center"):
        summary = t(
            "Sentences: {count:,} · groups: {groups:,} · with duplicates: {shared:,} · threshold: {threshold:.2f}",
            count=len(grouping.groups),
            groups=len(sizes),
            shared=int((sizes > 1).sum()),
            threshold=job.parameters["threshold"],
        )
        st.markdown(f"**{summary}**")
        parts.show_job_model(job)
    parts.warn_unread(sentences, grouping.notes)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = parts.search_box(sentences, key=f"{job.id}_search")
        parts.download_menu(t("Every row"), "groups", lambda path: write_groups(path, sentences, grouping))
        parts.download_menu(
            t("One row for each group"), "unique", lambda path: write_groups(path, sentences, grouping, unique=True)
        )
    groups = np.unique(grouping.groups[wanted])
    if not len(groups):
        st.info(t("Nothing fits this search."))
        return
    left, right = st.columns(2)
    with left:
        section(t("Groups"), t("Largest first. Select one to see its members."))
        groups = parts.limit_rows(groups)
        columns: list[parts.Column] = [
            (t("Group"), (groups + 1).tolist()),
            (t("Representative"), parts.texts(sentences, grouping.representatives[groups])),
            (t("Sentences"), sizes[groups].tolist()),
        ]
        group = int(groups[parts.pick_row(columns, key="match_group", visible=9)])
    with right:
        section(t("Members"), t("Each is judged the same as the representative."))
        member = _pick_member(found, group)
    representative = grouping.representatives[group]
    if member != representative:
        first, second = sentences.text(representative), sentences.text(member)
        listed, threshold = grouping.probabilities[member], job.parameters["threshold"]
        parts.explain(lambda: parts.job_matcher(job), first, second, listed=listed, threshold=threshold)


def _pick_member(found: Grouped, group: int) -> int:
    members = parts.limit_rows(found.grouping.members(group))
    columns: list[parts.Column] = [
        (t("Row"), [found.sentences.rows[member].number for member in members]),
        (t("Sentence"), parts.texts(found.sentences, members)),
        parts.probability_column(found.grouping.probabilities[members]),
        *parts.other_columns(found.sentences, members),
    ]
    # The representative and its copies come first, and there is nothing to explain about them.
    start = int(np.argmax(found.grouping.probabilities[members] < 1))
    return int(members[parts.pick_row(columns, key="match_member", start=start, visible=9)])
