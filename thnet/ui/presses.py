"""A button whose press is never lost."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st


@contextmanager
def press(label: str, *, key: str, **look: Any) -> Iterator[bool]:
    """Draw a button, and say whether it was pressed. look: options of `st.button`.

    Streamlit forgets a press when the next click cuts its run short. This one holds until the block has ended.
    """
    waiting: set[str] = st.session_state.setdefault("presses_waiting", set())
    st.button(label, key=key, on_click=waiting.add, args=(key,), **look)
    yield key in waiting and not look.get("disabled")
    waiting.discard(key)
