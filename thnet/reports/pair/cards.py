"""The verdict, the words and their sememes as HTML, for pages and reports alike. Styles: assets/cards.css."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from html import escape

from thnet.analysis.links import Link
from thnet.analysis.vocabulary import is_word
from thnet.inference.explanation import Explanation
from thnet.knowledge.lexicon import Entry, Lexicon
from thnet.language import t
from thnet.reports.wording import label_title

SIGNS = {"same": "=", "different": "≠", "entailment": "⇒", "neutral": "?", "contradiction": "≠"}
MARKS = {"missing": "?", "composed": "+", "added": "◆", "own": "★"}
UNNOTICED = 0.0005  # A change of probability that one decimal of a percentage does not show.
LONG = 14  # Words in a sentence, past which its chips are smaller.


def percent(probability: float) -> str:
    """One decimal, which never rounds doubt up to certainty."""
    if 0.999 < probability < 1:
        return ">99.9%"
    return "<0.1%" if 0 < probability < 0.001 else f"{probability:.1%}"


def positive_label(found: Explanation) -> str:
    """The class that `probability` is of."""
    return label_title("same" if "same" in found.probabilities else "entailment")


def summary(found: Explanation) -> str:
    """The verdict beside both sentences' words."""
    return f'<div class="th-summary">{_verdict(found)}{_sentences(found)}</div>'


def knowledge_effect(found: Explanation) -> str:
    """What HowNet did to this verdict, in a sentence."""
    if found.identical:
        return t("The sentences are identical once spelling is evened out.")
    change = found.probability - found.probability_without_knowledge
    if abs(change) < UNNOTICED:
        return t("Switching HowNet off changes nothing here.")
    points = 100 * abs(change)
    if change > 0:
        return t("HowNet adds {points:.1f} points.", points=points)
    return t("HowNet takes off {points:.1f} points.", points=points)


def origin_title(entry: Entry) -> str:
    """Where a word's sememes come from."""
    if entry.origin == "composed":
        return t("composed from {parts}", parts=" + ".join(entry.parts))
    return _origin_titles()[entry.origin]


def sememe_name(lexicon: Lexicon, sememe: str) -> str:
    return f"{sememe} {lexicon.sememes.get(sememe, '')}".strip()


def link_card(found: Explanation, link: Link, lexicon: Lexicon) -> str:
    """Two words' senses with the shared sememes picked out (Fig. 2), and what γ·M did to their attention."""
    if link.shared:
        relation = t("✓ Shared sememes: {count}", count=len(link.shared))
    else:
        relation = t("The same word") if link.identical else t("No shared sememe")
    notes = [relation, f"M = {link.strength:.2f}"]
    if link.opposition:
        notes.append(t("≠ Opposites: {strength:.2f}", strength=link.opposition))
    title = f'<span class="th-word">{escape(link.first)} ↔ {escape(link.second)}</span>'
    gains = "".join(
        f"<small>{escape(name)}</small>{_meter(share)}<b>{share:.0%}</b>"
        for name, share in ((t("Attention before γ·M"), link.before), (t("Attention after γ·M"), link.after))
    )
    sides = (
        (link.first, found.entries1[link.i], {pair[0] for pair in link.opposed}),
        (link.second, found.entries2[link.j], {pair[1] for pair in link.opposed}),
    )
    entries = "".join(
        f"<div><b>{escape(word)}</b> <small>{escape(origin_title(entry))}</small>"
        f"{_senses(entry, lexicon, shared=link.shared, opposed=opposed)}</div>"
        for word, entry, opposed in sides
    )
    return (
        f'<div class="th-card th-link"><header>{title}<p>{escape(" · ".join(notes))}</p></header>'
        f'<div class="th-gain">{gains}</div><div class="th-entries">{entries}</div></div>'
    )


def entry_card(entry: Entry, lexicon: Lexicon) -> str:
    """One word's senses."""
    header = f'<span class="th-word">{escape(entry.word)}</span><p>{escape(origin_title(entry))}</p>'
    return f'<div class="th-card th-entry"><header>{header}</header>{_senses(entry, lexicon)}</div>'


def _origin_titles() -> dict[str, str]:
    return {
        "lexicon": t("from HowNet"),
        "missing": t("not in HowNet"),
        "composed": t("composed from its parts"),
        "added": t("added by THNet, model-labelled"),
        "own": t("your own word"),
    }


def _verdict(found: Explanation) -> str:
    figures = "".join(
        f'<span class="th-figure"><small>{escape(name)}</small><b>{escape(percent(value))}</b></span>'
        for name, value in (
            (t("Probability of “{label}”", label=positive_label(found)), found.probability),
            (t("Without HowNet"), found.probability_without_knowledge),
        )
    )
    if len(found.probabilities) == 2:
        meter = _meter(found.probability, tick=found.threshold)
        scale = t("“Same” from {threshold:.0%} up.", threshold=found.threshold)
    else:
        meter = _meter(found.probability)
        scale = " · ".join(f"{label_title(label)} {percent(value)}" for label, value in found.probabilities.items())
    label = f'<span class="th-label">{SIGNS[found.prediction]} {escape(label_title(found.prediction))}</span>'
    return (
        f'<div class="th-verdict {found.prediction}" role="status"><div class="th-figures">{label}{figures}</div>'
        f"{meter}<p>{escape(knowledge_effect(found))} <small>{escape(scale)}</small></p></div>"
    )


def _meter(share: float, *, tick: float | None = None) -> str:
    mark = "" if tick is None else f'<i style="left:{tick:.1%}"></i>'
    return f'<div class="th-meter"><span style="width:{share:.1%}"></span>{mark}</div>'


def _sentences(found: Explanation) -> str:
    rows = "".join(
        f'<div class="th-sentence"><b>{name}</b><div class="th-chips">{"".join(map(_chip, words, entries))}</div></div>'
        for name, words, entries in (("A", found.words1, found.entries1), ("B", found.words2, found.entries2))
    )
    origins = {entry.origin for entry in (*found.entries1, *found.entries2) if is_word(entry.word)}
    titles = _origin_titles()
    keys = "".join(f"<span><b>{mark}</b> {escape(titles[o])}</span>" for o, mark in MARKS.items() if o in origins)
    legend = f'<small class="th-legend">{keys}</small>' if keys else ""
    size = "th-long" if max(len(found.words1), len(found.words2)) > LONG else ""
    return f'<div class="th-sentences {size}">{rows}{legend}</div>'


def _chip(word: str, entry: Entry) -> str:
    if not is_word(entry.word):
        return f'<span class="th-chip {"" if any(map(str.isdigit, word)) else "punctuation"}">{escape(word)}</span>'
    mark = f"<sup>{MARKS[entry.origin]}</sup>" if entry.origin in MARKS else ""
    return f'<span class="th-chip {entry.origin}" title="{escape(origin_title(entry))}">{escape(word)}{mark}</span>'


def _senses(entry: Entry, lexicon: Lexicon, *, shared: Collection[str] = (), opposed: Collection[str] = ()) -> str:
    """A numbered list, with the senses that hold picked-out sememes first."""

    def tag(sememe: str) -> str:
        kind, sign = ("opposed", "≠ ") if sememe in opposed else ("shared", "✓ ") if sememe in shared else ("", "")
        english = escape(lexicon.sememes.get(sememe, ""))
        return f'<span class="th-sememe {kind}">{sign}{escape(sememe)} <small>{english}</small></span>'

    def picked(sememes: Sequence[str]) -> int:
        return sum(sememe in shared or sememe in opposed for sememe in sememes)

    senses = sorted(entry.senses, key=lambda sense: -picked(sense.sememes))
    items = (
        f'<li title="{escape(sense.definition)}">{"".join(map(tag, sense.sememes))} '
        f"<small><i>{escape(sense.pos.lower())}</i></small></li>"
        for sense in senses
    )
    return f'<ol class="th-senses">{"".join(items)}</ol>' if senses else ""
