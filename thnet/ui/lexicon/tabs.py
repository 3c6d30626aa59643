"""Tabs that stay open when the language changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st

from thnet import language

if TYPE_CHECKING:
    from streamlit.elements.lib.mutable_tab_container import TabContainer


def lasting_tabs(titles: Sequence[str], *, key: str) -> Sequence[TabContainer]:
    """Streamlit knows the open tab by its title, so its position is kept here."""
    own_key = f"{key}_{language.current()}"
    if own_key not in st.session_state:
        st.session_state[own_key] = titles[st.session_state.get(key, 0)]
    tabs = st.tabs(titles, key=own_key, on_change="rerun")
    st.session_state[key] = [tab.open for tab in tabs].index(True)
    return tabs
