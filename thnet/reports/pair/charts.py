"""An explanation's charts, as Vega-Lite specifications. Altair's checks would take longer than the model does.

Cells are keyed by word position, so a repeated word keeps a row of its own. Text is drawn in `currentColor` and
scales fade to transparent, so each chart suits the light theme, the dark theme and paper.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thnet.analysis.links import Link, all_links
from thnet.inference.explanation import Explanation
from thnet.language import t
from thnet.reports.pair.cards import positive_label
from thnet.reports.pictures import FONT, Spec

BLUE, ORANGE = "31,105,210", "214,90,10"
PAGE_WIDTH = 1050  # Beside the sidebar, on a screen 1366 wide.
LABEL_WIDTH = 78
NUMBERED = 27  # The smallest cell that holds its number.
LONGEST_LABEL = 6
MOST_SVG_CELLS = 3000

_INK = {"expr": "ink"}
_CONFIG = {
    "font": FONT,
    "view": {"stroke": None},
    "mark": {"tooltip": None},
    "axis": {"domain": False, "ticks": False, "grid": False, "titleFontWeight": "normal"},
    "legend": {"orient": "bottom", "gradientThickness": 8, "labelFontSize": 12, "titleFontSize": 12},
    "title": {"fontSize": 14, "fontWeight": 600, "anchor": "start", "frame": "group"},
    "aria": False,
}


@dataclass(frozen=True)
class Alignment:
    """One view of the alignment: attention or raw scores, from either sentence to the other."""

    rows: Sequence[str]
    columns: Sequence[str]
    before: NDArray[np.floating]  # (rows, columns)
    after: NDArray[np.floating]
    is_attention: bool

    @classmethod
    def of(cls, found: Explanation, *, attention: bool = True, reverse: bool = False) -> Alignment:
        if not reverse:
            shares = (found.attention_before, found.attention_after)
            before, after = shares if attention else (found.scores_before, found.scores_after)
            return cls(found.words1, found.words2, before, after, attention)
        shares = (found.reverse_attention_before, found.reverse_attention_after)
        before, after = shares if attention else (found.scores_before.T, found.scores_after.T)
        return cls(found.words2, found.words1, before, after, attention)


def sememe_grid(found: Explanation, *, width: int = 620, height: int = 330) -> Spec:
    """How many sememes each two words share, shaded by M. It keeps within the size given while cells stay readable."""
    size = int(np.clip(min((width - LABEL_WIDTH) // len(found.words2), height // len(found.words1)), 19, 56))
    cells = [
        {
            "i": link.i,
            "j": link.j,
            "words": f"{link.first} ↔ {link.second}",
            "shared": " ".join(link.shared) or "–",
            "value": max(link.strength, link.opposition),
            "m": link.strength,
            "opposed": link.opposition > link.strength,
            "sign": "≠" if link.opposition > link.strength else "=" if link.identical else str(len(link.shared) or ""),
        }
        for link in all_links(found)
    ]
    squares: Spec = {
        "mark": {"type": "rect", "cornerRadius": 3, "cursor": "pointer"},
        "encoding": {
            "fill": {
                "condition": {"test": "datum.opposed", "value": {"expr": f"'rgba({ORANGE},' + datum.value + ')'"}},
                **_number("m", scale={"domain": [0, 1], "range": _ramp(BLUE)}, title=t("Link strength M")),
                "legend": {"gradientLength": 120, "titleOrient": "left", "values": [0, 1], "format": "d"},
            },
            "tooltip": [
                {"field": "words", "title": t("Words")},
                {"field": "shared", "title": t("Shared sememes")},
                _number("m", title="M", format=".2f"),
            ],
        },
    }
    layers = [squares, _cell_text("sign", "datum.value > 0.65", min(16, size - 7))]
    return _chart(cells, _matrix(found.words1, found.words2, size) | {"layer": layers})


def clickable(grid: Spec, start: Link) -> Spec:
    """The sememe grid with one outlined cell: the selection `cell`, which a click moves."""
    squares, signs = grid["layer"]
    select = {"type": "point", "fields": ["i", "j"], "toggle": False, "clear": False}
    squares = squares | {"params": [{"name": "cell", "select": select, "value": [{"i": start.i, "j": start.j}]}]}
    mark = {"type": "rect", "fill": None, "stroke": _INK, "strokeWidth": 2.5, "cornerRadius": 3}
    outline = {"transform": [{"filter": {"param": "cell", "empty": False}}], "mark": mark}
    return grid | {"layer": [squares, signs, outline]}


def heatmaps(view: Alignment) -> Spec:
    """Before and after γ·M on one scale, and their difference (Fig. 3). They wrap when three would be too small."""
    across = next((n for n in (3, 2) if (PAGE_WIDTH // n - LABEL_WIDTH - 16) // len(view.columns) >= 14), 1)
    size = int(np.clip((PAGE_WIDTH // across - LABEL_WIDTH - 16) // len(view.columns), 14, 52))
    size = min(size, max(18, 440 // len(view.rows)))
    number = ".0%" if view.is_attention else ".1f"
    change = view.after - view.before
    cells = [
        {
            "i": i,
            "j": j,
            "words": f"{view.rows[i]} → {view.columns[j]}",
            "before": round(float(view.before[i, j]), 4),
            "after": round(float(view.after[i, j]), 4),
            "change": round(float(change[i, j]), 4),
        }
        for i, j in np.ndindex(view.before.shape)
    ]
    both = np.stack([view.before, view.after])
    low, high = 0.0 if view.is_attention else float(both.min()), float(both.max())
    high = max(high, low + 0.01)
    reach = max(float(np.abs(change).max()), 0.05)  # The floor keeps a tiny change from looking like a large one.
    titles = {"before": t("Before γ·M"), "after": t("After γ·M"), "change": t("Difference")}
    formats = {"before": number, "after": number, "change": f"+{number}"}
    tooltip = [{"field": "words", "title": t("Words")}]
    tooltip += [_number(name, title=title, format=formats[name]) for name, title in titles.items()]

    def panel(name: str, scale: Spec, dark: str, label: str) -> Spec:
        legend = {
            "format": formats[name],
            "gradientLength": min(200, max(90, size * len(view.columns))),
            "tickCount": 3,
        }
        fill = _number(name, scale=scale, title=None, legend=legend)
        squares = {"mark": {"type": "rect", "cornerRadius": 2}, "encoding": {"fill": fill, "tooltip": tooltip}}
        text = _cell_text("label", dark, 13 if size > 38 else 11) | {
            "transform": [{"calculate": label, "as": "label"}, {"filter": "datum.label"}]
        }
        return _matrix(view.rows, view.columns, size) | {"title": titles[name], "layer": [squares, text]}

    def figures(name: str) -> str:
        least = 0.005 if view.is_attention else 0.05 if name == "change" else 0  # A cell with less stays blank.
        return f"abs(datum.{name}) >= {least} ? format(datum.{name}, '{formats[name]}') : ''"

    shared = {"domain": [low, high], "range": _ramp(BLUE)}
    panels = [
        panel(name, shared, f"datum.{name} > {low + 0.65 * (high - low)}", figures(name) if size >= NUMBERED else "''")
        for name in ("before", "after")
    ]
    diverging = {
        "domain": [-reach, -reach / 100, 0, reach],
        "range": _ramp(ORANGE)[::-1] + _ramp(BLUE),
        "interpolate": "rgb",
    }
    signs = f"abs(datum.change) < {reach / 10} ? '' : datum.change > 0 ? '+' : '−'"
    panels.append(
        panel(
            "change", diverging, f"abs(datum.change) > {0.65 * reach}", figures("change") if size >= NUMBERED else signs
        )
    )
    layout = {"concat": panels, "columns": across, "spacing": 16, "resolve": {"scale": {"fill": "independent"}}}
    return _chart(cells, layout)


def influence_bars(found: Explanation) -> Spec:
    """For each word in reading order, how much higher the probability is than with that word left out."""
    sides = {
        "A": (t("Sentence A"), found.words1, found.influence1),
        "B": (t("Sentence B"), found.words2, found.influence2),
    }
    bars = [
        {"side": side, "position": position, "word": word, "points": round(100 * effect, 2)}
        for side, (_, words, effects) in sides.items()
        for position, (word, effect) in enumerate(zip(words, effects, strict=True))
        if effect is not None
    ]
    together = (PAGE_WIDTH - 130) // (len(found.words1) + len(found.words2))
    across = 2 if together >= 44 else 1
    size = int(
        np.clip(together if across == 2 else (PAGE_WIDTH - 70) // max(len(found.words1), len(found.words2)), 20, 72)
    )
    points = [0.0, *(100 * effect for effect in (*found.influence1, *found.influence2) if effect is not None)]
    margin = max(0.18 * (max(points) - min(points)), 1)  # Room for the figures; the floor keeps noise small.
    title = t("Points for “{label}”", label=positive_label(found))
    scale = {"domain": [min(points) - margin, max(points) + margin], "nice": False}
    axis = {
        "tickCount": 4,
        "labelFontSize": 12,
        "titleFontSize": 12,
        "grid": True,
        "gridColor": "rgba(135,148,171,.25)",
    }
    y = _number("points", scale=scale, title=title, axis=axis)
    colour = {"condition": {"test": "datum.points < 0", "value": f"rgb({ORANGE})"}, "value": f"rgb({BLUE})"}
    tooltip = [{"field": "word", "title": t("Word")}, _number("points", title=title, format="+.1f")]
    figure = {
        "type": "text",
        "fill": _INK,
        "fontSize": 12 if size > 36 else 10,
        "dy": {"expr": "datum.points < 0 ? 9 : -8"},
    }
    layers = [
        {"mark": {"type": "bar", "cornerRadiusEnd": 2}, "encoding": {"fill": colour, "tooltip": tooltip}},
        {
            "transform": [{"filter": f"abs(datum.points) >= {0.05 if size > 28 else 0.5}"}],
            "mark": figure,
            "encoding": {"text": _number("points", format="+.1f" if size > 28 else "+.0f")},
        },
    ]
    panels = [
        {
            "title": name,
            "transform": [{"filter": {"field": "side", "equal": side}}],
            "width": size * len(words),
            "height": 170,
            "encoding": {"x": _axis("position", words, size, orient="bottom", padding=0.25), "y": y},
            "layer": layers,
        }
        for side, (name, words, _) in sides.items()
    ]
    return _chart(bars, {"concat": panels, "columns": across, "spacing": 24})


def _chart(data: list[dict[str, Any]], body: Spec) -> Spec:
    # A canvas draws many cells faster, but knows nothing of the page's text colour.
    renderer, ink = ("svg", "currentColor") if len(data) <= MOST_SVG_CELLS else ("canvas", "gray")
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",  # Names the dialect; it is never fetched.
        "usermeta": {"embedOptions": {"renderer": renderer}},
        "data": {"name": "cells"},
        "datasets": {"cells": data},
        "params": [{"name": "ink", "value": ink}],
        "autosize": {"type": "pad"},
        "background": "transparent",
        "padding": dict.fromkeys(("left", "top", "right", "bottom"), 3),
        "config": _CONFIG,
        **body,
    }


def _matrix(rows: Sequence[str], columns: Sequence[str], size: int) -> Spec:
    x, y = _axis("j", columns, size, orient="top"), _axis("i", rows, size, orient="left")
    return {"width": size * len(columns), "height": size * len(rows), "encoding": {"x": x, "y": y}}


def _axis(field: str, words: Sequence[str], size: int, *, orient: str, padding: float = 0.07) -> Spec:
    """Words by position. Across the page, a word wider than its cell runs down in lines, as Chinese may."""
    font = 15 if size >= 46 else 13 if size >= 18 else 12
    room = LONGEST_LABEL if orient == "left" else (size - 3) / font
    labels = [_lines(word, room) for word in words]
    above = max(map(len, labels)) if orient == "top" else 1
    # Blank lines bring every word down to its column. An empty one would take no height.
    labels = [["\u200b"] * (above - len(lines)) + lines for lines in labels]
    axis = {
        "orient": orient,
        "labelExpr": f"{json.dumps(labels)}[datum.value]",
        "labelAngle": 0,
        "labelFontSize": font,
        "labelLineHeight": font + 1,
        "labelPadding": 5 + (above - 1) * (font + 1),
        "labelOverlap": False,
    }
    scale = {"domain": list(range(len(words))), "paddingInner": padding, "paddingOuter": 0}
    return {"field": field, "type": "ordinal", "title": None, "scale": scale, "axis": axis}


def _lines(word: str, room: float) -> list[str]:
    """`word` in lines of `room` Chinese characters. Letters and figures are narrower."""
    count = max(1, int(room * 1.7 if word.isascii() else room))
    longest = max(count, LONGEST_LABEL)
    word = word if len(word) <= longest else word[: longest - 1] + "…"
    return [word[start : start + count] for start in range(0, len(word), count)]


def _cell_text(field: str, on_dark: str, font: int) -> Spec:
    fill = {"condition": {"test": on_dark, "value": "white"}, "value": _INK}
    mark = {"type": "text", "fontSize": font, "fontWeight": 600}
    return {
        "transform": [{"filter": f"datum.{field}"}],
        "mark": mark,
        "encoding": {"text": {"field": field}, "color": fill},
    }


def _number(field: str, **options: Any) -> Spec:
    return {"field": field, "type": "quantitative", **options}


def _ramp(colour: str) -> list[str]:
    return [f"rgba({colour},0.08)", f"rgba({colour},1)"]
