"""A training run's curves on a page."""

from __future__ import annotations

import streamlit as st

from thnet.reports.study.curves import NamedCurves, curve_charts
from thnet.ui.downloads import chart_downloads


def show_curves(curves: NamedCurves, *, key: str | None = None) -> None:
    """With a key, each chart can be downloaded."""
    for position, (quantity, chart) in enumerate(curve_charts(curves).items()):
        if position % 2 == 0:
            columns = st.columns(2)
        with columns[position % 2]:
            st.vega_lite_chart(chart, width="stretch")
            if key:
                chart_downloads(chart, quantity, key=f"{key}_{quantity}")
