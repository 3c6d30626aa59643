"""A finished job: its counts, the threshold, the downloads and the tabs."""

from __future__ import annotations

from typing import Any

import numpy as np
import streamlit as st

from thnet import language
from thnet.analysis.evaluation import Evaluation
from thnet.analysis.results import TableResults
from thnet.analysis.summary import evaluate_runs
from thnet.analysis.thresholds import Goal
from thnet.analysis.verdicts import UNSCORED, Rule
from thnet.language import t
from thnet.messages import THNetError
from thnet.reports.evaluation.report import evaluation_report
from thnet.reports.evaluation.tables import describe_rule
from thnet.reports.wording import label_title
from thnet.ui.batch import tabs
from thnet.ui.batch.downloads import show_downloads
from thnet.ui.batch.view import KEEP_SECONDS, View, load
from thnet.ui.display import guard, plain, show_error
from thnet.ui.downloads import report_button
from thnet.ui.widgets import switch
from thnet.workspace.jobs.batch import BatchRequest
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.records import Status


def show_results(job: Job, status: Status) -> None:
    try:
        results, cells = load(job.folder, status.seconds)
    except THNetError as error:
        show_error(error)
        if st.button(t("Run it again"), key="batch_again"):
            job.start()
            st.rerun()
        return
    if error_message := status.result["label_error"]:
        st.warning(plain(t("The rows were scored, but not measured. {reason}", reason=error_message)))
    summary, controls = (st.container(horizontal=True, vertical_alignment="center", gap="medium") for _ in range(2))
    with controls:
        threshold, review = _choose_rule(results, job.id)
    rules, evaluations = _apply(results, (job.id, status.seconds), threshold, review)
    view = View(job, status, job.parameters_as(BatchRequest), results, cells, rules, evaluations)
    with summary:
        _show_counts(view)
        _show_files(view)
    controls.caption(plain(describe_rule(results.runs[0], view.rule, *evaluations[:1])), text_alignment="right")
    _show_tabs(view)


def _choose_rule(results: TableResults, key: str) -> tuple[float | Goal | None, float]:
    rule, threshold = results.runs[0].rule, None
    if rule.two_way:
        threshold = _choose_threshold(rule, key, labelled=results.labels is not None)
    help_text = t("Rows whose probability is this close to the threshold are marked for a person to check.")
    return threshold, st.slider(t("Review band ±"), 0.0, 0.5, 0.0, 0.01, key=f"review_{key}", help=help_text, width=200)


def _choose_threshold(rule: Rule, key: str, *, labelled: bool) -> float | Goal | None:
    ways = {"own": t("The model's"), "hand": t("By hand")}
    if labelled:
        ways |= {"f1": t("Best F1"), "precision": t("Reach a precision")}
    way = switch(
        t("Threshold"), ways, key=f"way_{key}", help=t("The least probability at which a pair is called the same.")
    )
    if way == "hand":
        return st.slider(t("Least probability"), 0.0, 1.0, round(rule.threshold, 2), 0.01, key=f"hand_{key}", width=200)
    if way == "precision":
        return Goal(st.slider(t("Precision"), 50, 100, 90, format="%d%%", key=f"precision_{key}", width=200) / 100)
    return Goal() if way == "f1" else None


def _apply(
    results: TableResults, key: tuple[str, float], threshold: float | Goal | None, review: float
) -> tuple[list[Rule], list[Evaluation]]:
    """The rules in force and their figures. If a goal cannot be met, the page says so and keeps the model's own."""
    own = None if isinstance(threshold, Goal) else threshold
    for attempt in dict.fromkeys([threshold, own]) if results.labels else ():
        with guard():
            evaluations = _evaluate(results, key, attempt, review)
            return [evaluation.rule for evaluation in evaluations], evaluations
    first, *others = (run.rule for run in results.runs)
    return [first.adjusted(threshold=own, review=review), *others], []


@st.cache_resource(max_entries=8, ttl=KEEP_SECONDS, show_spinner=False)
def _evaluate(_results: TableResults, key: Any, threshold: float | Goal | None, review: float) -> list[Evaluation]:
    return evaluate_runs(_results, threshold=threshold, review=review)


def _show_counts(view: View) -> None:
    rule = view.rule
    verdicts = rule.decide(view.probabilities)
    counts = {t("Rows"): len(verdicts)}
    counts |= {label_title(label): np.sum(verdicts == rule.labels.index(label)) for label in tabs.in_order(rule)}
    extras = {
        t("For review"): rule.needs_review(view.probabilities).sum(),
        t("Not scored"): np.sum(verdicts == UNSCORED),
    }
    for title, count in (counts | {title: count for title, count in extras.items() if count}).items():
        st.metric(title, f"{count:,}", width="content")
    if view.evaluations and (accuracy := view.evaluations[0].metrics.accuracy):
        st.metric(t("Accuracy"), f"{accuracy.value:.1%}", width="content")


def _show_files(view: View) -> None:
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        show_downloads(view, None, key="all")
        if view.evaluations:
            name, groupings = view.request.table["name"], tabs.chosen_grouping(view)
            report_button(
                lambda: evaluation_report(name, view.results, view.evaluations, groupings()),
                f"{view.stem}_report.html",
                key="batch_report",
            )


def _show_tabs(view: View) -> None:
    parts = {t("Rows"): tabs.show_all_rows}
    if view.evaluations:
        parts |= {
            t("Quality"): tabs.show_quality,
            t("Slices"): tabs.show_slices,
            t("Labels to check"): tabs.show_doubts,
        }
    parts[t("Compare models")] = tabs.show_comparison
    key = f"tabs_{view.job.id}_{language.current()}"
    for tab, show in zip(st.tabs(list(parts), key=key, on_change="rerun"), parts.values(), strict=True):
        if tab.open:
            with tab, guard():
                show(view)
