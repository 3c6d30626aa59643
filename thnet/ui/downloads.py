"""Buttons that save a file.

Streamlit's own download button saves what the page held at its last run. A click that also ends an edit, or that
closely follows another click, gets the old file or none. Here a press runs the page like any other button, and the
file is made in that run, from all that the visitor has entered.
"""

from __future__ import annotations

import uuid
from collections.abc import Callable
from typing import Any

import streamlit as st

from thnet.language import t
from thnet.reports.document import Report
from thnet.reports.pictures import Chart, to_png, to_svg
from thnet.ui.display import guard
from thnet.ui.presses import press

# Presses the hidden button in the container NAME as soon as it is drawn, and never a second time.
_PRESS_HIDDEN_BUTTON = """
<style>.st-key-NAME, :has(> .st-key-NAME) { display: none; }</style>
<script>
(function press() {
    const container = document.querySelector(".st-key-NAME");
    if (!container || window.NAME) return;
    const button = container.querySelector("button");
    if (!button) return setTimeout(press, 20);
    window.NAME = true;
    button.click();
})();
</script>
"""


def download_button(label: str, build: Callable[[], bytes | str], file_name: str, *, key: str, **look: Any) -> None:
    """A button that saves what `build` returns, and calls it only when pressed. look: options of `st.button`."""
    with press(label, key=key, **{"icon": ":material/download:", **look}) as is_pressed, st.empty(), guard():
        if is_pressed:
            with st.spinner("", width="content"):
                content = build()
            _send(content, file_name)


def report_button(build: Callable[[], Report] | None, file_name: str, *, key: str) -> None:
    """Without `build` there is nothing to report, and the button is disabled."""
    download_button(
        t("Report"),
        lambda: build().html() if build else "",
        file_name,
        key=key,
        help=t("Save one HTML file that opens offline."),
        icon=":material/description:",
        disabled=build is None,
    )


def chart_downloads(chart: Chart, file_stem: str, *, key: str) -> None:
    """Two small buttons that save `chart`."""
    with st.container(horizontal=True, width="content", key=f"{key}_downloads"):
        download_button(t("PNG"), lambda: to_png(chart), f"{file_stem}.png", key=f"{key}_png", type="tertiary")
        download_button(t("SVG"), lambda: to_svg(chart), f"{file_stem}.svg", key=f"{key}_svg", type="tertiary")


def _send(content: bytes | str, file_name: str) -> None:
    name = f"sent_{uuid.uuid4().hex}"
    with st.container(key=name):
        st.download_button("↓", content, file_name, key=f"{name}_file", on_click="ignore")
        st.html(_PRESS_HIDDEN_BUTTON.replace("NAME", name), unsafe_allow_javascript=True)
