"""One plain line on why a pair got its verdict."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from thnet.inference.differences import Difference
from thnet.messages import Message

KEPT = 4  # The differences of a pair that its reason can depend on
_NAMED = 3
_DECISIVE = ("amount", "date", "code", "negation", "opposites", "roles")
_MOST_CHARACTERS = 20  # Naming more than this is quoting the sentences.
_VERDICTS = {
    "same": Message("Same"),
    "different": Message("Different"),
    "entailment": Message("Entailment"),
    "neutral": Message("Neutral"),
    "contradiction": Message("Contradiction"),
}
_AGREEING = ("same", "entailment")


def main_kind(differences: Sequence[Difference]) -> str:
    """A key of `KIND_TITLES`. It does not depend on the verdict."""
    if not differences:
        return "none"
    kept = differences[:KEPT]
    diffuse = len(kept) == KEPT or sum(len(each.first + each.second) for each in kept) > _MOST_CHARACTERS
    return "many" if diffuse and kept[0].kind not in _DECISIVE else kept[0].kind


def as_judged(differences: Sequence[Difference], prediction: str) -> list[Difference]:
    """The differences as the verdict shows them to be: only the network can tell other words from other things."""
    if prediction in _AGREEING:
        return [each._replace(kind="wording") if each.kind == "thing" else each for each in differences]
    if all(each.kind == "wording" for each in differences):
        return [each._replace(kind="thing") if each.sememes else each for each in differences]
    return list(differences)


def reason(differences: Sequence[Difference], prediction: str) -> Message:
    return Message("{verdict}: {why}", verdict=_VERDICTS[prediction], why=why(differences, prediction))


def why(differences: Sequence[Difference], prediction: str) -> Message:
    """The reason without its verdict."""
    judged = as_judged(differences[:KEPT], prediction)
    return _why_same(judged) if prediction in _AGREEING else _why_different(judged)


def _why_different(differences: list[Difference]) -> Message:
    telling = [each for each in differences if each.kind != "wording"]
    if not telling:
        return Message("no clear reason, as no word differs in meaning")
    if main_kind(differences) == "many":
        return Message("no clear reason, as many words differ")
    decisive = [each for each in telling if each.kind in _DECISIVE]
    return _listed([_named(each) for each in decisive or telling])


def _why_same(differences: list[Difference]) -> Message:
    despite = [each for each in differences if each.kind in _DECISIVE and each.kind != "roles"]
    stand_ins = [each for each in differences if each.kind == "wording"]
    if despite:
        return Message("in spite of {what}", what=_listed([_named(each) for each in despite]))
    if stand_ins:
        return _listed([_stand_in(each) for each in stand_ins])
    if differences:
        return Message("the same words, but for this: {what}", what=_listed([_named(each) for each in differences]))
    return Message("no word differs in meaning")


def _named(difference: Difference) -> Message:
    first, second = difference.first, difference.second
    if difference.kind == "roles":
        return Message("{first} and {second} change places", first=first, second=second)
    if not second:
        return Message("{words} only in the first sentence", words=first)
    if not first:
        return Message("{words} only in the second sentence", words=second)
    return Message("{first} against {second}", first=first, second=second)


def _stand_in(difference: Difference) -> Message:
    line = Message("{first} stands for {second}", first=difference.first, second=difference.second)
    if not difference.sememes:
        return line
    return Message("{line} (sememes: {sememes})", line=line, sememes=" ".join(difference.sememes[:_NAMED]))


def _listed(parts: list[Message]) -> Message:
    return reduce(lambda line, part: Message("{line}; {part}", line=line, part=part), parts[:_NAMED])
