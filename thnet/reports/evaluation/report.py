"""An evaluation as one HTML file. It holds figures only, and none of the user's sentences."""

from __future__ import annotations

from collections.abc import Mapping

from thnet.analysis.comparison import compare
from thnet.analysis.evaluation import Evaluation, curve_labels
from thnet.analysis.results import TableResults
from thnet.analysis.slices import OTHER_VALUES, Slicing, group_by_trait, slice_by, trait_titles
from thnet.language import t
from thnet.reports.document import Report
from thnet.reports.evaluation import charts, tables
from thnet.reports.pictures import to_svg
from thnet.reports.wording import label_title


def evaluation_report(
    file: str, results: TableResults, evaluations: list[Evaluation], columns: Mapping[str, Slicing]
) -> Report:
    """columns: the user's own columns to slice by."""
    first, rule = evaluations[0], evaluations[0].rule
    report = Report(t("Evaluation of {file}", file=file))
    for each in evaluations:
        report.paragraph(tables.describe_rule(each.run, each.rule))
    report.paragraph(rule.task.meaning).paragraph(tables.describe_rows(first))
    if first.labels.caution:
        report.paragraph(first.labels.caution)
    report.table(tables.figures(evaluations)).paragraph(" ".join(tables.remarks(first)))
    if len(evaluations) > 1:
        report.paragraph(tables.conclusion(compare(*evaluations), evaluations))
    report.heading(tables.CONFUSION).table(tables.confusion(first))
    report.heading(tables.SPREAD).paragraph(tables.SPREAD_HELP).chart(charts.histogram(results, rule))
    report.heading(tables.CURVES).paragraph(tables.CURVES_HELP)
    for label in curve_labels(rule):
        if not rule.two_way:
            report.paragraph(t("Label: {label}", label=label_title(rule.labels[label])))
        drawn = (chart.properties(width=220, height=220) for chart in charts.curves(evaluations, label).values())
        report.block(f"<figure>{''.join(map(to_svg, drawn))}</figure>")
    report.heading(t("Slices")).paragraph(tables.SLICES_HELP)
    for trait, title in trait_titles(results).items():
        report.paragraph(title).chart(charts.slices(slice_by(first, group_by_trait(results, trait)), first))
    for name, slicing in columns.items():
        _add_column(report, name, slicing, first)
    return report


def _add_column(report: Report, name: str, slicing: Slicing, evaluation: Evaluation) -> None:
    report.paragraph(t("Column: {name}", name=name))
    slices = slice_by(evaluation, slicing.shareable())
    if any(part.name != OTHER_VALUES for part in slices):
        report.chart(charts.slices(slices, evaluation))
    if slicing.private:
        report.paragraph(t("Values that could be a person's words, name or number are left out of this report."))
