"""Small parts that several pages use."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

import streamlit as st

from thnet import language

if TYPE_CHECKING:
    from streamlit.elements.lib.mutable_tab_container import TabContainer

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_CHARACTERS = 2_000, 20, 300  # Of a table of results

Value = TypeVar("Value")


def switch(label: str, titles: Mapping[Value, str], *, key: str, help: str | None = None) -> Value:
    """A row of buttons of which one is always pressed, at first the first."""
    options: dict[str, Any] = {"default": next(iter(titles)), "required": True, "format_func": titles.__getitem__}
    return cast(Value, st.segmented_control(label, list(titles), key=key, help=help, **options))


def lasting_tabs(titles: Sequence[str], *, key: str, first: int = 0) -> Sequence[TabContainer]:
    """Tabs that stay open when the language changes: Streamlit knows a tab by its title, so its place is kept here."""
    own_key = f"{key}_{language.current()}"
    if st.session_state.get(own_key) not in titles:
        st.session_state[own_key] = titles[min(st.session_state.get(key, first), len(titles) - 1)]
    tabs = st.tabs(titles, key=own_key, on_change="rerun")
    st.session_state[key] = [tab.open for tab in tabs].index(True)
    return tabs


def kept(slot: str, source: object, build: Callable[[], Value]) -> Value:
    """`build()`, held in the session for as long as `source` stays the same."""
    if slot not in st.session_state or st.session_state[slot][0] != source:
        st.session_state.pop(slot, None)
        st.session_state[slot] = (source, build())
    return st.session_state[slot][1]
