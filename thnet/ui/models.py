"""Loaded models, shared by all visitors. A visitor's task and words go on a copy."""

from __future__ import annotations

from pathlib import Path

import streamlit as st

from thnet.inference.catalogue import DEFAULT_MODEL
from thnet.inference.matcher import Matcher
from thnet.knowledge.sources import NAMED_LEXICONS
from thnet.ui.widgets import kept
from thnet.workspace.model_setup import ModelSetup


def shared_matcher(model: str = DEFAULT_MODEL, lexicon: str | None = None) -> Matcher:
    """That model on that lexicon, loaded again whenever their files change."""
    folder = ModelSetup(model).model_folder()
    files = sorted(folder.iterdir())
    if lexicon and lexicon not in NAMED_LEXICONS:
        files.append(Path(lexicon))
    return _load(folder, lexicon, tuple(file.stat().st_mtime_ns for file in files))


def matcher_for(setup: ModelSetup) -> Matcher:
    shared = shared_matcher(setup.model, setup.lexicon)
    task = setup.task or shared.task.name
    # Kept for the session, since a matcher remembers the sentences that it has read.
    return kept("taught", (shared, setup), lambda: shared.with_task(task).with_words(setup.words))


@st.cache_resource(max_entries=6, show_spinner=False)
def _load(folder: Path, lexicon: str | None, file_times: tuple[int, ...]) -> Matcher:
    return Matcher.load(folder, lexicon=lexicon)
