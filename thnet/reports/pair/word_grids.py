"""What a pair's charts share. They are Vega-Lite specifications: Altair's checks would take longer than the model does.

Cells are keyed by word position, so a repeated word keeps a row of its own. Text is drawn in `currentColor` and
scales fade to transparent, so each chart suits the light theme, the dark theme and paper.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from thnet.reports.pictures import FONT, Spec

BLUE, ORANGE = "31,105,210", "214,90,10"
INK = "currentColor"
PAGE_WIDTH = 1050  # Beside the sidebar, on a screen 1366 wide.
PHONE_WIDTH = 334  # Also a third of the page, with its gaps.
LARGE_WIDTH, LARGE_HEIGHT = 750, 600  # Of a grid that is seen whole on that screen, with a card or controls beside it.
SMALLEST_CELL = 15  # A row of this height still holds a word.
LONGEST_LABEL = 6
MOST_CELLS = 3000  # Past this, blank cells are not drawn: a browser needs seconds for them.

_LABEL_GAP = 5
_CONFIG = {
    "font": FONT,
    "view": {"stroke": None},
    "mark": {"tooltip": None},
    "axis": {"domain": False, "ticks": False, "grid": False, "titleFontWeight": "normal"},
    "legend": {"orient": "bottom", "gradientThickness": 8, "labelFontSize": 12, "titleFontSize": 12, "offset": 8},
    "title": {"fontSize": 14, "fontWeight": 600, "anchor": "start", "frame": "group"},
    "aria": False,
}


def chart(cells: list[dict[str, Any]], body: Spec) -> Spec:
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",  # Names the dialect; it is never fetched.
        "usermeta": {"embedOptions": {"renderer": "svg"}},  # A canvas knows nothing of the page's text colour.
        "data": {"name": "cells"},
        "datasets": {"cells": cells},
        "autosize": {"type": "pad"},
        "background": "transparent",
        "padding": {"left": 0, "top": 3, "right": 3, "bottom": 3},
        "config": _CONFIG,
        **body,
    }


def captioned(spec: Spec, lines: Sequence[str]) -> Spec:
    """The chart under lines that say what it is of, for a picture that is passed on alone."""
    title, *subtitle = lines
    return spec | {"title": {"text": title, "subtitle": subtitle, "fontSize": 16, "offset": 12, "frame": "bounds"}}


def widest_cell(rows: Sequence[str], columns: Sequence[str], width: int) -> int:
    """The largest cell with which a grid and its row labels keep within `width`."""
    return (width - _label_width(rows, font=15)) // len(columns)


def grid(rows: Sequence[str], columns: Sequence[str], cell: int, layers: list[Spec]) -> Spec:
    """`layers`, whose cells have the fields i and j, between the two sentences' words."""
    x, y = word_axis("j", columns, cell, orient="top"), word_axis("i", rows, cell, orient="left")
    size = {"width": cell * len(columns), "height": cell * len(rows)}
    cells = {"encoding": {"x": x, "y": y}, "layer": layers}
    left = _label_width(rows, font=_label_font(cell))
    if left + size["width"] <= PHONE_WIDTH:
        return size | cells
    # A page that has to scroll the grid holds the row labels in place, and paints this strip behind them.
    y["axis"]["zindex"] = 1
    strip = {"type": "rect", "fill": "transparent", "x": -left, "x2": -1, "y": 0, "y2": size["height"]}
    backdrop = {"name": "label_backdrop", "data": {"sequence": {"start": 0, "stop": 1}}, "mark": strip}
    return size | {"layer": [cells, backdrop]}


def word_axis(field: str, words: Sequence[str], cell: int, *, orient: str, padding: float = 0.07) -> Spec:
    """Words by position. Across the page, a word wider than its cell runs down in lines, as Chinese may."""
    font = _label_font(cell)
    room = LONGEST_LABEL if orient == "left" else (cell - 3) / font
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
        "labelPadding": _LABEL_GAP + (above - 1) * (font + 1),
        "labelOverlap": False,
    }
    scale = {"domain": list(range(len(words))), "paddingInner": padding, "paddingOuter": 0}
    return {"field": field, "type": "ordinal", "title": None, "scale": scale, "axis": axis}


def cell_text(field: str, *, is_dark: str, font: int) -> Spec:
    """A layer that writes `field` into each cell that has one. is_dark: the test for a cell that needs white."""
    colour = {"condition": {"test": is_dark, "value": "white"}, "value": INK}
    return {
        "transform": [{"filter": f"datum.{field}"}],
        "mark": {"type": "text", "fontSize": font, "fontWeight": 600},
        "encoding": {"text": {"field": field}, "color": colour},
    }


def quantity(field: str, **options: Any) -> Spec:
    return {"field": field, "type": "quantitative", **options}


def ramp(colour: str) -> list[str]:
    return [f"rgba({colour},0.08)", f"rgba({colour},1)"]


def _label_width(rows: Sequence[str], *, font: int) -> int:
    characters = max(len(word) * (0.6 if word.isascii() else 1) for word in rows)
    return round(min(characters, LONGEST_LABEL) * font) + _LABEL_GAP + 3


def _label_font(cell: int) -> int:
    if cell >= 46:
        return 15
    return 13 if cell >= 18 else 12


def _lines(word: str, room: float) -> list[str]:
    """`word` in lines of `room` Chinese characters. Letters and figures are narrower."""
    count = max(1, int(room * 1.7 if word.isascii() else room))
    longest = max(count, LONGEST_LABEL)
    word = word if len(word) <= longest else word[: longest - 1] + "…"
    return [word[start : start + count] for start in range(0, len(word), count)]
