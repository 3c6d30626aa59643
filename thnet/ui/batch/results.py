"""A finished job: its counts, the threshold, the downloads and the tabs."""

from __future__ import annotations

from typing import Any

import numpy as np
import streamlit as st

from thnet.analysis.evaluation import Evaluation
from thnet.analysis.results import TableResults
from thnet.analysis.summary import evaluate_runs
from thnet.analysis.thresholds import Goal
from thnet.analysis.verdicts import UNSCORED, Rule
from thnet.language import t
from thnet.messages import THNetError
from thnet.reports.document import Report
from thnet.reports.evaluation.report import evaluation_report
from thnet.reports.evaluation.tables import describe_rows, describe_rule
from thnet.reports.wording import label_title
from thnet.ui.batch import tabs
from thnet.ui.batch.all_rows import show_all_rows
from thnet.ui.batch.downloads import show_downloads
from thnet.ui.batch.settings import remembered, settings_of
from thnet.ui.batch.view import KEEP_SECONDS, View, load
from thnet.ui.display import guard, plain, show_error
from thnet.ui.downloads import report_button
from thnet.ui.widgets import lasting_tabs
from thnet.workspace.jobs.batch import BatchRequest
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.records import Status


def show_results(job: Job, status: Status) -> None:
    try:
        results, cells = load(job, status.seconds)
    except THNetError as error:
        show_error(error)
        if st.button(t("Run it again"), key="batch_again"):
            job.start()
            st.rerun()
        return
    if error_message := status.result["label_error"]:
        st.warning(plain(t("The rows were scored, but not measured. {reason}", reason=error_message)))
    if results.labels and results.labels.caution:
        st.warning(plain(results.labels.caution))
    summary = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    threshold, review = None, 0.0
    if not results.runs[0].rule.graded:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            threshold, review = _choose_threshold(job, results), _choose_review(job)
    rules, evaluations = _apply(results, (job.id, status.seconds), threshold, review)
    view = View(job, status, job.parameters_as(BatchRequest), results, cells, rules, evaluations)
    with summary:
        _show_counts(view)
        _show_files(view)
    lines = [describe_rule(run, rule) for run, rule in zip(results.runs, rules, strict=True)]
    lines += [describe_rows(evaluation) for evaluation in evaluations[:1]]
    st.caption("  \n".join(map(plain, lines)))
    _show_tabs(view)


def _choose_threshold(job: Job, results: TableResults) -> float | Goal | None:
    """None leaves each model its own."""
    rule = results.runs[0].rule
    if not rule.two_way:
        return None
    ways = {"own": t("The model's"), "hand": t("By hand")}
    if results.labels:
        ways |= {"f1": t("Best F1"), "precision": t("Reach a precision")}
    way = st.segmented_control(
        t("Threshold"),
        list(ways),
        format_func=ways.__getitem__,
        required=True,
        help=t("The least probability at which a pair is called the same."),
        **remembered(job, "threshold_way"),
    )
    if way == "hand":
        options = remembered(job, "threshold", default=round(rule.threshold, 2))
        return st.slider(t("Least probability"), 0.0, 1.0, step=0.01, width=200, **options)
    if way == "precision":
        percent = st.slider(t("Precision"), 50, 100, format="%d%%", width=200, **remembered(job, "precision"))
        return Goal(percent / 100)
    return Goal() if way == "f1" else None


def _choose_review(job: Job) -> float:
    help_text = t("Rows whose probability is this close to the threshold are marked for a person to check.")
    return st.slider(t("Review band ±"), 0.0, 0.5, step=0.01, help=help_text, width=200, **remembered(job, "review"))


def _apply(
    results: TableResults, key: tuple[str, float], threshold: float | Goal | None, review: float
) -> tuple[list[Rule], list[Evaluation]]:
    """The rules in force, and their figures if there are any."""
    try:
        evaluations = _evaluate(results, key, threshold, review) if results.labels else []
    except THNetError as error:
        show_error(error)
        evaluations = []
    if evaluations:
        return [evaluation.rule for evaluation in evaluations], evaluations
    if isinstance(threshold, Goal):
        st.info(t("The model's own threshold is used instead."))
        return _apply(results, key, None, review)
    return [run.rule.adjusted(threshold=threshold, review=review) for run in results.runs], []


@st.cache_resource(max_entries=8, ttl=KEEP_SECONDS, show_spinner=False)
def _evaluate(_results: TableResults, key: Any, threshold: float | Goal | None, review: float) -> list[Evaluation]:
    return evaluate_runs(_results, threshold=threshold, review=review)


def _show_counts(view: View) -> None:
    rule, verdicts = view.rule, view.verdicts
    counts = {t("Rows"): len(verdicts)}
    counts |= {label_title(label): np.sum(verdicts == rule.labels.index(label)) for label in view.shown_labels}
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
            report_button(lambda: _report(view), f"{view.stem}_report.html", key="batch_report")


def _report(view: View) -> Report:
    """With the column that Slices is set to, if any."""
    chosen = settings_of(view.job).slice_by
    columns = {view.cells.column_names[chosen]: view.slicing(chosen)} if isinstance(chosen, int) else {}
    return evaluation_report(view.request.table["name"], view.results, view.evaluations, columns)


def _show_tabs(view: View) -> None:
    parts = {t("Rows"): show_all_rows}
    if view.evaluations:
        parts |= {
            t("Quality"): tabs.show_quality,
            t("Slices"): tabs.show_slices,
            t("Labels to check"): tabs.show_doubts,
        }
    if not view.rule.graded:
        parts[t("Compare models")] = tabs.show_comparison
    first = len(parts) - 1 if len(view.results.runs) > 1 else 0  # A job with two models opens on their comparison.
    for tab, show in zip(
        lasting_tabs(list(parts), key=f"tabs_{view.job.id}", first=first), parts.values(), strict=True
    ):
        if tab.open:
            with tab, guard():
                show(view)
