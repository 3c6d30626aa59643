"""Keeping one result, to compare the next ones with."""

from __future__ import annotations

import streamlit as st

from thnet.language import t
from thnet.reports.pair import verdict
from thnet.reports.pair.view import JudgedPair
from thnet.ui.display import section


def pinned_pair(current: JudgedPair) -> JudgedPair | None:
    """The pair that is pinned. It is taken in the run that follows the press, which knows of a last edit."""
    if st.session_state.get("pin_pressed"):
        st.session_state.update(pinned=current, pin_pressed=False)
    return st.session_state.get("pinned")


def pin_button(*, can_pin: bool) -> None:
    st.session_state["pin_pressed"] = False  # A press on a pair that could not be judged pins nothing.
    is_pinned = st.session_state.get("pinned") is not None
    st.button(
        t("Unpin") if is_pinned else t("Pin"),
        "pin",
        help=t("Keep this result, then edit a sentence or change the model to see both side by side."),
        icon=":material/keep_off:" if is_pinned else ":material/keep:",
        on_click=st.session_state.update,
        kwargs={"pinned": None, "pin_pressed": not is_pinned},
        disabled=not (can_pin or is_pinned),
    )


def show_beside(pinned: JudgedPair, current: JudgedPair) -> None:
    left, right = st.columns(2, border=True)
    with left:
        section(t("Pinned"), "")
        st.html(verdict.summary(pinned))
    with right:
        section(t("Now"), verdict.change_since(pinned, current))
        st.html(verdict.summary(current))
