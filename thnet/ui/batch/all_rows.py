"""The Rows tab: every row, with search, filters and orders."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import streamlit as st

from thnet.analysis.evaluation import wrong_rows
from thnet.analysis.verdicts import UNSCORED
from thnet.inference.differences import KIND_TITLES
from thnet.language import t
from thnet.reports.evaluation import charts, tables
from thnet.reports.wording import label_title
from thnet.ui.batch.rows import show_rows
from thnet.ui.batch.settings import remembered
from thnet.ui.batch.view import View, show_chart
from thnet.ui.display import section
from thnet.workspace.jobs.job import Job


def show_all_rows(view: View) -> None:
    job, filters, orders = view.job, _filters(view), _orders(view)
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(t("Search"), icon=":material/search:", **remembered(job, "search")).strip()
        kept = _pick(t("Show"), filters, job, "show")
        if view.results.runs[0].has_reasons:
            kept = kept & _pick(t("Kind of difference"), _kinds(view), job, "kind")
        sort_keys = _pick(t("Order"), orders, job, "order")
        low, high = st.slider(view.score_title, 0.0, 1.0, step=0.01, **remembered(job, "probability_range"))
    if (low, high) != (0, 1):
        positive = view.probabilities[:, view.rule.positive]
        kept = kept & (positive >= low) & (positive <= high)
    if text:
        kept = kept & view.search(text)
    positions = np.flatnonzero(kept)
    show_rows(view, positions[np.argsort(sort_keys[positions], kind="stable")], key="listed")
    if not view.rule.graded:
        section(t(tables.SPREAD), t(tables.SPREAD_HELP))
    show_chart(charts.histogram(view.results, view.rule), "scores")


class RowOption(NamedTuple):
    title: str
    values: np.ndarray  # (rows,): whether a row is kept, or what it is sorted by.


def _pick(label: str, options: dict[str, RowOption], job: Job, setting: str) -> np.ndarray:
    widget = remembered(job, setting, default=next(iter(options)))
    return options[st.selectbox(label, list(options), format_func=lambda name: options[name].title, **widget)].values


def _filters(view: View) -> dict[str, RowOption]:
    rule, verdicts = view.rule, view.verdicts
    filters = {"all": RowOption(t("All rows"), np.ones(len(verdicts), bool))}
    for label in view.shown_labels:
        filters[label] = RowOption(label_title(label), verdicts == rule.labels.index(label))
    if view.results.labels:
        filters["wrong"] = RowOption(t("Verdict differs from label"), wrong_rows(view.results.labels, verdicts))
    if not rule.graded:
        filters["review"] = RowOption(t("For review"), rule.needs_review(view.probabilities))
    filters["unscored"] = RowOption(t("Not scored"), verdicts == UNSCORED)
    return filters


def _kinds(view: View) -> dict[str, RowOption]:
    """The kinds of difference that these rows have, each with its count."""
    options = {"any": RowOption(t("Any"), np.ones(view.cells.num_rows, bool))}
    for kind, title in KIND_TITLES.items():
        rows = np.asarray(view.results.runs[0].scores.kinds == kind.encode())
        if count := int(np.sum(rows)):
            options[kind] = RowOption(f"{t(title)} ({count:,})", rows)
    return options


def _orders(view: View) -> dict[str, RowOption]:
    positive = view.probabilities[:, view.rule.positive]
    as_in_file = RowOption(t("As in the file"), view.results.numbers)
    if view.rule.graded:
        most, least = RowOption(t("Most similar first"), -positive), RowOption(t("Least similar first"), positive)
        return {"high": most, "low": least, "file": as_in_file}
    return {
        "unsure": RowOption(t("Least certain first"), view.rule.margin(view.probabilities)),
        "file": as_in_file,
        "high": RowOption(t("Highest probability first"), -positive),
        "low": RowOption(t("Lowest probability first"), positive),
    }
