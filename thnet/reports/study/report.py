"""A study as one HTML file."""

from __future__ import annotations

from thnet.language import t
from thnet.reports.document import Report
from thnet.reports.study.charts import study_charts
from thnet.reports.study.curves import curve_charts, study_curves
from thnet.reports.study.tables import runs_table, study_tables
from thnet.studies.catalogue import STUDIES
from thnet.studies.results import StudyResults


def study_report(results: StudyResults) -> Report:
    study = STUDIES[results.manifest.request.study]
    report = Report(f"{t(study.title)} · {results.manifest.name}").paragraph(study.question).heading(t("Finding"))
    for sentence in dict.fromkeys([results.conclusion, *results.cautions, *results.sentences]):
        report.paragraph(sentence)
    for table in study_tables(results):
        report.table(table)
    for chart in study_charts(results).values():
        report.chart(chart)
    report.heading(t("Method")).paragraph(results.method).heading(t("Curves"))
    for chart in curve_charts(study_curves(results)).values():
        report.chart(chart)
    return report.heading(t("Each run")).table(runs_table(results))
