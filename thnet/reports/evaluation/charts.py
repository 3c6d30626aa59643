"""An evaluation's charts. Rows are binned first, so a chart's size does not grow with the file."""

from __future__ import annotations

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from thnet.analysis.curves import Curves
from thnet.analysis.evaluation import Evaluation
from thnet.analysis.results import TableResults
from thnet.analysis.slices import Slice
from thnet.analysis.verdicts import Rule
from thnet.language import t
from thnet.reports.evaluation.tables import run_title, slice_title
from thnet.reports.pictures import BLUE, GREEN, GREY, ORANGE
from thnet.reports.wording import label_title

_BINS = 40
_UNIT = alt.Scale(domain=[0, 1])


def histogram(results: TableResults, rule: Rule) -> alt.LayerChart:
    """The probabilities, stacked by label if there are labels."""
    probability = results.runs[0].scores.probabilities[:, rule.positive]
    groups = {t("All rows"): np.ones(len(probability), bool)}
    if results.labels:
        truth = results.labels.truth
        groups = {
            t("Label: {label}", label=label_title(name)): truth == index for index, name in enumerate(rule.labels)
        }
        groups |= {t("No label"): truth < 0} if (truth < 0).any() else {}
    edges = np.linspace(0, 1, _BINS + 1)
    counts = np.array([np.histogram(probability[inside], edges)[0] for inside in groups.values()])  # (groups, bins)
    bars = pd.concat(
        pd.DataFrame(
            {"low": edges[:-1], "high": edges[1:], "rows": rows, "base": top - rows, "top": top, "group": name}
        )
        for name, rows, top in zip(groups, counts, counts.cumsum(axis=0), strict=True)
    )
    colours = [BLUE] if len(groups) == 1 else [ORANGE, BLUE, GREY] if rule.two_way else [BLUE, GREEN, ORANGE, GREY]
    positive = label_title(rule.labels[rule.positive])
    title = t("Similarity") if rule.graded else t("Probability of “{label}”", label=positive)
    layers: list[Any] = [
        alt.Chart(bars)
        .mark_rect(x2Offset=-1)
        .encode(
            alt.X("low", title=title, scale=_UNIT, axis=alt.Axis(tickCount=10, grid=False)),
            alt.X2("high"),
            alt.Y("top", title=t("Rows")),
            alt.Y2("base"),
            alt.Color("group", scale=alt.Scale(domain=list(groups), range=colours), legend=_legend(len(groups))),
            tooltip=[alt.Tooltip("group", title=t("Label")), alt.Tooltip("rows", title=t("Rows"), format=",")],
        )
    ]
    if rule.has_threshold:
        band = {"low": max(rule.threshold - rule.review, 0), "high": min(rule.threshold + rule.review, 1)}
        marks = alt.Chart(pd.DataFrame([band | {"at": rule.threshold}]))
        layers.append(marks.mark_rect(color=GREY, opacity=0.2).encode(alt.X("low", title=title), x2="high"))
        line = marks.encode(alt.X("at", title=title))
        layers.append(line.mark_rule(color=GREY, strokeDash=[5, 3], strokeWidth=2))
        layers.append(line.mark_text(text=t("Threshold"), y=0, dy=-7, color=GREY))
    return alt.LayerChart(layer=layers, height=260)


def curves(evaluations: list[Evaluation], label: int) -> dict[str, alt.LayerChart]:
    """ROC, precision-recall and calibration, with a line for each model. Empty if the labels are all alike."""
    traced: dict[str, Curves] = {}
    for evaluation in evaluations:
        if found := evaluation.curves[label]:
            traced[run_title(evaluation.run) + " " * len(traced)] = found  # Two models may share a name.
    if not traced:
        return {}
    matrix = evaluations[0].confusion
    hits, members, called = matrix[label, label], matrix[label].sum(), matrix[:, label].sum()
    recall, base_rate = hits / members, members / matrix.sum()
    return {
        "roc": _curve(
            {name: found.roc for name, found in traced.items()},
            (t("ROC"), t("False positive rate"), t("Recall")),
            chance=(0, 1),
            point=((called - hits) / (matrix.sum() - members), recall),
        ),
        "precision_recall": _curve(
            {name: found.precision_recall for name, found in traced.items()},
            (t("Precision and recall"), t("Recall"), t("Precision")),
            chance=(base_rate, base_rate),
            point=(recall, hits / called) if called else None,
        ),
        "calibration": _curve(
            {name: found.calibration for name, found in traced.items()},
            (t("Calibration"), t("Probability"), t("Share with the label")),
            chance=(0, 1),
            point=None,
        ),
    }


def slices(parts: list[Slice], evaluation: Evaluation) -> alt.LayerChart:
    rows = pd.DataFrame(
        {"name": slice_title(part) + "\u200b" * index, "majority": part.majority, **vars(part.accuracy)}
        for index, part in enumerate(parts)  # Names that are cut short may be alike, and the axis would merge them.
    )
    base = alt.Chart(rows).encode(alt.Y("name", sort=None, title=None, axis=alt.Axis(labelLimit=260, labelFontSize=13)))

    def x(field: str) -> alt.X:
        return alt.X(field, title=t("Accuracy"), scale=_UNIT, axis=alt.Axis(format="%", tickCount=10))

    overall = alt.Chart(pd.DataFrame({"all": [evaluation.correct.mean()]}))
    layers: list[Any] = [
        overall.mark_rule(color=GREY, strokeDash=[5, 3]).encode(x("all")),
        base.mark_tick(color=ORANGE, thickness=2, size=14).encode(x("majority")),
        base.mark_rule(color=BLUE, strokeWidth=2).encode(x("low"), x2="high"),
        base.mark_circle(color=BLUE, size=90, opacity=1).encode(x("value")),
        base.mark_text(color=BLUE, dy=-12).encode(x("value"), text=alt.Text("value", format=".1%")),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(38))


def _curve(
    lines: dict[str, np.ndarray],
    titles: tuple[str, str, str],
    *,
    chance: tuple[float, float],
    point: tuple[float, float] | None,
) -> alt.LayerChart:
    """titles: of the chart, of x and of y. chance: where the line of reference starts and ends."""
    frame = pd.concat(
        pd.DataFrame(dict(zip(("x", "y", "threshold"), points.T, strict=False))).assign(model=name).reset_index()
        for name, points in lines.items()
    )
    scale = alt.Scale(domain=[-0.03, 1.03], nice=False)  # A chart that zooms cuts off what lies on its edge.
    axes = (alt.X("x", title=titles[1], scale=scale), alt.Y("y", title=titles[2], scale=scale))
    names = dict(zip(("x", "y", "threshold"), (*titles[1:], t("Threshold")), strict=True))
    legend = _legend(len(lines))
    colour = alt.Color("model", scale=alt.Scale(domain=list(lines), range=[BLUE, ORANGE]), legend=legend)
    dash = alt.StrokeDash("model", scale=alt.Scale(domain=list(lines), range=[[1, 0], [5, 3]]), legend=legend)
    tooltip = [alt.Tooltip(name, title=title, format=".3f") for name, title in names.items() if name in frame]
    base = alt.Chart(frame).encode(*axes, colour)
    zoom = alt.selection_interval(name="zoom", bind="scales", zoom="wheel![event.shiftKey]")  # A plain wheel scrolls.
    layers: list[Any] = [
        alt.Chart(pd.DataFrame({"x": [0, 1], "y": chance})).mark_line(color=GREY, strokeWidth=1).encode(*axes),
        base.mark_line(point="threshold" not in frame).encode(alt.Order("index"), dash),
        base.mark_circle(size=160, opacity=0).encode(tooltip=tooltip).add_params(zoom),  # Only to be pointed at.
    ]
    if point:
        mark = alt.Chart(pd.DataFrame([point], columns=["x", "y"]))
        layers.append(mark.mark_point(shape="diamond", size=160, filled=True, color=BLUE, opacity=1).encode(*axes))
    return alt.LayerChart(layer=layers, title=titles[0], height=320)


def _legend(entries: int) -> alt.Legend | None:
    return alt.Legend(title=None, orient="bottom") if entries > 1 else None
