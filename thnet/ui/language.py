"""Translation. English templates are the keys of the catalogues in locales/<language>/."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from thnet.messages import Message
from thnet.ui import visitor

LANGUAGES = {"en": "English", "zh": "中文"}
LOCALES = Path(__file__).parent / "locales"

Result = TypeVar("Result")
_fixed: ContextVar[str | None] = ContextVar("language", default=None)


@functools.cache
def catalogue(language: str) -> dict[str, str]:
    files = sorted((LOCALES / language).glob("*.json"))
    return {english: text for file in files for english, text in json.loads(file.read_bytes()).items()}


def current() -> str:
    """The visitor's choice, else the browser's language; English outside a page."""
    if fixed := _fixed.get():
        return fixed
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    if (chosen := visitor.choices().get("language")) in LANGUAGES:
        return str(chosen)
    return "zh" if (st.context.locale or "").lower().startswith("zh") else "en"


def t(template: str | Message, /, **values: Any) -> str:
    """`template` in the visitor's language, filled with `values`. The result is plain text, not Markdown."""
    if isinstance(template, Message):
        return t(template.template, **template.values)
    values = {name: t(value) if isinstance(value, Message) else value for name, value in values.items()}
    return catalogue(current()).get(template, template).format(**values)


def in_language(work: Callable[[], Result], language: str | None = None) -> Callable[[], Result]:
    """`work`, fixed to one language (the visitor's by default). Streamlit builds a download outside the page."""
    context = copy_context()
    context.run(_fixed.set, language or current())
    return lambda: context.copy().run(work)
