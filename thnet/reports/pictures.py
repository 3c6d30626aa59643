"""Charts as SVG and PNG files, drawn on the server."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from altair import TopLevelMixin

Spec: TypeAlias = dict[str, Any]  # A Vega-Lite specification.
Chart: TypeAlias = "TopLevelMixin | Spec"

FONT = "Source Sans, Noto Sans CJK SC, PingFang SC, Microsoft YaHei, sans-serif"
BLUE, ORANGE, GREEN, GREY = "#3376d6", "#e07a2e", "#2e9e83", "#8794ab"  # They read on light and on dark.
WIDTH, HEIGHT = 640, 300  # Of a chart that takes its size from the page.


def to_svg(chart: Chart) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(_on_paper(chart), allowed_base_urls=[])


def to_png(chart: Chart) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(to_svg(chart), scale=2)


def _on_paper(chart: Chart) -> Spec:
    """The chart on white, at a fixed size, whatever the page's theme and width."""
    spec = chart if isinstance(chart, dict) else chart.to_dict(validate=False)
    config = spec.get("config", {})
    view = {**config.get("view", {}), "continuousWidth": WIDTH, "continuousHeight": HEIGHT}
    fixed = {name: value for name, value in spec.items() if value != "container"}
    return fixed | {"background": "white", "padding": 12, "config": {"font": FONT, **config, "view": view}}
