"""The tabs under a finished job."""

from __future__ import annotations

from collections.abc import Callable

import altair as alt
import numpy as np
import streamlit as st

from thnet.analysis.comparison import compare, differing_rows
from thnet.analysis.evaluation import CONFIDENT, curve_labels, doubtful_labels
from thnet.analysis.slices import TITLES, Slicing, group_by_trait, group_by_values, slice_by
from thnet.analysis.verdicts import UNSCORED, Rule
from thnet.language import t
from thnet.reports.evaluation import charts, tables
from thnet.reports.wording import label_title
from thnet.ui.batch.form import choose_rival, start_batch
from thnet.ui.batch.rows import show_rows
from thnet.ui.batch.view import View
from thnet.ui.display import plain, section
from thnet.ui.downloads import chart_downloads
from thnet.workspace.jobs.batch import INPUT


def in_order(rule: Rule) -> list[str]:
    """The labels, with same or entailment first."""
    return sorted(rule.labels, key=lambda label: label != rule.labels[rule.positive])


def show_all_rows(view: View) -> None:
    rule, probabilities = view.rule, view.probabilities
    verdicts, margins = rule.decide(probabilities), rule.margin(probabilities)
    filters = {"all": (t("All rows"), np.ones(len(verdicts), bool))}
    filters |= {label: (label_title(label), verdicts == rule.labels.index(label)) for label in in_order(rule)}
    if labels := view.results.labels:
        filters["wrong"] = (
            t("Verdict differs from label"),
            (labels.truth != verdicts) & (labels.truth >= 0) & (verdicts >= 0),
        )
    filters["review"] = (t("For review"), rule.needs_review(probabilities))
    filters["unscored"] = (t("Not scored"), verdicts == UNSCORED)
    positive = probabilities[:, rule.positive]
    orders = {
        "unsure": (t("Least certain first"), margins),
        "file": (t("As in the file"), view.results.numbers),
        "high": (t("Highest probability first"), -positive),
        "low": (t("Lowest probability first"), positive),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(t("Search"), key="batch_search", icon=":material/search:").strip()
        kept = filters[st.selectbox(t("Show"), filters, 0, lambda name: filters[name][0], key="batch_filter")][1]
        order = orders[st.selectbox(t("Order"), orders, 0, lambda name: orders[name][0], key="batch_order")][1]
        low, high = st.slider(t("Probability"), 0.0, 1.0, (0.0, 1.0), 0.01, key="batch_range")
    if (low, high) != (0, 1):
        kept &= (positive >= low) & (positive <= high)
    positions = np.flatnonzero(kept & view.search(text) if text else kept)
    show_rows(view, positions[np.argsort(order[positions], kind="stable")], key="listed")
    section(t(tables.SPREAD), t(tables.SPREAD_HELP))
    _show_chart(charts.histogram(view.results, rule), "scores")


def show_quality(view: View) -> None:
    evaluation = view.evaluations[0]
    st.dataframe(tables.figures(view.evaluations), hide_index=True)
    st.caption(plain(" ".join(tables.remarks(evaluation))))
    section(t(tables.CONFUSION), t("Click a count to list its rows."))
    if cell := _confusion_grid(view):
        show_rows(
            view, evaluation.positions[(evaluation.truth == cell[0]) & (evaluation.predicted == cell[1])], key="cell"
        )
    section(t(tables.CURVES), t(tables.CURVES_HELP))
    labels, label = curve_labels(view.rule), view.rule.positive
    if len(labels) > 1:
        titles = [label_title(name) for name in view.rule.labels]
        label = st.selectbox(
            t("This label against the rest"), labels, 0, titles.__getitem__, key="batch_curve", width=220
        )
    drawn = charts.curves(view.evaluations, label)
    if not drawn:
        st.caption(t("Curves need rows with this label and rows without it."))
    for column, (name, chart) in zip(st.columns(3), drawn.items(), strict=False):
        with column:
            _show_chart(chart, name)


def _confusion_grid(view: View) -> tuple[int, int] | None:
    """A button for each cell. Returns the label and verdict of the one that is pressed."""
    rule, matrix, slot = view.rule, view.evaluations[0].confusion, f"cell_{view.job.id}"
    order, picked = [rule.labels.index(label) for label in in_order(rule)], st.session_state.get(slot)
    with st.container(width=190 * (len(order) + 1), gap="xsmall"):
        for column, verdict in zip(st.columns(len(order) + 1, gap="xsmall")[1:], order, strict=True):
            column.caption(t("Verdict: {label}", label=label_title(rule.labels[verdict])), text_alignment="center")
        for truth in order:
            head, *columns = st.columns(len(order) + 1, gap="xsmall", vertical_alignment="center")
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


def chosen_grouping(view: View) -> Callable[[], dict[str, Slicing]]:
    """The user's column that the slices were last cut by, if any, to be worked out when it is needed."""
    index = st.session_state.get(f"sliced_{view.job.id}")
    if index is None:
        return dict
    return lambda: {view.cells.column_names[index]: group_by_values(view.cells.column(index).to_pandas())}


def show_slices(view: View) -> None:
    titles: dict[str | int, str] = {trait: t(title) for trait, title in TITLES.items()}
    names = view.cells.column_names
    titles |= {index: t("Column: {name}", name=names[index]) for index in view.other_columns}
    key = f"slice_{view.job.id}"

    def remember() -> None:
        if isinstance(st.session_state[key], int):
            st.session_state[f"sliced_{view.job.id}"] = st.session_state[key]

    choice = st.selectbox(t("Slice by"), titles, 0, titles.__getitem__, key=key, on_change=remember, width=320)
    if isinstance(choice, str):
        grouping = group_by_trait(view.results, choice)
    else:
        grouping = group_by_values(view.cells.column(choice).to_pandas())
    slices = slice_by(view.evaluations[0], grouping)
    st.caption(t(tables.SLICES_HELP))
    _show_chart(charts.slices(slices, view.evaluations[0]), "slices")
    weakest = min(range(len(slices)), key=lambda index: slices[index].accuracy.high)
    names = [tables.slice_title(part) for part in slices]
    index = st.selectbox(
        t("List the errors in"),
        range(len(slices)),
        weakest,
        names.__getitem__,
        key=f"{key}_{choice}_{len(slices)}",
        width=320,
    )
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
            start_batch(view.job.folder / INPUT, view.request, [model, rival])


def _show_chart(chart: alt.LayerChart, name: str) -> None:
    st.altair_chart(chart, width="stretch")
    chart_downloads(chart, name, key=f"batch_{name}")
