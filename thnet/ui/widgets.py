"""Small parts that several pages use."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import streamlit as st

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_CHARACTERS = 2_000, 20, 300  # Of a table of results

Value = TypeVar("Value")


def switch(label: str, titles: Mapping[Value, str], *, key: str, help: str | None = None) -> Value:
    """A row of buttons of which one is always pressed, at first the first."""
    options: dict[str, Any] = {"default": next(iter(titles)), "required": True, "format_func": titles.__getitem__}
    return cast(Value, st.segmented_control(label, list(titles), key=key, help=help, **options))


def kept(slot: str, source: object, build: Callable[[], Value]) -> Value:
    """`build()`, held in the session for as long as `source` stays the same."""
    if slot not in st.session_state or st.session_state[slot][0] != source:
        st.session_state.pop(slot, None)
        st.session_state[slot] = (source, build())
    return st.session_state[slot][1]
