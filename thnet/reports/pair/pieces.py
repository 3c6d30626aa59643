"""Two sentences cut into pieces, each a word or the adjoining words of one difference, and which pieces are joined."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from thnet.analysis.links import read_as
from thnet.inference.differences import Difference, Phrase
from thnet.inference.explanation import Explanation
from thnet.knowledge.lexicon import Entry
from thnet.reports.pair.blocks import Join


class Piece(NamedTuple):
    positions: Phrase
    words: Sequence[str]
    entries: Sequence[Entry]
    kind: str  # Of its difference, or "" if it is part of none.


class JoinedPieces(NamedTuple):
    top: list[Piece]
    bottom: list[Piece]
    joins: list[Join]


def cut_into_pieces(found: Explanation) -> JoinedPieces:
    """The two sides of a difference are joined. So are all other words that the model aligns."""
    marked = [part for difference in found.differences for part in _to_mark(difference, found)]
    top = _cut(found.words1, found.entries1, [(each.kind, each.words1) for each in marked])
    bottom = _cut(found.words2, found.entries2, [(each.kind, each.words2) for each in marked])
    top_of, bottom_of = ({k: n for n, piece in enumerate(side) for k in piece.positions} for side in (top, bottom))

    sides = [(top_of[each.words1[0]], bottom_of[each.words2[0]]) for each in marked if each.words1 and each.words2]
    aligned = [(top_of[i], bottom_of[j]) for i, j in found.aligned]
    unmarked = [(i, j) for i, j in aligned if not top[i].kind and not bottom[j].kind]
    joins: dict[int, int] = {}
    for i, j in sides + unmarked:
        if i not in joins and j not in joins.values():
            joins[i] = j
    return JoinedPieces(top, bottom, list(joins.items()))


def _to_mark(difference: Difference, found: Explanation) -> Iterator[Difference]:
    """Two phrases that swapped roles are each marked in both sentences, so that their lines cross."""
    if difference.kind != "roles":
        yield difference
        return
    one, other = difference.words1, difference.words2
    yield difference._replace(words2=_find_again([found.entries1[i] for i in one], found.entries2, after=other[-1]))
    yield difference._replace(words1=_find_again([found.entries2[j] for j in other], found.entries1, after=one[-1]))


def _find_again(phrase: Sequence[Entry], sentence: Sequence[Entry], *, after: int) -> Phrase:
    """Where the words of `phrase` next come, in their order."""
    wanted, positions = [read_as(entry) for entry in phrase], []
    for k in range(after + 1, len(sentence)):
        if wanted and read_as(sentence[k]) == wanted[0]:
            positions.append(k)
            del wanted[0]
    return tuple(positions)


def _cut(words: Sequence[str], entries: Sequence[Entry], marked: Sequence[tuple[str, Phrase]]) -> list[Piece]:
    """marked: the kind and the words of each difference. Of two that claim a word, the first gets it."""
    owners: list[tuple[str, Phrase]] = [("", (k,)) for k in range(len(words))]
    for kind, phrase in reversed(marked):
        for k in phrase:
            owners[k] = (kind, phrase)
    pieces = []
    for (kind, _), run in groupby(range(len(words)), owners.__getitem__):
        positions = tuple(run)
        pieces.append(Piece(positions, [words[k] for k in positions], [entries[k] for k in positions], kind))
    return pieces
