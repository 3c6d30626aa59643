"""A training run's curves: loss, dev accuracy, the learning rate (Fig. 4) and γ (Fig. 5)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from thnet.language import t
from thnet.reports.pictures import BLUE, GREEN, GREY, ORANGE, Spec
from thnet.ui.downloads import chart_downloads

Curves = Iterable[tuple[str, Sequence[dict[str, float]]]]  # A variant's name and its points, for each run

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


def curve_charts(curves: Curves) -> dict[str, Spec]:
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


def show_curves(curves: Curves, *, key: str | None = None) -> None:
    """With a key, each chart can be downloaded."""
    charts = curve_charts(curves)
    for position, (quantity, chart) in enumerate(charts.items()):
        if position % 2 == 0:
            columns = st.columns(2)
        with columns[position % 2]:
            st.vega_lite_chart(chart, width="stretch")
            if key:
                chart_downloads(chart, quantity, key=f"{key}_{quantity}")


def _chart(points: pd.DataFrame, quantity: str, title: str, form: str) -> Spec:
    values = points[["name", "run", "epoch"]].assign(value=points[quantity]).dropna()
    if quantity == "loss":  # One batch's loss says more about the batch than about the model.
        values["value"] = values.groupby("run")["value"].transform(lambda losses: losses.ewm(span=8).mean())
    names = list(points["name"].unique())
    x = {"field": "epoch", "type": "quantitative", "title": t("Epoch")}
    y = {"field": "value", "type": "quantitative", "title": None}
    return {
        "title": {"text": title, "anchor": "start"},
        "height": 270 + (len(names) > 1) * 18 * (len(names) // 2 + 2),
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
