"""What follows a change on this page: the forms are emptied, and a notice says what was done."""

from __future__ import annotations

import streamlit as st

from thnet.ui.display import plain


def form_key(name: str) -> str:
    """A widget's key that lasts until the next change."""
    return f"{name}_{st.session_state.get('lexicon_changes', 0)}"


def finish_change(notice: str) -> None:
    """Draw the page again, as it is after the change."""
    changes = st.session_state.get("lexicon_changes", 0)
    st.session_state.update(lexicon_notice=notice, lexicon_changes=changes + 1)
    st.rerun()


def show_notice() -> None:
    if notice := st.session_state.pop("lexicon_notice", None):
        st.toast(plain(notice), icon=":material/check:")
