"""The grid of the sememes that each two words share."""

from __future__ import annotations

from typing import Any

from thnet.analysis.links import Link, all_links
from thnet.inference.explanation import Explanation
from thnet.language import t
from thnet.reports.pair import word_grids
from thnet.reports.pair.word_grids import BLUE, INK, LARGE_HEIGHT, LARGE_WIDTH, ORANGE, quantity
from thnet.reports.pictures import Spec

_LARGEST_CELL, _ROOMY_CELL = 56, 26
_FAINT = 0.15  # Of the shade of a link through senses that do not fit here
_FIRST_SCREEN = 240  # The height that is left under the verdict.


def sememe_grid(found: Explanation, *, outlined: Link | None = None) -> Spec:
    """How many sememes each two words share, shaded by M. A click moves the outline, which is the selection `cell`."""
    size = _cell_size(found)
    cells = [_cell(link) for link in all_links(found)]
    if len(cells) > word_grids.MOST_CELLS:
        cells = [cell for cell in cells if cell["strongest"]]
    shade = quantity(
        "shade",
        scale={"domain": [0, 1], "range": word_grids.ramp(BLUE)},
        title=t("Link strength M"),
        legend={"gradientLength": 100, "titleOrient": "left", "values": [0, 1], "format": "d"},
    )
    opposed = {"test": "datum.sign == '≠'", "value": {"expr": f"'rgba({ORANGE},' + datum.strongest + ')'"}}
    tooltip = [
        {"field": "words", "title": t("Words")},
        {"field": "shared", "title": t("Shared sememes")},
        quantity("m", title="M", format=".2f"),
    ]
    squares: Spec = {
        "mark": {"type": "rect", "cornerRadius": 3, "cursor": "pointer"},
        "encoding": {"fill": {"condition": opposed, **shade}, "tooltip": tooltip},
    }
    signs = word_grids.cell_text("sign", is_dark="datum.strongest > 0.65", font=min(16, size - 4))
    layers = [squares, signs]
    if outlined:
        select = {"type": "point", "fields": ["i", "j"], "toggle": False, "clear": False}
        squares["params"] = [{"name": "cell", "select": select, "value": [{"i": outlined.i, "j": outlined.j}]}]
        frame = {"type": "rect", "fill": None, "stroke": INK, "strokeWidth": 2.5, "cornerRadius": 3}
        layers.append({"transform": [{"filter": {"param": "cell", "empty": False}}], "mark": frame})
    return word_grids.chart(cells, word_grids.grid(found.words1, found.words2, size, layers))


def _cell_size(found: Explanation) -> int:
    """A short pair's grid ends on the first screen, and a long pair's fits one screen."""
    rows = len(found.words1)
    tallest = max(_FIRST_SCREEN // rows, min(_ROOMY_CELL, LARGE_HEIGHT // rows))
    widest = word_grids.widest_cell(found.words1, found.words2, LARGE_WIDTH)
    return max(word_grids.SMALLEST_CELL, min(tallest, widest, _LARGEST_CELL))


def _cell(link: Link) -> dict[str, Any]:
    return {
        "i": link.i,
        "j": link.j,
        "words": f"{link.first} ↔ {link.second}",
        "shared": " ".join(link.shared) or "–",
        "m": link.strength,
        "shade": link.strength * (_FAINT if link.is_far_fetched else 1),
        "strongest": max(link.strength, link.opposition),
        "sign": _sign(link),
    }


def _sign(link: Link) -> str:
    if link.opposed:
        return "≠"
    if link.identical:
        return "="
    return str(len(link.shared)) if link.shared else ""
