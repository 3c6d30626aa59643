"""The tabs under a finished job."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import streamlit as st

from thnet.analysis.comparison import compare, differing_rows
from thnet.analysis.evaluation import CONFIDENT, curve_labels, doubtful_labels, wrong_rows
from thnet.analysis.slices import TITLES, slice_by
from thnet.analysis.verdicts import UNSCORED, Rule
from thnet.language import t
from thnet.reports.evaluation import charts, tables
from thnet.reports.wording import label_title
from thnet.ui.batch.form import choose_rival, start_batch
from thnet.ui.batch.rows import show_rows
from thnet.ui.batch.settings import remembered, settings_of
from thnet.ui.batch.view import View
from thnet.ui.display import plain, section
from thnet.ui.downloads import chart_downloads
from thnet.workspace.jobs.batch import INPUT


def in_order(rule: Rule) -> list[str]:
    """The labels, with same or entailment first."""
    return sorted(rule.labels, key=lambda label: label != rule.labels[rule.positive])


def show_all_rows(view: View) -> None:
    job, filters, orders = view.job, _filters(view), _orders(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(t("Search"), icon=":material/search:", **remembered(job, "search")).strip()
        kept = _pick(t("Show"), filters, remembered(job, "show"))
        sort_keys = _pick(t("Order"), orders, remembered(job, "order"))
        low, high = st.slider(t("Probability"), 0.0, 1.0, step=0.01, **remembered(job, "probability_range"))
    if (low, high) != (0, 1):
        positive = view.probabilities[:, view.rule.positive]
        kept = kept & (positive >= low) & (positive <= high)
    if text:
        kept = kept & view.search(text)
    positions = np.flatnonzero(kept)
    show_rows(view, positions[np.argsort(sort_keys[positions], kind="stable")], key="listed")
    section(t(tables.SPREAD), t(tables.SPREAD_HELP))
    _show_chart(charts.histogram(view.results, view.rule), "scores")


class RowOption(NamedTuple):
    title: str
    values: np.ndarray  # (rows,): whether a row is kept, or what it is sorted by.


def _pick(label: str, options: dict[str, RowOption], widget: dict[str, Any]) -> np.ndarray:
    return options[st.selectbox(label, list(options), format_func=lambda name: options[name].title, **widget)].values


def _filters(view: View) -> dict[str, RowOption]:
    rule, verdicts = view.rule, view.verdicts
    filters = {"all": RowOption(t("All rows"), np.ones(len(verdicts), bool))}
    for label in in_order(rule):
        filters[label] = RowOption(label_title(label), verdicts == rule.labels.index(label))
    if view.results.labels:
        filters["wrong"] = RowOption(t("Verdict differs from label"), wrong_rows(view.results.labels, verdicts))
    filters["review"] = RowOption(t("For review"), rule.needs_review(view.probabilities))
    filters["unscored"] = RowOption(t("Not scored"), verdicts == UNSCORED)
    return filters


def _orders(view: View) -> dict[str, RowOption]:
    positive = view.probabilities[:, view.rule.positive]
    return {
        "unsure": RowOption(t("Least certain first"), view.rule.margin(view.probabilities)),
        "file": RowOption(t("As in the file"), view.results.numbers),
        "high": RowOption(t("Highest probability first"), -positive),
        "low": RowOption(t("Lowest probability first"), positive),
    }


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
        label = st.selectbox(
            t("This label against the rest"), labels, 0, titles.__getitem__, key="batch_curve", width=220
        )
    drawn = charts.curves(view.evaluations, label)
    if not drawn:
        st.caption(t("Curves need rows with this label and rows without it."))
        return
    for column, (name, chart) in zip(st.columns(3), drawn.items(), strict=False):
        with column:
            _show_chart(chart, name)
    st.caption(t("Point at a curve for its threshold. Hold Shift and scroll to zoom; double-click to zoom out."))


def _confusion_grid(view: View) -> tuple[int, int] | None:
    """A button for each cell. Returns the label and verdict of the one that is pressed."""
    rule, matrix, slot = view.rule, view.evaluations[0].confusion, f"cell_{view.job.id}"
    order, picked = [rule.labels.index(label) for label in in_order(rule)], st.session_state.get(slot)
    new_row = partial(st.columns, len(order) + 1, gap="xsmall", vertical_alignment="center", wrap=False)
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
    titles: dict[str | int, str] = {trait: t(title) for trait, title in TITLES.items()}
    titles |= {index: t("Column: {name}", name=view.cells.column_names[index]) for index in view.other_columns}
    widget = remembered(view.job, "slice_by")
    choice = st.selectbox(t("Slice by"), list(titles), format_func=titles.__getitem__, width=320, **widget)
    slices = slice_by(view.evaluations[0], view.slicing(choice))
    st.caption(t(tables.SLICES_HELP))
    _show_chart(charts.slices(slices, view.evaluations[0]), "slices")
    weakest = min(range(len(slices)), key=lambda index: slices[index].accuracy.high)
    names = [tables.slice_title(part) for part in slices]
    index = st.selectbox(
        t("List the errors in"),
        range(len(slices)),
        weakest,
        names.__getitem__,
        key=f"slice_{view.job.id}_{choice}_{len(slices)}",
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
            start_batch(view.job.folder / INPUT, view.request, [model, rival], settings_of(view.job))


def _show_chart(chart: alt.LayerChart, name: str) -> None:
    st.altair_chart(chart, width="stretch")
    chart_downloads(chart, name, key=f"batch_{name}")
