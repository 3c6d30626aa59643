"""A study's job: its curves while it runs, then the findings, downloads and report."""

from __future__ import annotations

from functools import partial

import streamlit as st

from thnet.analysis.differences import is_measurable
from thnet.language import t
from thnet.reports.study.charts import study_charts
from thnet.reports.study.curves import study_curves
from thnet.reports.study.report import study_report
from thnet.reports.study.tables import list_table, runs_table, study_tables
from thnet.studies.manifest import CANNOT_RESUME
from thnet.studies.request import StudySettings
from thnet.studies.results import COLUMNS, StudyResults
from thnet.tables.writer import table_bytes
from thnet.ui.display import plain
from thnet.ui.downloads import chart_downloads, download_button, report_button
from thnet.ui.job_view import show_job
from thnet.ui.train.curves import show_curves
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.training import STUDY, can_resume_study, live_points, study_so_far


def show_study(job: Job) -> None:
    """A running study, a finished one, or the runs that a stopped one finished."""
    resumable = can_resume_study(job)
    status = show_job(job, live=partial(_show_live, job), resumable=resumable)
    if status.active:
        return
    results = StudyResults.load(job.folder / STUDY) if status.state == "done" else study_so_far(job)
    if results is None:
        return
    if not results.complete and not resumable:
        st.warning(t(CANNOT_RESUME), icon=":material/warning:")
    elif not results.complete and status.state == "done" and st.button(t("Run it again"), key="ablate_again"):
        job.start()
        st.rerun()
    if results.runs:
        _show_findings(results)
        _show_downloads(job, results)
        curves, runs = st.tabs([t("Curves"), t("Each run")])
        with curves:
            show_curves(study_curves(results), key="ablate")
        runs.dataframe(runs_table(results), hide_index=True)


def _show_live(job: Job) -> None:
    if results := study_so_far(job):
        show_curves(study_curves(results, live_points(job)))
        if results.runs:
            st.dataframe(list_table(results.summaries), hide_index=True)


def _show_findings(results: StudyResults) -> None:
    compared = results.sizes_compared + results.summaries
    clear = any(is_measurable(summary.difference) for summary in compared if summary.difference)
    st.info(f"**{plain(results.conclusion)}**", icon=":material/insights:" if clear else ":material/balance:")
    for caution in results.cautions:
        st.warning(plain(caution), icon=":material/warning:")
    for table in study_tables(results):
        st.dataframe(table, hide_index=True)
    for column, (name, chart) in zip(st.columns(2), study_charts(results).items(), strict=False):
        with column:
            st.vega_lite_chart(chart, width="stretch")
            chart_downloads(chart, name, key=f"ablate_{name}")
    st.caption(plain(results.method))


def _show_downloads(job: Job, results: StudyResults) -> None:
    request = results.manifest.request
    settings = StudySettings.public(request, job.parameters_as(StudySettings).reading)
    command = ["thnet ablate FILE"]
    command += [f"--{split} {split.upper()}" for split in settings.reading if split != "train"]
    if request.has_word_table:
        command.append("--lexicon TABLE")
    with st.container(horizontal=True, vertical_alignment="center"):
        report_button(partial(study_report, results), f"{request.study}_report.html", key="ablate_report")
        for suffix, label in (("csv", t("CSV")), ("xlsx", t("XLSX"))):
            content = partial(table_bytes, COLUMNS, results.rows(), suffix=f".{suffix}")
            download_button(label, content, f"results.{suffix}", key=f"ablate_{suffix}")
        download_button(t("Settings"), partial(settings.to_json, indent=2), "settings.json", key="ablate_settings")
        st.code(" ".join([*command, "--settings settings.json -o results"]), language=None)
