"""Words' senses and sememes as HTML. Styles: assets/cards.css."""

from __future__ import annotations

from collections.abc import Collection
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
    return f'<div class="th-card th-entry"><header>{header}</header>{_senses(entry, lexicon)}</div>'


def link_card(view: PairView) -> str:
    """The chosen words' senses with the shared sememes picked out (Fig. 2), and what γ·M did to their attention."""
    link, lexicon = view.link, view.pair.matcher.lexicon
    title = f'<span class="th-word">{escape(link.first)} ↔ {escape(link.second)}</span>'
    sides = (
        (link.first, view.tried.entries1[link.i], {first for first, _ in link.opposed}),
        (link.second, view.tried.entries2[link.j], {second for _, second in link.opposed}),
    )
    entries = "".join(
        f"<div><b>{escape(word)}</b> <small>{escape(origin_title(entry))}</small>"
        f"{_senses(entry, lexicon, shared=link.shared, opposed=opposed)}</div>"
        for word, entry, opposed in sides
    )
    return (
        f'<div class="th-card th-link"><header>{title}<p>{escape(_relation(link))}</p></header>'
        f'<div class="th-entries">{entries}</div>{_attention(view)}</div>'
    )


def _relation(link: Link) -> str:
    if link.shared:
        notes = [t("✓ Shared sememes: {count}", count=len(link.shared))]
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


def _senses(entry: Entry, lexicon: Lexicon, *, shared: Collection[str] = (), opposed: Collection[str] = ()) -> str:
    """A numbered list, with the senses that hold picked-out sememes first."""
    kinds = dict.fromkeys(shared, "shared") | dict.fromkeys(opposed, "opposed")

    def item(sense: Sense) -> str:
        tags = "".join(sememe_tag(lexicon, sememe, kinds.get(sememe, "")) for sememe in sense.sememes)
        return f'<li title="{escape(sense.definition)}">{tags} <small><i>{escape(sense.pos.lower())}</i></small></li>'

    senses = sorted(entry.senses, key=lambda sense: -len(kinds.keys() & sense.sememes))
    return f'<ol class="th-senses">{"".join(map(item, senses))}</ol>' if senses else ""
