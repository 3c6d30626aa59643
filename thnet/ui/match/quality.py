"""How well an FAQ answers, and what to mend in it."""

from __future__ import annotations

import numpy as np
import streamlit as st

from thnet.analysis.faq.checking import KIND_TITLES, Finding
from thnet.analysis.faq.measuring import FIGURE_TITLES, FaqMeasurement
from thnet.analysis.matched import CheckedFaq
from thnet.language import t
from thnet.reports.match import charts, tables
from thnet.reports.match.report import check_report
from thnet.tables.writer import write_table
from thnet.ui.display import guard, section
from thnet.ui.downloads import chart_downloads, report_button
from thnet.ui.match import parts
from thnet.ui.widgets import kept
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.matching import CheckRequest, load_checked

HEADLINE_FIGURES = ("top1", "baseline_top1", "answered_right", "false_answers")


def show_check(job: Job) -> None:
    checked = kept("match_results", job.id, lambda: load_checked(job))
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        parts.headline(t(checked.faq.describe()), job)
        threshold = parts.match_threshold(job.parameters_as(CheckRequest).threshold, key=f"{job.id}_threshold")
        report_button(
            lambda: check_report(checked, threshold, model=job.setup.line()), "check.html", key="check_report"
        )
    parts.show_warnings(checked.warnings)
    titles = [t("Findings: {count:,}", count=len(checked.findings)), t("Quality")]
    tabs = st.tabs(titles if checked.measurement else titles[:1])
    with tabs[0], guard():
        _show_findings(checked, key=f"{job.id}_kind")
    if checked.measurement:
        with tabs[1], guard():
            st.text(t(tables.CROSS_VALIDATED))
            show_figures(checked.measurement, threshold)


def show_figures(measurement: FaqMeasurement, threshold: float) -> None:
    figures = measurement.figures(threshold)
    with st.container(horizontal=True, key="match_figures"):
        for name in HEADLINE_FIGURES:
            estimate = getattr(figures, name)
            st.metric(t(FIGURE_TITLES[name]), f"{estimate.value:.1%}" if estimate else None, border=True)
    left, right = st.columns(2, gap="medium")
    with left:
        section(t("All figures"), tables.figure_basis(measurement, threshold))
        st.table(dict(tables.figure_table(figures)), border="horizontal", hide_index=True)
    with right:
        section(t(tables.CURVE), t(tables.CURVE_HELP))
        curve = charts.threshold_curve(measurement, threshold)
        st.altair_chart(curve, width="stretch")
        chart_downloads(curve, "threshold", key="match_curve")


def _show_findings(checked: CheckedFaq, *, key: str) -> None:
    by_kind = {kind: [finding for finding in checked.findings if finding.kind == kind] for kind in KIND_TITLES}
    titles = {kind: f"{t(title)} ({len(by_kind[kind]):,})" for kind, title in KIND_TITLES.items()}
    first = next((place for place, findings in enumerate(by_kind.values()) if findings), 0)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox(t("Show"), titles, first, titles.__getitem__, key=key, width=380)
        findings = by_kind[kind]
        columns = tables.finding_table(checked.faq, findings)
        header, rows = [title for title, _ in columns], list(zip(*(cells for _, cells in columns), strict=True))
        label = t("Download {count:,}", count=len(findings))
        parts.download_menu(label, "findings", lambda path: write_table(path, header, rows), disabled=not findings)
    if not findings:
        st.success(t("Nothing of this kind was found."), icon=":material/check:")
        return
    shown = len(parts.limit_rows(np.arange(len(findings))))
    picked = parts.pick_row(tables.finding_table(checked.faq, findings[:shown]), key="check_row")
    _show_finding(checked, findings[picked])


def _show_finding(checked: CheckedFaq, finding: Finding) -> None:
    """The entries that it is about, side by side, with its examples marked."""
    section(t("Examples"), t(finding.message))
    entries = [checked.faq.entries[entry] for entry in (finding.entry, finding.other) if entry is not None]
    for column, entry in zip(st.columns(2), entries, strict=False):
        places = sorted(range(len(entry.phrasings)), key=lambda place: entry.phrasings[place] not in finding.examples)
        phrasings = [entry.phrasings[place] for place in places]
        columns: list[tables.TitledCells] = [
            (t("Row"), [entry.rows[place] for place in places]),
            (entry.question, [f"▸ {text}" if text in finding.examples else text for text in phrasings]),
        ]
        with column:
            parts.show_table(columns)
