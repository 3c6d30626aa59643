"""The bars that show which words the verdict rests on."""

from __future__ import annotations

from thnet.inference.explanation import Explanation
from thnet.language import t
from thnet.reports.pair import word_grids
from thnet.reports.pair.figures import positive_label
from thnet.reports.pair.word_grids import BLUE, INK, ORANGE, PAGE_WIDTH, quantity
from thnet.reports.pictures import Spec

_AXIS_WIDTH = 66
_NARROWEST_BAR, _ROOMY_BAR, _WIDEST_BAR = 20, 44, 72


def has_influence(found: Explanation) -> bool:
    return any(effect is not None for effect in (*found.influence1, *found.influence2))


def influence_bars(found: Explanation) -> Spec:
    """For each word in reading order, how much higher the probability is than with that word left out."""
    sides = {t("Sentence A"): (found.words1, found.influence1), t("Sentence B"): (found.words2, found.influence2)}
    bars = [
        {"side": side, "position": position, "word": word, "points": round(100 * effect, 2)}
        for side, (words, effects) in sides.items()
        for position, (word, effect) in enumerate(zip(words, effects, strict=True))
        if effect is not None
    ]
    across, size = _layout(len(found.words1), len(found.words2))
    y = _points_axis(found)
    panels = [
        {
            "title": side,
            "transform": [{"filter": {"field": "side", "equal": side}}],
            "width": size * len(words),
            "height": 170,
            "encoding": {"x": word_grids.word_axis("position", words, size, orient="bottom", padding=0.25), "y": y},
            "layer": [_bars(y["title"]), _figures(size)],
        }
        for side, (words, _) in sides.items()
    ]
    return word_grids.chart(bars, {"concat": panels, "columns": across, "spacing": 24})


def _layout(first: int, second: int) -> tuple[int, int]:
    """How many sentences stand side by side, and the room for each of their words."""
    shared = (PAGE_WIDTH - 2 * _AXIS_WIDTH) // (first + second)
    if shared >= _ROOMY_BAR:
        return 2, min(shared, _WIDEST_BAR)
    alone = (PAGE_WIDTH - _AXIS_WIDTH) // max(first, second)
    return 1, max(_NARROWEST_BAR, min(alone, _WIDEST_BAR))


def _points_axis(found: Explanation) -> Spec:
    points = [0.0, *(100 * effect for effect in (*found.influence1, *found.influence2) if effect is not None)]
    margin = max(0.18 * (max(points) - min(points)), 1)  # Room for the figures; the floor keeps noise small.
    scale = {"domain": [min(points) - margin, max(points) + margin], "nice": False}
    axis = {"tickCount": 4, "labelFontSize": 12, "titleFontSize": 12, "grid": True, "gridColor": "#8794ab40"}
    return quantity("points", scale=scale, title=t("Points for “{label}”", label=positive_label(found)), axis=axis)


def _bars(title: str) -> Spec:
    colour = {"condition": {"test": "datum.points < 0", "value": f"rgb({ORANGE})"}, "value": f"rgb({BLUE})"}
    tooltip = [{"field": "word", "title": t("Word")}, quantity("points", title=title, format="+.1f")]
    return {"mark": {"type": "bar", "cornerRadiusEnd": 2}, "encoding": {"fill": colour, "tooltip": tooltip}}


def _figures(size: int) -> Spec:
    least, number_format = (0.05, "+.1f") if size > 28 else (0.5, "+.0f")
    beyond_the_bar = {"expr": "datum.points < 0 ? 9 : -8"}
    return {
        "transform": [{"filter": f"abs(datum.points) >= {least}"}],
        "mark": {"type": "text", "fill": INK, "fontSize": 12 if size > 36 else 10, "dy": beyond_the_bar},
        "encoding": {"text": quantity("points", format=number_format)},
    }
