"""Names and users' text, as pages and reports show them."""

from __future__ import annotations

from html import escape

from thnet.language import t
from thnet.messages import Message


def task_title(name: str) -> str:
    """A task's name in the visitor's language. Users' own tasks keep the name that they gave."""
    shipped = {"general": t("General"), "banking": t("Banking"), "payments": t("Payments")}
    return (shipped | {"entailment": t("Entailment")}).get(name, name)


def label_title(label: str) -> str:
    """A prediction in the visitor's language."""
    titles = {"same": t("Same"), "different": t("Different"), "entailment": t("Entailment")}
    return (titles | {"neutral": t("Neutral"), "contradiction": t("Contradiction")}).get(label, label)


def markup(text: object) -> str:
    """HTML that reads exactly as `text`."""
    return escape(translated(text))


def translated(text: object) -> str:
    return t(text) if isinstance(text, Message) else str(text)
