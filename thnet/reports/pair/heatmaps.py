"""The alignment before and after γ·M, and the difference (Fig. 3)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from thnet.inference.explanation import Explanation, Grid
from thnet.language import t
from thnet.reports.pair import word_grids
from thnet.reports.pair.word_grids import BLUE, LARGE_HEIGHT, LARGE_WIDTH, ORANGE, PHONE_WIDTH, quantity, ramp
from thnet.reports.pictures import Spec

Panel = Literal["before", "after", "change"]
PANELS: tuple[Panel, ...] = get_args(Panel)

_LARGEST_CELL = 52
_NUMBERED_CELL = 27  # The smallest that holds its number.
_DARK = 0.65  # From this share of a scale up, a cell needs white text.


@dataclass(frozen=True)
class AlignmentView:
    """Attention or raw scores, from either sentence to the other."""

    rows: Sequence[str]
    columns: Sequence[str]
    before: Grid  # (rows, columns)
    after: Grid
    is_attention: bool

    @classmethod
    def of(cls, found: Explanation, *, attention: bool = True, reverse: bool = False) -> AlignmentView:
        rows, columns = (found.words2, found.words1) if reverse else (found.words1, found.words2)
        if attention and reverse:
            before, after = found.reverse_attention_before, found.reverse_attention_after
        elif attention:
            before, after = found.attention_before, found.attention_after
        elif reverse:
            before, after = found.scores_before.T, found.scores_after.T
        else:
            before, after = found.scores_before, found.scores_after
        return cls(rows, columns, before, after, attention)

    @property
    def change(self) -> Grid:
        return self.after - self.before


def panel_titles() -> dict[Panel, str]:
    return {"before": t("Before γ·M"), "after": t("After γ·M"), "change": t("Difference")}


def three_fit(found: Explanation) -> bool:
    """Whether the three panels can be read side by side, in either direction."""
    sides = ((found.words1, found.words2), (found.words2, found.words1))
    return all(word_grids.widest_cell(*side, PHONE_WIDTH) >= word_grids.SMALLEST_CELL for side in sides)


def heatmaps(view: AlignmentView, panels: Sequence[Panel]) -> Spec:
    """The panels side by side, as one picture."""
    size = _cell_size(view, len(panels))
    row = [_panel(view, panel, size) for panel in panels]
    layout = {"hconcat": row, "spacing": 16, "resolve": {"scale": {"fill": "independent"}}}
    return word_grids.chart(_cells(view), layout)


def separate_heatmaps(view: AlignmentView, panels: Sequence[Panel]) -> list[Spec]:
    """A chart for each panel, so that a narrow page can wrap them."""
    size, cells = _cell_size(view, len(panels)), _cells(view)
    return [word_grids.chart(cells, _panel(view, panel, size)) for panel in panels]


def _cell_size(view: AlignmentView, panels: int) -> int:
    widest = word_grids.widest_cell(view.rows, view.columns, LARGE_WIDTH if panels == 1 else PHONE_WIDTH)
    tallest = LARGE_HEIGHT // len(view.rows)
    return max(word_grids.SMALLEST_CELL, min(widest, tallest, _LARGEST_CELL))


def _cells(view: AlignmentView) -> list[dict[str, Any]]:
    drawn = np.ones(view.before.shape, bool)
    if view.is_attention and drawn.size > word_grids.MOST_CELLS:
        drawn = np.maximum(view.before, view.after) >= 0.005
    grids = {panel: getattr(view, panel).astype(float).round(4).tolist() for panel in PANELS}
    return [
        {"i": i, "j": j, "words": f"{view.rows[i]} → {view.columns[j]}"} | {p: grids[p][i][j] for p in PANELS}
        for i, j in np.argwhere(drawn).tolist()
    ]


def _panel(view: AlignmentView, panel: Panel, size: int) -> Spec:
    titles = panel_titles()
    tooltip = [{"field": "words", "title": t("Words")}]
    tooltip += [quantity(name, title=title, format=_number_format(view, name)) for name, title in titles.items()]
    scale, is_dark = _change_scale(view) if panel == "change" else _shared_scale(view, panel)
    length = min(200, max(90, size * len(view.columns)))
    legend = {"format": _number_format(view, panel), "gradientLength": length, "tickCount": 3}
    fill = quantity(panel, scale=scale, title=None, legend=legend)
    squares = {"mark": {"type": "rect", "cornerRadius": 2}, "encoding": {"fill": fill, "tooltip": tooltip}}
    text = word_grids.cell_text("label", is_dark=is_dark, font=13 if size > 38 else 11)
    text["transform"].insert(0, {"calculate": _label(view, panel, size), "as": "label"})
    return word_grids.grid(view.rows, view.columns, size, [squares, text]) | {"title": titles[panel]}


def _shared_scale(view: AlignmentView, panel: Panel) -> tuple[Spec, str]:
    """One scale for before and after, and the test for a dark cell."""
    both = np.stack([view.before, view.after])
    low = 0.0 if view.is_attention else float(both.min())
    high = max(float(both.max()), low + 0.01)
    return {"domain": [low, high], "range": ramp(BLUE)}, f"datum.{panel} > {low + _DARK * (high - low)}"


def _change_scale(view: AlignmentView) -> tuple[Spec, str]:
    reach = _reach(view)
    scale = {"domain": [-reach, -reach / 100, 0, reach], "range": ramp(ORANGE)[::-1] + ramp(BLUE), "interpolate": "rgb"}
    return scale, f"abs(datum.change) > {_DARK * reach}"


def _reach(view: AlignmentView) -> float:
    """The largest change. The floor keeps a tiny one from looking large."""
    return max(float(np.abs(view.change).max()), 0.05)


def _number_format(view: AlignmentView, panel: Panel) -> str:
    sign = "+" if panel == "change" else ""
    return sign + (".0%" if view.is_attention else ".1f")


def _label(view: AlignmentView, panel: Panel, size: int) -> str:
    """The expression for a cell's text: as much of its number as fits, and nothing for next to nothing."""
    value = f"datum.{panel}"
    if size >= _NUMBERED_CELL:
        least = 0.005 if view.is_attention else 0.05
        return f"abs({value}) < {least} ? '' : format({value}, '{_number_format(view, panel)}')"
    if panel == "change":
        return f"abs({value}) < {_reach(view) / 10} ? '' : {value} > 0 ? '+' : '−'"
    if view.is_attention:
        return f"{value} < 0.1 ? '' : format(min(100 * {value}, 99), '.0f')"
    return "''"
