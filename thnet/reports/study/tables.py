"""A study's results as tables. The Model page shows the reproduction with the same ones."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from thnet.analysis.differences import verdict
from thnet.analysis.metrics import Estimate
from thnet.language import t
from thnet.reports.wording import translated
from thnet.studies.results import StudyResults
from thnet.studies.summaries import VariantSummary

NONE = "–"


def study_tables(results: StudyResults) -> list[pd.DataFrame]:
    """Those that this study has, the most telling first."""
    tables = [sizes_table(results.sizes_compared), grid_table(results.summaries), list_table(results.summaries)]
    return [table for table in tables if not table.empty]


def figures(summary: VariantSummary) -> dict[str, str]:
    return {
        t("Accuracy %"): _accuracy(summary),
        t("F1 %"): NONE if summary.f1 is None else f"{100 * summary.f1:.1f}",
        t("Difference (95% interval)"): _points(summary.difference) if summary.difference else NONE,
        t("Compared with"): translated(summary.against) or NONE,
        t("Parameters"): f"{summary.parameters:,}",
        t("Seconds a run"): f"{summary.seconds:,.0f}",
        t("Seeds"): str(len(summary.accuracies)),
    }


def list_table(summaries: Sequence[VariantSummary]) -> pd.DataFrame:
    """A row for each variant, as in the paper's Tables 4-6 and 9."""
    return pd.DataFrame([{t("Variant"): translated(summary.name)} | figures(summary) for summary in summaries])


def grid_table(summaries: Sequence[VariantSummary]) -> pd.DataFrame:
    """A row for each group and a column for each variant, as in the paper's Tables 7 and 8."""
    rows = []
    for group in dict.fromkeys(summary.group for summary in summaries if summary.group):
        members = [summary for summary in summaries if summary.group == group]
        row = {t("Accuracy %"): translated(group)}
        row |= {translated(summary.title): _accuracy(summary) for summary in members}
        for summary in members:
            row |= _finding(summary)
        rows.append(row)
    return pd.DataFrame(rows).fillna(NONE)


def sizes_table(compared: Sequence[VariantSummary]) -> pd.DataFrame:
    """A row for each two sizes of the training set."""
    return pd.DataFrame(
        {t("Trained on, with HowNet"): translated(summary.title), t("Compared with"): translated(summary.against)}
        | _finding(summary)
        for summary in compared
    )


def runs_table(results: StudyResults) -> pd.DataFrame:
    return pd.DataFrame(
        {
            t("Variant"): translated(run.variant.name),
            t("Seed"): run.seed,
            t("Accuracy %"): round(100 * result.accuracy, 1),
            t("F1 %"): round(100 * result.f1, 1),
            t("Dev accuracy"): f"{result.dev_accuracy:.1%}",
            "γ": "" if result.gamma is None else f"{result.gamma:.2f}",
            t("Train pairs"): result.train_pairs,
            t("Seconds a run"): round(result.seconds, 1),
        }
        for run, result in results.runs
    )


def _accuracy(summary: VariantSummary) -> str:
    mean = f"{100 * summary.accuracy:.1f}"
    return mean if summary.spread is None else f"{mean} ± {100 * summary.spread:.1f}"


def _points(difference: Estimate) -> str:
    return f"{100 * difference.value:+.1f} ({100 * difference.low:+.1f}, {100 * difference.high:+.1f})"


def _finding(summary: VariantSummary) -> dict[str, str]:
    if summary.difference is None:
        return {}
    return {
        t("Difference (95% interval)"): _points(summary.difference),
        t("Finding"): t(verdict(summary.difference)),
        t("Test pairs"): f"{summary.test_pairs:,}",
    }
