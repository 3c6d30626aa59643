"""The word pairs that HowNet links in an explanation."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

from thnet.inference.explanation import Explanation


@dataclass(frozen=True)
class Link:
    """Word `i` of the first sentence against word `j` of the second."""

    i: int
    j: int
    first: str
    second: str
    identical: bool
    strength: float  # M
    opposition: float
    shared: list[str]
    opposed: list[tuple[str, str]]
    before: float  # The attention of one word on the other, without γ·M.
    after: float


def link_at(explanation: Explanation, i: int, j: int, *, reverse: bool = False) -> Link:
    """reverse: give the attention of the second word on the first."""
    opposition = 0.0 if explanation.opposition is None else float(explanation.opposition[i][j])
    if reverse:
        before, after = explanation.reverse_attention_before[j][i], explanation.reverse_attention_after[j][i]
    else:
        before, after = explanation.attention_before[i][j], explanation.attention_after[i][j]
    return Link(
        i=i,
        j=j,
        first=explanation.words1[i],
        second=explanation.words2[j],
        identical=explanation.entries1[i].word == explanation.entries2[j].word,
        strength=float(explanation.knowledge[i][j]),
        opposition=opposition,
        shared=explanation.shared_sememes[i][j],
        opposed=explanation.opposed_sememes[i][j] if opposition else [],
        before=float(before),
        after=float(after),
    )


def all_links(explanation: Explanation) -> list[Link]:
    """Every cell of the grid, row by row."""
    return [link_at(explanation, i, j) for i, j in product(*map(range, explanation.knowledge.shape))]


def telling_links(explanation: Explanation) -> list[Link]:
    """The links, different words before identical ones, then by how strong they are and how much attention they get."""
    links = [link for link in all_links(explanation) if link.strength or link.opposition]
    return sorted(links, key=lambda link: (link.identical, -max(link.strength, link.opposition) * link.after))
