"""Reading a fact that both sentences state in one spelling, so that the network need not know 2公斤 for 2000克."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from thnet.model.inputs import Inputs, Sentence
from thnet.text.facts.fact import Fact
from thnet.text.spelling import word_spans

Span = tuple[int, int]


def in_one_spelling(first: Sentence, second: Sentence, inputs: Inputs) -> tuple[Sentence, Sentence] | None:
    """The pair with each such fact as one word, the same on both sides; None if it has no such fact."""
    if not first.facts or not second.facts:
        return None
    new1: dict[Span, str] = {}
    new2: dict[Span, str] = {}
    facts1, facts2 = list(first.facts), list(second.facts)
    for group in (_runs, _expressions):
        unpaired = group(facts2)
        for facts in group(facts1):
            if others := next((others for others in unpaired if _equal(facts, others)), None):
                unpaired.remove(others)
                facts1, facts2 = [f for f in facts1 if f not in facts], [f for f in facts2 if f not in others]
                span1, span2 = (facts[0].start, facts[-1].end), (others[0].start, others[-1].end)
                spellings = {first.text[slice(*span1)], second.text[slice(*span2)]}
                if len(spellings) == 2:
                    new1[span1] = new2[span2] = min(spellings)  # Whichever sentence comes first
    return (_respelt(first, new1, inputs), _respelt(second, new2, inputs)) if new1 else None


def _runs(facts: list[Fact]) -> list[list[Fact]]:
    """Facts that touch, whose order says nothing: 1栋99号, 3月5日下午三点."""
    runs: list[list[Fact]] = []
    for fact in facts:
        if runs and fact.start <= runs[-1][-1].end:
            runs[-1].append(fact)
        else:
            runs.append([fact])
    return runs


def _expressions(facts: list[Fact]) -> list[list[Fact]]:
    """The parts of one date or range."""
    return [list(parts) for _, parts in groupby(facts, lambda fact: fact.start)]


def _equal(facts: list[Fact], others: list[Fact]) -> bool:
    sides = ((facts, others), (others, facts))
    return len(facts) == len(others) and all(any(map(fact.equals, b)) for a, b in sides for fact in a)


def _respelt(sentence: Sentence, spellings: dict[Span, str], inputs: Inputs) -> Sentence:
    words: list[str] = []
    written: list[str] = []
    for fact, run in groupby(_pieces(sentence, list(spellings)), lambda piece: piece.fact):
        pieces = list(run)
        words += [spellings[fact].lower()] if fact else [piece.word for piece in pieces]
        written += ["".join(piece.written for piece in pieces)] if fact else [piece.written for piece in pieces]
    text = sentence.text
    for (start, end), spelling in sorted(spellings.items(), reverse=True):
        text = text[:start] + spelling + text[end:]
    return inputs.sentence(text, tuple(words), tuple(written))


class _Piece(NamedTuple):
    word: str
    written: str
    fact: Span | None


def _pieces(sentence: Sentence, facts: list[Span]) -> Iterator[_Piece]:
    """The words, cut again where one reaches across the edge of a fact."""
    text, edges = sentence.text.lower(), sorted(edge for span in facts for edge in span)
    for (start, end), word, written in zip(
        word_spans(text, sentence.words), sentence.words, sentence.written, strict=True
    ):
        for left, right in pairwise([start, *dict.fromkeys(edge for edge in edges if start < edge < end), end]):
            piece = word if (left, right) == (start, end) else text[left:right].strip()
            typed = (
                piece if written == word else written if left == start else ""
            )  # An own word's letters are not these.
            if piece:
                yield _Piece(piece, typed, next((span for span in facts if span[0] <= left < span[1]), None))
