"""Buttons that save a report or a chart."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from thnet import language
from thnet.language import t
from thnet.reports.document import Report
from thnet.reports.pictures import Chart, to_png, to_svg


def report_button(build: Callable[[], Report], file_name: str, *, key: str) -> None:
    """A button that saves the report. `build` runs only when it is pressed, away from the page's session."""
    st.download_button(
        t("Report"),
        language.in_language(lambda: build().html()),
        file_name,
        "text/html",
        key,
        help=t("Save one HTML file that opens offline."),
        on_click="ignore",
        icon=":material/description:",
    )


def chart_downloads(chart: Chart, file_stem: str, *, key: str) -> None:
    """Two small buttons that save `chart`. It is drawn only when one is pressed."""
    look: dict[str, Any] = {"on_click": "ignore", "type": "tertiary", "icon": ":material/download:"}
    with st.container(horizontal=True, width="content", key=f"{key}_downloads"):
        st.download_button(t("PNG"), lambda: to_png(chart), f"{file_stem}.png", "image/png", f"{key}_png", **look)
        st.download_button(t("SVG"), lambda: to_svg(chart), f"{file_stem}.svg", "image/svg+xml", f"{key}_svg", **look)
