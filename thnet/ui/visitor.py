"""Who is visiting. A cookie holds a random id; all that they keep is in the workspace, under that id."""

from __future__ import annotations

import re
import uuid
from contextlib import suppress

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from thnet.language import LANGUAGES
from thnet.workspace.visitors import Choices, VisitorStore

COOKIE = "thnet_visitor"


def identity() -> str:
    """This browser's id. It names a folder, so anything but an id of our own making is replaced."""
    if "visitor" not in st.session_state:
        sent = str(st.context.cookies.get(COOKIE))
        st.session_state["visitor"] = sent if re.fullmatch("[0-9a-f]{32}", sent) else uuid.uuid4().hex
    return st.session_state["visitor"]


def cookie_script() -> str:
    """JavaScript that keeps the id for 400 days from now, the longest that browsers allow."""
    return f"document.cookie = '{COOKIE}={identity()}; path=/; max-age={400 * 86400}; SameSite=Strict';"


def store() -> VisitorStore:
    return VisitorStore(identity())


def choices() -> Choices:
    """As last chosen in this tab, else in this browser."""
    if "choices" not in st.session_state:
        st.session_state["choices"] = store().choices()
    return st.session_state["choices"]


def choose_for_this_tab(**chosen: str) -> None:
    st.session_state["choices"] = choices().model_copy(update=chosen)


def choose(**chosen: str) -> None:
    """Set fields of `Choices`, for this tab and for the browser's next visit."""
    choose_for_this_tab(**chosen)
    with suppress(OSError):  # On a full disk the choice still holds for this tab.
        store().save_choices(choices())


def language() -> str:
    """The visitor's choice, else the browser's language; English outside a page."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    if choices().language in LANGUAGES:
        return choices().language
    return "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
