"""The tabs that measure and compare."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from thnet.analysis.comparison import compare, differing_rows
from thnet.analysis.evaluation import CONFIDENT, curve_labels, doubtful_labels
from thnet.analysis.slices import slice_by, trait_titles
from thnet.language import t
from thnet.reports.evaluation import charts, tables
from thnet.reports.wording import label_title
from thnet.ui.batch.form import choose_rival, start_batch
from thnet.ui.batch.rows import show_rows
from thnet.ui.batch.settings import remembered, settings_of
from thnet.ui.batch.view import View, show_chart
from thnet.ui.display import plain, section
from thnet.workspace.jobs.batch import INPUT


def show_quality(view: View) -> None:
    evaluation = view.evaluations[0]
    st.dataframe(tables.figures(view.evaluations), hide_index=True)
    st.caption(plain(" ".join(tables.remarks(evaluation))))
    section(t(tables.CONFUSION), t("Click a count to list its rows."))
    if cell := _confusion_grid(view):
        label, verdict = cell
        show_rows(view, np.flatnonzero((evaluation.labels.truth == label) & (view.verdicts == verdict)), key="cell")
    section(t(tables.CURVES), t(tables.CURVES_HELP))
    labels, label = curve_labels(view.rule), view.rule.positive
    if len(labels) > 1:
        titles = [label_title(name) for name in view.rule.labels]
        label = st.selectbox(t("This label against the rest"), labels, 0, titles.__getitem__, width=220)
    drawn = charts.curves(view.evaluations, label)
    if not drawn:
        st.caption(t("Curves need rows with this label and rows without it."))
        return
    for column, (name, chart) in zip(st.columns(3), drawn.items(), strict=False):
        with column:
            show_chart(chart, name)
    st.caption(t("Point at a curve for its threshold. Hold Shift and scroll to zoom; double-click to zoom out."))


def _confusion_grid(view: View) -> tuple[int, int] | None:
    """A button for each cell. Returns the label and verdict of the one that is pressed."""
    rule, matrix, slot = view.rule, view.evaluations[0].confusion, f"cell_{view.job.id}"
    order, picked = [rule.labels.index(label) for label in view.shown_labels], st.session_state.get(slot)

    def new_row() -> Sequence[DeltaGenerator]:
        return st.columns(len(order) + 1, gap="xsmall", vertical_alignment="center", wrap=False)

    with st.container(width=190 * (len(order) + 1), gap="xsmall", key="th_confusion"):
        for column, verdict in zip(new_row()[1:], order, strict=True):
            column.caption(t("Verdict: {label}", label=label_title(rule.labels[verdict])), text_alignment="center")
        for truth in order:
            head, *columns = new_row()
            head.text(t("Label: {label}", label=label_title(rule.labels[truth])))
            for column, verdict in zip(columns, order, strict=True):
                cell = (truth, verdict)
                column.button(
                    f"{matrix[cell]:,}",
                    key=f"confusion_{truth}_{verdict}",
                    type="primary" if cell == picked else "secondary",
                    icon=":material/check:" if truth == verdict else ":material/close:",
                    width="stretch",
                    on_click=st.session_state.update,
                    args=({slot: None if cell == picked else cell},),
                )
    return picked


def show_slices(view: View) -> None:
    titles: dict[str | int, str] = {trait: t(title) for trait, title in trait_titles(view.results).items()}
    titles |= {index: t("Column: {name}", name=view.cells.column_names[index]) for index in view.other_columns}
    widget = remembered(view.job, "slice_by")
    choice = st.selectbox(t("Slice by"), list(titles), format_func=titles.__getitem__, width=320, **widget)
    slices = slice_by(view.evaluations[0], view.slicing(choice))
    st.caption(t(tables.SLICES_HELP))
    show_chart(charts.slices(slices, view.evaluations[0]), "slices")
    weakest = min(range(len(slices)), key=lambda index: slices[index].accuracy.high)
    names = [tables.slice_title(part) for part in slices]
    index = st.selectbox(t("List the errors in"), range(len(slices)), weakest, names.__getitem__, width=320)
    show_rows(view, slices[index].errors, key="slice")


def show_doubts(view: View) -> None:
    st.caption(
        t(
            "The model is at least {share:.0%} sure that these labels are wrong. Either may be at fault, so read them.",
            share=CONFIDENT,
        )
    )
    show_rows(view, doubtful_labels(view.results, view.rule), key="doubts")


def show_comparison(view: View) -> None:
    if len(view.results.runs) > 1:
        if view.evaluations:
            st.dataframe(tables.figures(view.evaluations, with_baselines=False), hide_index=True)
            st.text(tables.conclusion(compare(*view.evaluations), view.evaluations))
        section(t("Where they differ"), t("The widest gap comes first."))
        show_rows(view, differing_rows(view.results, view.rules), key="differing", runs=2)
    model = view.job.setup
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rival = choose_rival(model, view.rule.labels, key="batch_later_rival")
        if st.button(t("Score with both"), key="batch_compare", disabled=rival is None) and rival:
            start_batch(view.job.folder / INPUT, view.request, [model, rival], settings_of(view.job))
