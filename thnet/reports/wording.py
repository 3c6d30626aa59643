"""Names and users' text, as pages and reports show them."""

from __future__ import annotations

from html import escape

from thnet.language import t
from thnet.messages import Message


def task_title(name: str) -> str:
    """A task's name in the visitor's language. Users' own tasks keep the name that they gave."""
    shipped = {"general": t("General"), "banking": t("Banking"), "payments": t("Payments")}
    shipped |= {"entailment": t("Entailment"), "intent": t("Intent"), "similarity": t("Similarity")}
    return shipped.get(name, name)


def lexicon_title(name: str | None) -> str:
    """None is the lexicon that a model was trained with. A table keeps its file's name."""
    return {None: t("The model's own"), "openhownet": t("OpenHowNet")}.get(name, name or "")


def model_title(model: str, task: str | None) -> str:
    return f"{model} · {task_title(task)}" if task else model


def model_line(model: str, task: str | None, lexicon: str | None) -> str:
    """What a result is of."""
    return f"{model_title(model, task)} · {t('Lexicon: {name}', name=lexicon_title(lexicon))}"


def label_title(label: str) -> str:
    """A prediction in the visitor's language."""
    titles = {"same": t("Same"), "different": t("Different"), "entailment": t("Entailment")}
    return (titles | {"neutral": t("Neutral"), "contradiction": t("Contradiction")}).get(label, label)


def markup(text: object) -> str:
    """HTML that reads exactly as `text`."""
    return escape(translated(text))


def translated(text: object) -> str:
    return t(text) if isinstance(text, Message) else str(text)
