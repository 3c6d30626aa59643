"""What one visitor has chosen and taught. A cookie holds a random id; the rest is a file under that id."""

from __future__ import annotations

import json
import re
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from thnet.language import LANGUAGES
from thnet.messages import THNetError
from thnet.paths import atomic, data_folder

COOKIE = "thnet_visitor"
FORMAT = 1


def identity() -> str:
    """This browser's id. It names a folder, so anything but an id of our own making is replaced."""
    if "visitor" not in st.session_state:
        sent = str(st.context.cookies.get(COOKIE))
        st.session_state["visitor"] = sent if re.fullmatch("[0-9a-f]{32}", sent) else uuid.uuid4().hex
    return st.session_state["visitor"]


def cookie_script() -> str:
    """JavaScript that keeps the id for 400 days from now, the longest that browsers allow."""
    return f"document.cookie = '{COOKIE}={identity()}; path=/; max-age={400 * 86400}; SameSite=Strict';"


def _path(name: str) -> Path:
    return data_folder() / "visitors" / identity() / f"{name}.json"


def load(name: str) -> dict[str, Any]:
    """What was saved under `name`. It is read each time, so that two tabs never overwrite each other's changes."""
    path = _path(name)
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT:
            return dict(stored["content"])
    except (ValueError, KeyError, TypeError):
        pass
    raise THNetError("{path} is damaged or comes from a newer THNet. Restore it or delete it.", path=str(path))


def save(name: str, content: dict[str, Any]) -> None:
    with atomic(_path(name)) as draft:
        draft.write_text(json.dumps({"format": FORMAT, "content": content}, ensure_ascii=False), encoding="utf-8")


def choices() -> dict[str, str]:
    """The language, model and task: as last chosen in this tab, else in this browser."""
    if "choices" not in st.session_state:
        try:
            st.session_state["choices"] = load("choices")
        except THNetError:
            st.session_state["choices"] = {}  # Three clicks restore them, and the next one mends the file.
    return st.session_state["choices"]


def choose(**chosen: str) -> None:
    choices().update(chosen)
    with suppress(OSError):  # On a full disk the choice still holds for this tab.
        save("choices", choices())


def language() -> str:
    """The visitor's choice, else the browser's language; English outside a page."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    if (chosen := choices().get("language")) in LANGUAGES:
        return str(chosen)
    return "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
