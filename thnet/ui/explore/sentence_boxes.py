"""The two sentences that the visitor types."""

from __future__ import annotations

import streamlit as st

from thnet.language import t


def edit_pair(opening: tuple[str, str]) -> tuple[str, str]:
    """The two text boxes, with a button that swaps them. They hold `opening` until they are changed."""
    if "first" not in st.session_state:
        set_pair(*opening)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", key="th_boxes"):
        with st.container(gap="xsmall"):
            first = st.text_input(t("Sentence A"), key="first", persist_state="session", autocomplete="off")
            second = st.text_input(t("Sentence B"), key="second", persist_state="session", autocomplete="off")
        st.button(t("Swap"), "swap", icon=":material/swap_vert:", on_click=_swap)
    return first, second


def set_pair(first: str, second: str) -> None:
    st.session_state.update(first=first, second=second)


def _swap() -> None:
    set_pair(st.session_state["second"], st.session_state["first"])
