"""A study's job: its curves while it runs, then the findings, downloads and report."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import pandas as pd
import streamlit as st

from thnet.analysis.differences import is_measurable
from thnet.language import t
from thnet.reports.document import Report
from thnet.reports.pictures import Spec
from thnet.reports.study.tables import accuracy_chart, difference_chart, grid_table, list_table, text
from thnet.studies.catalogue import STUDIES
from thnet.studies.planning import plan
from thnet.studies.request import BUDGETS, settings_text
from thnet.studies.results import COLUMNS, Manifest, StudyResults, full_name
from thnet.tables.writer import table_bytes
from thnet.ui.display import plain
from thnet.ui.downloads import chart_downloads, report_button
from thnet.ui.train.curves import curve_charts, show_curves
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.training import STUDY, WORD_TABLE, live_points


def show_live(job: Job) -> None:
    if Manifest.load(job.folder / STUDY):
        results = StudyResults.load(job.folder / STUDY)
        show_curves(_curves(results, live_points(job.folder)))
        if results.lines:
            st.dataframe(list_table(results.lines), hide_index=True)


def show_results(job: Job) -> None:
    """Of a finished study, or of the runs that a stopped one finished."""
    done = job.status().state == "done"
    if not done and not Manifest.load(job.folder / STUDY):
        return
    results = StudyResults.load(job.folder / STUDY)
    if not results.complete and (done or results.outcomes):
        count = len(plan(results.manifest.request))
        st.warning(t("Only {done} of {count} runs have results.", done=len(results.outcomes), count=count))
        if done and st.button(t("Run it again"), key="ablate_again"):
            job.start()
            st.rerun()
    if results.lines:
        _show_findings(results)
        _show_downloads(job, results)
        curves, runs = st.tabs([t("Curves"), t("Each run")])
        with curves:
            show_curves(_curves(results, {}), key="ablate")
        runs.dataframe(_runs_table(results), hide_index=True)


def study_report(results: StudyResults) -> Report:
    study = STUDIES[results.manifest.request.study]
    report = Report(f"{t(study.title)} · {results.manifest.name}").paragraph(study.question).heading(t("Finding"))
    for sentence in dict.fromkeys([results.conclusion, *results.cautions, *(line.sentence for line in results.lines)]):
        if sentence:
            report.paragraph(sentence)
    for table in _tables(results):
        report.table(table)
    for chart in _charts(results).values():
        report.chart(chart)
    report.heading(t("Method")).paragraph(_method(results)).heading(t("Curves"))
    for chart in curve_charts(_curves(results, {})).values():
        report.chart(chart)
    return report.heading(t("Each run")).table(_runs_table(results))


def _show_findings(results: StudyResults) -> None:
    clear = any(is_measurable(line.difference) for line in results.lines if line.difference)
    st.info(f"**{plain(results.conclusion)}**", icon=":material/insights:" if clear else ":material/balance:")
    for caution in results.cautions:
        st.warning(plain(caution), icon=":material/warning:")
    for table in _tables(results):
        st.dataframe(table, hide_index=True)
    for column, (name, chart) in zip(st.columns(2), _charts(results).items(), strict=False):
        with column:
            st.vega_lite_chart(chart, width="stretch")
            chart_downloads(chart, name, key=f"ablate_{name}")
    st.caption(plain(_method(results)))


def _show_downloads(job: Job, results: StudyResults) -> None:
    request, reading = results.manifest.request, job.parameters["reading"]
    button = partial(st.download_button, on_click="ignore", icon=":material/download:")
    command = "thnet ablate FILE" + "".join(f" --{split} {split.upper()}" for split in reading if split != "train")
    command += " --lexicon TABLE" * (job.parameters["request"]["lexicon"] == WORD_TABLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        report_button(partial(study_report, results), f"{request.study}_report.html", key="ablate_report")
        for suffix, label in ((".csv", t("CSV")), (".xlsx", t("XLSX"))):
            content = partial(table_bytes, COLUMNS, results.rows(), suffix=suffix)
            button(label, content, f"results{suffix}", key=f"ablate_{suffix[1:]}")
        button(t("Settings"), settings_text(request, reading), "settings.json", key="ablate_settings")
        st.code(f"{command} --settings settings.json -o results", language=None)


def _tables(results: StudyResults) -> list[pd.DataFrame]:
    return [table for table in (grid_table(results.lines), list_table(results.lines)) if table is not None]


def _charts(results: StudyResults) -> dict[str, Spec]:
    charts = {"accuracy": accuracy_chart(results.lines), "differences": difference_chart(results.lines)}
    return {name: chart for name, chart in charts.items() if chart}


def _method(results: StudyResults) -> str:
    manifest = results.manifest
    return t(
        "{method} Budget: {budget}, with {train:,} training pairs and {test:,} test pairs. Seeds: {seeds}; ± is their "
        "standard deviation. Always giving the commonest answer scores {floor:.1%}.",
        method=manifest.request.method,
        budget=BUDGETS[manifest.request.budget].title,
        train=manifest.train_pairs,
        test=len(manifest.lengths),
        seeds=manifest.request.seeds,
        floor=results.floor,
    )


def _curves(
    results: StudyResults, live: dict[str, list[dict[str, float]]]
) -> Iterator[tuple[str, list[dict[str, float]]]]:
    points = live | {run.name: outcome.points for run, outcome in results.outcomes}
    for run in plan(results.manifest.request):
        yield text(full_name(run.variant.title, run.variant.group)), points.get(run.name, [])


def _runs_table(results: StudyResults) -> pd.DataFrame:
    rows = [
        {
            t("Variant"): text(full_name(run.variant.title, run.variant.group)),
            t("Seed"): run.seed,
            t("Accuracy %"): round(100 * outcome.accuracy, 1),
            t("F1 %"): round(100 * outcome.f1, 1),
            t("Dev accuracy"): f"{outcome.dev_accuracy:.1%}",
            "γ": "" if outcome.gamma is None else f"{outcome.gamma:.2f}",
            t("Train pairs"): outcome.train_pairs,
            t("Seconds a run"): round(outcome.seconds, 1),
        }
        for run, outcome in results.outcomes
    ]
    return pd.DataFrame(rows)
