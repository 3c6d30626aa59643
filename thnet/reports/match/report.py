"""A match, the check of an FAQ, or a list's topics as one HTML file. Each holds some of the user's questions."""

from __future__ import annotations

from collections import Counter

import numpy as np
import pandas as pd

from thnet.analysis.faq.checking import KIND_TITLES
from thnet.analysis.faq.measuring import FaqMeasurement
from thnet.analysis.matched import CheckedFaq, MatchedQuestions
from thnet.analysis.topics.listing import TopicListing
from thnet.analysis.topics.tree import TopicLevel
from thnet.language import t
from thnet.messages import Message
from thnet.reports.document import Report
from thnet.reports.match import charts, tables

MOST_ROWS, MOST_ENTRIES = 500, 15


def match_report(found: MatchedQuestions, threshold: float, listed: np.ndarray, *, shown: str, model: str) -> Report:
    """listed: the questions to list, and shown: how they were chosen. All else is of every question."""
    files = {"questions": found.questions.table.name, "faq": found.faq.table.name}
    report = Report(t("{questions} matched against {faq}", **files)).paragraph(tables.match_summary(found, threshold))
    _add_paragraphs(report, tables.PAIRWISE if found.pairwise else found.faq.describe(), model, *found.warnings)
    if found.measurement:
        _add_figures(report.heading(t("Quality")), found.measurement, threshold)
    answers = found.answers(threshold)[0][found.hits.matched(threshold)]
    if most_asked := Counter(answers.tolist()).most_common(MOST_ENTRIES):
        columns: list[tables.TitledCells] = [
            (t("Entry"), [found.faq.entries[entry].question for entry, _ in most_asked]),
            (t("Questions"), [count for _, count in most_asked]),
        ]
        _add_table(report.heading(t("Entries that are asked for most")), columns)
    report.heading(t("Questions")).paragraph(shown)
    _add_table(report, tables.question_table(found, listed, threshold))
    return report


def check_report(checked: CheckedFaq, threshold: float, *, model: str) -> Report:
    report = Report(t("Check of {faq}", faq=checked.faq.table.name))
    _add_paragraphs(report, checked.faq.describe(), model, *checked.warnings)
    if checked.measurement:
        _add_figures(report.heading(t("Quality")).paragraph(tables.CROSS_VALIDATED), checked.measurement, threshold)
    for kind, title in KIND_TITLES.items():
        findings = [finding for finding in checked.findings if finding.kind == kind]
        _add_table(report.heading(title), tables.finding_table(checked.faq, findings))
    return report


def topic_report(listing: TopicListing, level: TopicLevel, unanswered_at: float | None, *, model: str) -> Report:
    report = Report(t("Topics of {questions}", questions=listing.sentences.table.name))
    _add_paragraphs(report, tables.topic_summary(level, unanswered_at), model, *listing.warnings())
    if listing.faq:
        _add_paragraphs(report, listing.faq.describe(), tables.FIT_HELP)
    _add_table(report, tables.topic_table(listing, level))
    return report


def _add_paragraphs(report: Report, *lines: str | Message) -> None:
    for line in lines:
        report.paragraph(line)


def _add_figures(report: Report, measurement: FaqMeasurement, threshold: float) -> None:
    figures = measurement.figures(threshold)
    _add_table(report.paragraph(tables.figure_basis(measurement, threshold)), tables.figure_table(figures))
    report.heading(tables.CURVE).paragraph(tables.CURVE_HELP).chart(charts.threshold_curve(measurement, threshold))


def _add_table(report: Report, columns: list[tables.TitledCells]) -> None:
    count = len(columns[0][1])
    if not count:
        report.paragraph(t("None."))
        return
    if count > MOST_ROWS:
        report.paragraph(t("The first {shown:,} of {count:,} are shown.", shown=MOST_ROWS, count=count))
    rows = zip(*(cells[:MOST_ROWS] for _, cells in columns), strict=True)
    report.table(pd.DataFrame(rows, columns=[title for title, _ in columns]))
