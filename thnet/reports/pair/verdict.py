"""The verdict as HTML, and how far it leans on HowNet. Styles: assets/cards.css."""

from __future__ import annotations

from html import escape

from thnet.inference.explanation import Explanation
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
    return f'<div class="th-summary {pair.found.prediction}">{_verdict(pair)}{aligned_sentences(pair)}</div>'


def change_since(pinned: JudgedPair, current: JudgedPair) -> str:
    """How the probability has moved, or nothing if the two are not of the same thing."""
    if pinned.found.probabilities.keys() != current.found.probabilities.keys():
        return ""
    points = 100 * (current.found.probability - pinned.found.probability)
    return t("Now {points:+.1f} points against the pinned pair.", points=points)


def reliance_bars(view: PairView) -> str:
    """The probability at the chosen γ, at γ = 0 and with HowNet switched off. `RELIANCE_HELP` says how to read them."""
    found, tried = view.pair.found, view.tried
    chosen = t("With γ = {gamma:.2f}: {verdict}", gamma=tried.gamma, verdict=label_title(tried.prediction))
    rows = {
        chosen: tried.probability,
        "γ = 0": view.pair.probability_at(0),
        t("HowNet switched off"): found.probability_without_knowledge,
    }
    bars = "".join(
        f"<small>{escape(name)}</small>{meter(value, tick=_threshold(found))}<b>{escape(percent(value))}</b>"
        for name, value in rows.items()
    )
    title = t("Probability of “{label}”", label=positive_label(found))
    return f'<div class="th-reliance"><p>{escape(title)}</p>{bars}</div>'


def _verdict(pair: JudgedPair) -> str:
    found = pair.found
    label = f'<span class="th-label">{SIGNS[found.prediction]} {escape(label_title(found.prediction))}</span>'
    name = t("Probability of “{label}”", label=positive_label(found))
    figure = f'<span class="th-figure"><small>{escape(name)}</small><b>{escape(percent(found.probability))}</b></span>'
    notes = "".join(f"<small>{escape(note)}</small>" for note in (_scale(found), _leaning(found), pair.model_line()))
    return (
        f'<div class="th-verdict" role="status"><div class="th-figures">{label}{figure}</div>'
        f'{meter(found.probability, tick=_threshold(found))}<div class="th-notes">{notes}</div></div>'
    )


def _threshold(found: Explanation) -> float | None:
    return found.threshold if len(found.probabilities) == 2 else None


def _scale(found: Explanation) -> str:
    if _threshold(found) is None:
        return " · ".join(f"{label_title(label)} {percent(value)}" for label, value in found.probabilities.items())
    return t("“Same” from {threshold:.0%} up.", threshold=found.threshold)


def _leaning(found: Explanation) -> str:
    if found.identical:
        return t("The sentences are identical once spelling is evened out.")
    without = percent(found.probability_without_knowledge)
    if without == percent(found.probability):
        return t("Switching HowNet off changes nothing here.")
    return t("With HowNet switched off: {probability}. That shows reliance, not accuracy.", probability=without)
