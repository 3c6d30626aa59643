"""A study's lines as tables and a chart. The Model page shows the reproduction with the same ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from thnet.analysis.differences import is_measurable, verdict
from thnet.analysis.metrics import Estimate
from thnet.language import t
from thnet.messages import Message
from thnet.reports.pictures import BLUE, GREY, Spec
from thnet.studies.results import Line

NONE = "–"


def text(name: Message | str) -> str:
    return t(name) if isinstance(name, Message) else name


def accuracy(line: Line) -> str:
    return f"{100 * line.accuracy:.1f}" + ("" if line.spread is None else f" ± {100 * line.spread:.1f}")


def points(difference: Estimate | None) -> str:
    if difference is None:
        return NONE
    return "{:+.1f} ({:+.1f}, {:+.1f})".format(*(100 * share for share in vars(difference).values()))


def figures(line: Line) -> dict[str, str]:
    return {
        t("Accuracy %"): accuracy(line),
        t("F1 %"): NONE if line.f1 is None else f"{100 * line.f1:.1f}",
        t("Difference (95% interval)"): points(line.difference),
        t("Compared with"): text(line.against) or NONE,
        t("Parameters"): f"{line.parameters:,}",
        t("Seconds a run"): f"{line.seconds:,.0f}",
    }


def list_table(lines: Sequence[Line]) -> pd.DataFrame:
    """A row for each variant, as in the paper's Tables 4-6 and 9."""
    return pd.DataFrame([{t("Variant"): text(line.name)} | figures(line) for line in lines])


def grid_table(lines: Sequence[Line]) -> pd.DataFrame | None:
    """A row for each group and a column for each variant, as in the paper's Tables 7 and 8."""
    rows: dict[str, dict[str, str]] = {}
    for line in filter(lambda line: line.group, lines):
        rows.setdefault(text(line.group), {t("Accuracy %"): text(line.group)})[text(line.title)] = accuracy(line)
    for line in filter(lambda line: line.group, lines):
        if line.difference:
            rows[text(line.group)] |= {
                t("Difference (95% interval)"): points(line.difference),
                t("Finding"): t(verdict(line.difference)),
                t("Test pairs"): f"{line.test_pairs:,}",
            }
    return pd.DataFrame(list(rows.values())).fillna(NONE) if rows else None


def accuracy_chart(lines: Sequence[Line]) -> Spec:
    """Each variant's mean, over a tick for each seed."""
    rows = [{"name": text(line.name), "value": value} for line in lines for value in line.accuracies]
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
    return _rows_chart(rows, layers, len(lines))


def difference_chart(lines: Sequence[Line]) -> Spec | None:
    """Each difference with its interval. One that crosses zero is hollow."""
    rows = [
        {"name": text(line.name), "clear": is_measurable(line.difference)}
        | {name: 100 * share for name, share in vars(line.difference).items()}
        for line in lines
        if line.difference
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
    return _rows_chart(rows, layers, len(lines)) if rows else None


def _rows_chart(rows: list[dict[str, Any]], layers: list[Any], room: int) -> Spec:
    names = list(dict.fromkeys(row["name"] for row in rows))
    y = {"field": "name", "type": "nominal", "sort": names, "title": None, "axis": {"labelLimit": 260, "grid": True}}
    return {"data": {"values": rows}, "height": 110 + 30 * room, "encoding": {"y": y}, "layer": layers}
