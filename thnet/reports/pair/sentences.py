"""The two sentences' words as HTML. Styles: assets/cards.css."""

from __future__ import annotations

from html import escape

from thnet.analysis.vocabulary import is_word
from thnet.knowledge.lexicon import Entry
from thnet.reports.pair.senses import origin_title, origin_titles
from thnet.reports.pair.view import JudgedPair

MARKS = {"missing": "?", "composed": "+", "added": "◆", "own": "★"}
LONG = 14  # Words in a sentence, past which its chips are smaller.


def aligned_sentences(pair: JudgedPair) -> str:
    found = pair.found
    rows = "".join(
        f'<div class="th-sentence"><b>{name}</b><div class="th-chips">{"".join(map(_chip, words, entries))}</div></div>'
        for name, words, entries in (("A", found.words1, found.entries1), ("B", found.words2, found.entries2))
    )
    origins = {entry.origin for entry in (*found.entries1, *found.entries2) if is_word(entry.word)}
    titles = origin_titles()
    keys = "".join(f"<span><b>{mark}</b> {escape(titles[o])}</span>" for o, mark in MARKS.items() if o in origins)
    legend = f'<small class="th-legend">{keys}</small>' if keys else ""
    size = "th-long" if max(len(found.words1), len(found.words2)) > LONG else ""
    return f'<div class="th-sentences {size}">{rows}{legend}</div>'


def _chip(word: str, entry: Entry) -> str:
    if not is_word(entry.word):
        return f'<span class="th-chip {"" if any(map(str.isdigit, word)) else "punctuation"}">{escape(word)}</span>'
    mark = f"<sup>{MARKS[entry.origin]}</sup>" if entry.origin in MARKS else ""
    return f'<span class="th-chip {entry.origin}" title="{escape(origin_title(entry))}">{escape(word)}{mark}</span>'
