"""A training run's curves: loss, dev accuracy, the learning rate (Fig. 4) and γ (Fig. 5)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from thnet.language import t
from thnet.reports.pictures import BLUE, GREEN, GREY, ORANGE, Spec
from thnet.reports.wording import translated
from thnet.studies.planning import plan
from thnet.studies.results import StudyResults

Points = Sequence[dict[str, float]]
NamedCurves = Iterable[tuple[str, Points]]  # A variant's name and its points, for each run

COLOURS = [BLUE, ORANGE, GREEN, "#a05fc9", "#d2486b", GREY, "#b59410", "#2aa5c9"]
_DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3], [10, 2], [1, 4], [4, 6], [6, 2, 1, 2]]


def _by_name(names: Sequence[str]) -> dict[str, Any]:
    """A colour and a dash for each name, with one legend if there are several."""
    legend = {"orient": "bottom", "offset": 0, "title": None, "columns": 2, "labelLimit": 260, "symbolType": "stroke"}
    shared = {"field": "name", "type": "nominal", "legend": legend if len(names) > 1 else None}
    return {
        channel: shared | {"scale": {"domain": list(names), "range": looks}}
        for channel, looks in (("color", COLOURS), ("strokeDash", _DASHES))
    }


def curve_charts(curves: NamedCurves) -> dict[str, Spec]:
    """A chart for each quantity that the runs recorded."""
    points = pd.DataFrame([point | {"name": name, "run": k} for k, (name, run) in enumerate(curves) for point in run])
    titles = {"loss": t("Training loss, smoothed"), "dev_accuracy": t("Dev accuracy")}
    titles |= {"learning_rate": t("Learning rate (Fig. 4)"), "gamma": t("γ, the weight of HowNet (Fig. 5)")}
    formats = {"dev_accuracy": ".1~%", "learning_rate": ".2~g"}
    return {
        quantity: _chart(points, quantity, title, formats.get(quantity, ".3~f"))
        for quantity, title in titles.items()
        if quantity in points
    }


def study_curves(results: StudyResults, live: Mapping[str, Points] | None = None) -> NamedCurves:
    """Every planned run has a place, so that a variant keeps its colour while the study goes on."""
    points = dict(live or {}) | {run.name: result.points for run, result in results.runs}
    return [(translated(run.variant.name), points.get(run.name, [])) for run in plan(results.manifest.request)]


def _chart(points: pd.DataFrame, quantity: str, title: str, form: str) -> Spec:
    values = points[["name", "run", "epoch"]].assign(value=points[quantity]).dropna()
    if quantity == "loss":  # One batch's loss says more about the batch than about the model.
        values["value"] = values.groupby("run")["value"].transform(lambda losses: losses.ewm(span=8).mean())
    names = list(points["name"].unique())
    x = {"field": "epoch", "type": "quantitative", "title": t("Epoch")}
    y = {"field": "value", "type": "quantitative", "title": None}
    legend_rows = len(names) // 2 + 2 if len(names) > 1 else 0
    return {
        "title": {"text": title, "anchor": "start"},
        "height": 270 + 18 * legend_rows,
        "data": {"values": values.to_dict("records")},
        "mark": {"type": "line", "strokeWidth": 1.6, "point": quantity == "dev_accuracy"},
        "encoding": {
            "x": x | {"scale": {"zero": True}, "axis": {"tickCount": 6, "titlePadding": 4}},
            "y": y | {"scale": {"zero": quantity == "learning_rate"}, "axis": {"format": form, "tickCount": 5}},
            "tooltip": [
                {"field": "name", "title": t("Model")},
                x | {"format": ".2~f"},
                y | {"title": title, "format": form},
            ],
            "detail": {"field": "run", "type": "nominal"},
            **_by_name(names),
        },
    }
