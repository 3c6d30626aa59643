"""The curve to choose a threshold on, and the map of topics."""

from __future__ import annotations

from collections.abc import Collection
from html import escape

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from thnet.analysis.faq.measuring import FIGURE_TITLES, FaqMeasurement
from thnet.analysis.topics.tree import TopicLevel, TopicTree
from thnet.language import t
from thnet.reports.pictures import BLUE, GREEN, GREY, ORANGE

# Neighbours on the map are told apart by these and by their labels. They read on light and on dark.
TOPIC_COLOURS = [BLUE, ORANGE, GREEN, "#a05fc9", "#d2486b", "#b59410", "#2aa5c9", "#7a9a2e", "#b0714f", "#6f6fd8"]
MOST_LABELS = 12
MAP_HEIGHT = 420
_LABEL_ROOM = np.array([0.3, 0.07])  # The width and height that a label keeps free, as shares of the map.
_LABEL_LOOK = {"showarrow": False, "yshift": 17, "bgcolor": "#fff", "opacity": 0.9, "font": {"color": "#1b2433"}}
_HOVER_CHARACTERS = 40


def threshold_curve(measurement: FaqMeasurement, threshold: float) -> alt.LayerChart:
    curve = measurement.curve().dropna(axis="columns", how="all").set_index("threshold")
    curve = curve.rename(columns=lambda name: t(FIGURE_TITLES[name]))
    points = curve.melt(var_name="figure", value_name="share", ignore_index=False).reset_index().dropna()
    names, percent = list(curve.columns), alt.Axis(format="%", tickCount=5)
    x = alt.X("threshold:Q", title=t("Threshold"), scale=alt.Scale(domain=[0, 1]), axis=percent)
    legend = alt.Legend(title=None, orient="bottom", direction="vertical", labelLimit=340, symbolType="stroke")
    lines = (
        alt.Chart(points)
        .mark_line(strokeWidth=2.5)
        .encode(
            x,
            alt.Y("share", title=None, scale=alt.Scale(domain=[0, 1]), axis=percent),
            alt.Color("figure", scale=alt.Scale(domain=names, range=[BLUE, ORANGE, GREEN]), legend=legend),
            alt.StrokeDash("figure", scale=alt.Scale(domain=names, range=[[1, 0], [6, 3], [2, 2]]), legend=legend),
            tooltip=[
                alt.Tooltip("figure", title=t("Figure")),
                alt.Tooltip("threshold", title=t("Threshold"), format=".0%"),
                alt.Tooltip("share", title=t("Share"), format=".1%"),
            ],
        )
    )
    chosen = alt.Chart(pd.DataFrame({"threshold": [threshold]})).encode(x)
    label = chosen.mark_text(text=f"{threshold:.0%}", y=0, dy=-7, color=GREY)
    return alt.LayerChart(layer=[lines, chosen.mark_rule(color=GREY, strokeWidth=2), label], height=400)


def topic_map(tree: TopicTree, level: TopicLevel, chosen: Collection[int] = ()) -> go.Figure:
    """A dot for each spot, in the spots' order, as large as its rows are many. If topics are chosen, the rest fade."""
    names = [escape(topic.name, quote=False) for topic in level.topics]  # Plotly reads a few HTML tags.
    hovers = [
        f"<b>{names[topic]}</b><br>{escape(tree.questions[question][:_HOVER_CHARACTERS], quote=False)}"
        + (f"<br>{t('Questions: {count:,}', count=size)}" if size > 1 else "")
        for topic, question, size in zip(level.of_spots, tree.spot_questions, tree.spot_sizes, strict=True)
    ]
    shown = list(chosen) or list(range(len(level.topics)))
    usual_size = np.clip(130 / np.sqrt(tree.spot_count), 5, 12)
    dots = go.Scatter(
        x=tree.coordinates[:, 0],
        y=tree.coordinates[:, 1],
        mode="markers",
        hovertext=hovers,
        hoverinfo="text",
        marker={
            "color": [_colour(topic) for topic in level.of_spots],
            "size": (usual_size * np.sqrt(tree.spot_sizes / np.median(tree.spot_sizes))).clip(3, 30),
            "opacity": np.where(np.isin(level.of_spots, shown), 0.85, 0.15),
            "line": {"width": 0},
        },
    )
    labels = [
        {"x": x, "y": y, "text": names[topic], "bordercolor": _colour(topic), **_LABEL_LOOK}
        for topic, (x, y) in _label_places(tree, level, shown).items()
    ]
    low, high = tree.coordinates.min(0), tree.coordinates.max(0)
    margin = np.array([0.14, 0.09]) * (high - low + 1)
    x_range, y_range = np.stack([low - margin, high + margin], axis=1).tolist()
    layout = {
        "xaxis": {"visible": False, "range": x_range},
        "yaxis": {"visible": False, "range": y_range},
        "annotations": labels,
        "margin": {"l": 0, "r": 0, "t": 26, "b": 0},  # The tools lie at the top.
        "height": MAP_HEIGHT,
        "dragmode": "select",
    }
    return go.Figure(dots, layout)


def _colour(topic: int) -> str:
    return TOPIC_COLOURS[topic % len(TOPIC_COLOURS)]


def _label_places(tree: TopicTree, level: TopicLevel, topics: list[int]) -> dict[int, np.ndarray]:
    """The middles of the largest topics, without those whose label would cover a larger one's."""
    room = _LABEL_ROOM * np.ptp(tree.coordinates, axis=0)
    places: dict[int, np.ndarray] = {}
    for topic in sorted(topics):
        dots = tree.coordinates[level.of_spots == topic]
        middle = dots[np.linalg.norm(dots - np.median(dots, axis=0), axis=1).argmin()]
        if all((abs(middle - other) > room).any() for other in places.values()):
            places[topic] = middle
        if len(places) == MOST_LABELS:
            break
    return places
