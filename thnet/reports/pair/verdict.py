"""The verdict as HTML, and how far it leans on HowNet. Styles: assets/cards.css."""

from __future__ import annotations

from html import escape

from thnet.language import t
from thnet.messages import Message
from thnet.reports.pair.figures import meter, percent, positive_label
from thnet.reports.pair.sentences import aligned_sentences
from thnet.reports.pair.view import JudgedPair, PairView
from thnet.reports.wording import label_title

SIGNS = {"same": "=", "different": "≠", "entailment": "⇒", "neutral": "?", "contradiction": "≠"}
RELIANCE_HELP = Message(
    "γ = 0 only stops HowNet from steering the attention. Switching it off also hides its links from the rest of the "
    "model, so the two can differ. Both show how far this model leans on HowNet for this pair. Neither is a gain in "
    "accuracy, since a model trained without HowNet learns to do without it: see the Model and Ablations pages."
)


def summary(pair: JudgedPair) -> str:
    """The verdict beside the two sentences."""
    tone = "graded" if pair.matcher.task.graded else pair.found.prediction
    return f'<div class="th-summary {tone}">{_verdict(pair)}{aligned_sentences(pair)}</div>'


def change_since(pinned: JudgedPair, current: JudgedPair) -> str:
    """How the probability has moved, or nothing if the two are not of the same thing."""
    if _figure_name(pinned) != _figure_name(current):
        return ""
    points = 100 * (current.found.probability - pinned.found.probability)
    return t("Now {points:+.1f} points against the pinned pair.", points=points)


def reliance_bars(view: PairView) -> str:
    """The probability at the chosen γ, at γ = 0 and with HowNet switched off. `RELIANCE_HELP` says how to read them."""
    found, tried = view.pair.found, view.tried
    chosen = t("With γ = {gamma:.2f}: {verdict}", gamma=tried.gamma, verdict=label_title(tried.prediction))
    if view.pair.matcher.task.graded:
        chosen = view.gamma_line()
    rows = {
        chosen: tried.probability,
        "γ = 0": view.pair.probability_at(0),
        t("HowNet switched off"): found.probability_without_knowledge,
    }
    bars = "".join(
        f"<small>{escape(name)}</small>{meter(value, tick=_threshold(view.pair))}<b>{escape(percent(value))}</b>"
        for name, value in rows.items()
    )
    title = _figure_name(view.pair)
    return f'<div class="th-reliance"><p>{escape(title)}</p>{bars}</div>'


def _verdict(pair: JudgedPair) -> str:
    found, name = pair.found, _figure_name(pair)
    if pair.matcher.task.graded:
        label, name = f"≈ {name}", ""
    else:
        label = f"{SIGNS[found.prediction]} {label_title(found.prediction)}"
    figure = f'<span class="th-figure"><small>{escape(name)}</small><b>{escape(percent(found.probability))}</b></span>'
    notes = "".join(f"<small>{escape(note)}</small>" for note in (_scale(pair), _leaning(pair), pair.model_line()))
    return (
        f'<div class="th-verdict" role="status"><div class="th-figures"><span class="th-label">{escape(label)}</span>'
        f'{figure}</div>{meter(found.probability, tick=_threshold(pair))}<div class="th-notes">{notes}</div></div>'
    )


def _figure_name(pair: JudgedPair) -> str:
    if pair.matcher.task.graded:
        return t("Similarity")
    return t("Probability of “{label}”", label=positive_label(pair.found))


def _threshold(pair: JudgedPair) -> float | None:
    task = pair.matcher.task
    return task.threshold if task.two_way and not task.graded else None


def _scale(pair: JudgedPair) -> str:
    task, probabilities = pair.matcher.task, pair.found.probabilities
    if task.graded:
        return t("From 0% for unrelated to 100% for the same meaning.")
    if task.two_way:
        return t("“Same” from {threshold:.0%} up.", threshold=task.threshold)
    return " · ".join(f"{label_title(label)} {percent(value)}" for label, value in probabilities.items())


def _leaning(pair: JudgedPair) -> str:
    found = pair.found
    if pair.facts_conflict:
        return t("Their facts conflict, which settles it.")
    if found.identical:
        return t("The sentences are identical once spelling is evened out.")
    without = percent(found.probability_without_knowledge)
    if without == percent(found.probability):
        return t("Switching HowNet off changes nothing here.")
    return t("With HowNet switched off: {probability}. That shows reliance, not accuracy.", probability=without)
