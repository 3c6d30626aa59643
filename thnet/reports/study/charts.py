"""A study's accuracies and differences as charts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from thnet.analysis.differences import is_measurable
from thnet.language import t
from thnet.reports.pictures import BLUE, GREY, Spec
from thnet.reports.wording import translated
from thnet.studies.results import StudyResults
from thnet.studies.summaries import VariantSummary


def study_charts(results: StudyResults) -> dict[str, Spec]:
    charts = {"accuracy": accuracy_chart(results.summaries), "differences": difference_chart(results.summaries)}
    return {name: chart for name, chart in charts.items() if chart}


def accuracy_chart(summaries: Sequence[VariantSummary]) -> Spec:
    """Each variant's mean, over a tick for each seed."""
    rows = [{"name": translated(summary.name), "value": value} for summary in summaries for value in summary.accuracies]
    x = {"field": "value", "type": "quantitative", "title": t("Test accuracy: the mean, and each seed")}
    x_axis: dict[str, Any] = x | {"scale": {"zero": False, "padding": 24}, "axis": {"format": ".1~%", "tickCount": 5}}
    mean = {"aggregate": "mean"}
    layers = [
        {"mark": {"type": "tick", "color": GREY, "thickness": 2, "size": 14}, "encoding": {"x": x_axis}},
        {
            "mark": {"type": "circle", "color": BLUE, "size": 130, "opacity": 1},
            "encoding": {"x": x_axis | mean, "tooltip": [x | mean | {"title": t("Accuracy"), "format": ".1%"}]},
        },
    ]
    return _rows_chart(rows, layers, len(summaries))


def difference_chart(summaries: Sequence[VariantSummary]) -> Spec | None:
    """Each difference with its interval. One that crosses zero is hollow."""
    rows = [
        {"name": translated(summary.name), "clear": is_measurable(summary.difference)}
        | {name: 100 * share for name, share in vars(summary.difference).items()}
        for summary in summaries
        if summary.difference
    ]
    x = {"type": "quantitative", "title": t("Difference in points, with its 95% interval"), "axis": {"tickCount": 5}}
    fill = {"condition": {"test": "datum.clear", "value": BLUE}, "value": "white"}
    layers = [
        {
            "mark": {"type": "rule", "color": GREY, "strokeDash": [4, 3]},
            "encoding": {"x": {"datum": 0}, "y": None},
        },
        {
            "mark": {"type": "rule", "color": BLUE, "strokeWidth": 3},
            "encoding": {"x": x | {"field": "low", "scale": {"padding": 24}}, "x2": {"field": "high"}},
        },
        {
            "mark": {"type": "point", "stroke": BLUE, "size": 110, "opacity": 1},
            "encoding": {"x": x | {"field": "value"}, "fill": fill},
        },
    ]
    return _rows_chart(rows, layers, len(summaries)) if rows else None


def _rows_chart(rows: list[dict[str, Any]], layers: list[Any], room: int) -> Spec:
    names = list(dict.fromkeys(row["name"] for row in rows))
    y = {"field": "name", "type": "nominal", "sort": names, "title": None, "axis": {"labelLimit": 260, "grid": True}}
    return {"data": {"values": rows}, "height": 110 + 30 * room, "encoding": {"y": y}, "layer": layers}
