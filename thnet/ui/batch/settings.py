"""Widgets whose values belong to the job, so that they outlast Back, a reload and a restart."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import streamlit as st

from thnet import language
from thnet.workspace.jobs.batch import SETTINGS, BatchSettings
from thnet.workspace.jobs.job import Job


def settings_of(job: Job) -> BatchSettings:
    """As last set in this tab, else in any. Another tab never changes what this one shows."""
    slot = f"settings_{job.id}"
    if slot not in st.session_state:
        st.session_state[slot] = BatchSettings.load_or_none(job.folder / SETTINGS) or BatchSettings()
    return st.session_state[slot]


def remembered(job: Job, name: str, *, default: Any = None) -> dict[str, Any]:
    """Options that tie a widget to the field `name` of the job's settings. default: for a field that is None."""
    # The browser knows a choice by its title, so each language gets a widget of its own.
    key, value = f"{name}_{job.id}_{language.current()}", getattr(settings_of(job), name)
    st.session_state.setdefault(key, default if value is None else value)
    return {"key": key, "on_change": lambda: _change(job, name, st.session_state[key])}


def _change(job: Job, name: str, value: Any) -> None:
    settings = st.session_state[f"settings_{job.id}"] = settings_of(job).model_copy(update={name: value})
    with suppress(OSError):  # On a full disk the setting still holds for this tab.
        job.save_record(SETTINGS, settings)
