"""Translation. English templates are the keys of the catalogues in locales/<language>/."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from pathlib import Path
from typing import Any, TypeVar

from thnet.messages import Message

LANGUAGES = {"en": "English", "zh": "中文"}
LOCALES = Path(__file__).parent / "locales"

Result = TypeVar("Result")
_fixed: ContextVar[str | None] = ContextVar("language", default=None)
_choose: Callable[[], str] = lambda: "en"  # noqa: E731


@functools.cache
def catalogue(language: str) -> dict[str, str]:
    files = sorted((LOCALES / language).glob("*.json"))
    return {english: text for file in files for english, text in json.loads(file.read_bytes()).items()}


def current() -> str:
    return _fixed.get() or _choose()


def follow(choose: Callable[[], str]) -> None:
    """Let `choose` name the language from now on. The app gives each visitor's; until then it is English."""
    global _choose
    _choose = choose


def t(template: str | Message, /, **values: Any) -> str:
    """`template` in the current language, filled with `values`. The result is plain text, not Markdown."""
    if isinstance(template, Message):
        return t(template.template, **template.values)
    values = {name: t(value) if isinstance(value, Message) else value for name, value in values.items()}
    return catalogue(current()).get(template, template).format(**values)


def in_language(work: Callable[[], Result], language: str | None = None) -> Callable[[], Result]:
    """`work`, fixed to one language (the current one by default), for whichever thread runs it."""
    context = copy_context()
    context.run(_fixed.set, language or current())
    return lambda: context.copy().run(work)
