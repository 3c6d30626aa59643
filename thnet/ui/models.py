"""Loaded models, shared by all visitors. A visitor's task and words go on a copy."""

from __future__ import annotations

import streamlit as st

from thnet.inference.catalogue import find_model
from thnet.inference.matcher import Matcher

DEFAULT_MODEL = "base"


def shared_matcher(model: str = DEFAULT_MODEL) -> Matcher:
    """The model of that name, loaded again whenever its files change."""
    files = sorted((file.name, file.stat().st_mtime_ns) for file in find_model(model).glob("*"))
    return _load(model, tuple(files))


@st.cache_resource(max_entries=4, show_spinner=False)
def _load(model: str, files: tuple[tuple[str, int], ...]) -> Matcher:
    return Matcher.load(model)
