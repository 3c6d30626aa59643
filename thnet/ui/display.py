"""Showing users' text and errors. Streamlit reads labels, captions and alerts as Markdown, so these escape it."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

import streamlit as st

from thnet.language import t
from thnet.messages import Message, THNetError
from thnet.reports.wording import translated

ASSETS = Path(__file__).parent / "assets"

_MARKUP = re.compile(r"[\\`*_\[\]<>#$~|&]|:(?! )|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)]|(?<=\d{3})[.)](?= )")
# Links, emoji and arrows are found after unescaping, so an empty span has to part their characters.
_PATTERNS = re.compile(r"(?<=\\:)|(?=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=](?: |$)|\\>|-\\>)", re.IGNORECASE)


def plain(text: object) -> str:
    """Markdown that reads exactly as `text`, on one line. Use it for any label that holds a user's text."""
    line = " ".join(translated(text).split())
    return _PATTERNS.sub(":gray[]", _MARKUP.sub(r"\\\g<0>", line))


def section(title: str, summary: str) -> None:
    """A heading, with a line on how to read what follows."""
    st.html(f'<div class="th-section"><h2>{escape(title)}</h2><p>{escape(summary)}</p></div>')


def show_error(error: Exception | Message | str) -> None:
    """Say what went wrong, without a traceback."""
    if isinstance(error, THNetError):
        error = error.message
    elif isinstance(error, OSError):
        error = t("A file could not be read or written: {reason}", reason=error.strerror or str(error))
    elif isinstance(error, Exception):
        error = t("Something went wrong in THNet. Reload the page; the terminal that runs the app has the details.")
    st.error(plain(error), icon=":material/error:")


@contextmanager
def guard() -> Iterator[None]:
    """Show an error of the block in its place, and go on with the page. Also a decorator: `@guard()`."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, THNetError):
            logging.getLogger(__name__).exception("A page failed")
        show_error(error)
