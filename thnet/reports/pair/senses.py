"""Words' senses and sememes as HTML. Styles: assets/cards.css."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from html import escape

from thnet.analysis.links import Link
from thnet.knowledge.lexicon import Entry, Lexicon, Sense
from thnet.language import t
from thnet.reports.pair.figures import meter
from thnet.reports.pair.view import PairView


def origin_titles() -> dict[str, str]:
    return {
        "lexicon": t("from the lexicon"),
        "missing": t("not in the lexicon"),
        "composed": t("composed from its parts"),
        "added": t("added by THNet, model-labelled"),
        "own": t("your own word"),
    }


def origin_title(entry: Entry) -> str:
    """Where a word's sememes come from."""
    if entry.origin == "composed":
        return t("composed from {parts}", parts=" + ".join(entry.parts))
    if entry.same_as:
        is_own = entry.origin == "own"
        return t("your own word, read as {word}" if is_own else "read as {word}", word=entry.same_as)
    return origin_titles()[entry.origin]


def sememe_name(lexicon: Lexicon, sememe: str) -> str:
    return f"{sememe} {lexicon.sememes.get(sememe, '')}".strip()


def sememe_tag(lexicon: Lexicon, sememe: str, kind: str = "") -> str:
    """kind: "shared", "opposed" or nothing."""
    sign = {"shared": "✓ ", "opposed": "≠ "}.get(kind, "")
    english = escape(lexicon.sememes.get(sememe, ""))
    return f'<span class="th-sememe {kind}">{sign}{escape(sememe)} <small>{english}</small></span>'


def entry_card(entry: Entry, lexicon: Lexicon) -> str:
    """One word's senses."""
    header = f'<span class="th-word">{escape(entry.word)}</span><p>{escape(origin_title(entry))}</p>'
    senses = _sense_list(_sense(sense, lexicon, {}) for sense in entry.senses)
    return f'<div class="th-card th-entry"><header>{header}</header>{senses}</div>'


def link_card(view: PairView) -> str:
    """The chosen words' senses with the shared sememes picked out (Fig. 2), and what γ·M did to their attention."""
    link, lexicon = view.link, view.pair.matcher.lexicon
    title = f'<span class="th-word">{escape(link.first)} ↔ {escape(link.second)}</span>'
    list_senses = _likely_sense_first if view.pair.picks_senses else _linked_senses_first
    sides = ((link.first, view.tried.entries1[link.i]), (link.second, view.tried.entries2[link.j]))
    entries = ""
    for side, (word, entry) in enumerate(sides):
        picked = dict.fromkeys(link.shared, "shared") | {opposed[side]: "opposed" for opposed in link.opposed}
        heading = f"<b>{escape(word)}</b> <small>{escape(origin_title(entry))}</small>"
        entries += f"<div>{heading}{list_senses(entry, lexicon, picked)}</div>"
    return (
        f'<div class="th-card th-link"><header>{title}<p>{escape(_relation(link))}</p></header>'
        f'<div class="th-entries">{entries}</div>{_attention(view)}</div>'
    )


def _relation(link: Link) -> str:
    if link.shared:
        notes = [t("✓ Shared sememes: {count}", count=len(link.shared))]
    elif link.is_far_fetched:
        notes = [t("Linked only through senses that do not fit here")]
    else:
        notes = [t("The same word") if link.identical else t("No shared sememe")]
    notes.append(f"M = {link.strength:.2f}")
    if link.opposition:
        notes.append(t("≠ Opposites: {strength:.2f}", strength=link.opposition))
    return " · ".join(notes)


def _attention(view: PairView) -> str:
    link = view.link
    source, target = (link.second, link.first) if view.reverse else (link.first, link.second)
    title = t("Attention of {source} on {target}", source=source, target=target)
    bars = "".join(
        f"<small>{escape(name)}</small>{meter(share)}<b>{share:.0%}</b>"
        for name, share in ((t("Before γ·M"), link.before), (t("After γ·M"), link.after))
    )
    return f'<div class="th-gain"><p>{escape(title)} <small>{escape(view.gamma_line())}</small></p>{bars}</div>'


def _likely_sense_first(entry: Entry, lexicon: Lexicon, picked: Mapping[str, str]) -> str:
    """picked: the kind of each sememe that stands out. Only the likely sense counts; the others fold away."""
    if len(entry.senses) < 2:
        return _linked_senses_first(entry, lexicon, picked)
    likely, *others = entry.senses
    title = escape(t("That is its likely sense here. Other senses: {count}", count=len(others)))
    rest = _sense_list(_sense(sense, lexicon, {}) for sense in others)
    return f"{_sense_list([_sense(likely, lexicon, picked)])}<details><summary>{title}</summary>{rest}</details>"


def _linked_senses_first(entry: Entry, lexicon: Lexicon, picked: Mapping[str, str]) -> str:
    senses = sorted(entry.senses, key=lambda sense: -len(picked.keys() & sense.sememes))
    return _sense_list(_sense(sense, lexicon, picked) for sense in senses)


def _sense(sense: Sense, lexicon: Lexicon, picked: Mapping[str, str]) -> str:
    tags = "".join(sememe_tag(lexicon, sememe, picked.get(sememe, "")) for sememe in sense.sememes)
    return f'<li title="{escape(sense.definition)}">{tags} <small><i>{escape(sense.pos.lower())}</i></small></li>'


def _sense_list(senses: Iterable[str]) -> str:
    items = "".join(senses)
    return f'<ul class="th-senses">{items}</ul>' if items else ""
