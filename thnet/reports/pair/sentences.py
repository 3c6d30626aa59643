"""What differs between two sentences, as one piece of HTML for pages and reports. Styles: assets/cards.css."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from thnet.inference.differences import Difference
from thnet.inference.reasons import as_judged, reason
from thnet.knowledge.lexicon import Lexicon
from thnet.language import t
from thnet.reports.pair.joined_words import joined_words
from thnet.reports.pair.senses import sememe_tag
from thnet.reports.pair.view import JudgedPair

MOST_STAND_INS, MOST_SEMEMES = 6, 2


def aligned_sentences(pair: JudgedPair, prediction: str | None = None) -> str:
    """The reason in one line over the joined sentences and, for "same", the sememes that link their other words.

    prediction: the verdict to give the reason for, where it is not that of the pair alone.
    """
    prediction = prediction or pair.found.prediction
    differences = as_judged(pair.found.differences, prediction)
    stand_ins = ""
    if prediction == "same":
        stand_ins = _stand_ins(differences, pair.matcher.lexicon)
        differences = [each._replace(sememes=()) for each in differences]  # The line need not repeat them.
    line = f'<p class="th-reason">{escape(t(reason(differences, prediction)))}</p>'
    if pair.matcher.task.graded:
        line = ""  # A degree of similarity is no verdict to give a reason for.
    picture = joined_words(replace(pair.found, differences=differences))
    return f'<div class="th-sentences">{line}{picture}{stand_ins}</div>'


def _stand_ins(differences: Sequence[Difference], lexicon: Lexicon) -> str:
    linked = [each for each in differences if each.kind == "wording" and each.sememes]
    items = ""
    for each in linked[:MOST_STAND_INS]:
        tags = "".join(sememe_tag(lexicon, sememe) for sememe in each.sememes[:MOST_SEMEMES])
        items += f"<span><b>{escape(each.first)} ≈ {escape(each.second)}</b> {tags}</span>"
    return f'<div class="th-stand-ins">{items}</div>' if items else ""
