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
    before: float  # The attention of the first word on the second, without γ·M.
    after: float


def link_at(explanation: Explanation, i: int, j: int) -> Link:
    opposition = 0.0 if explanation.opposition is None else float(explanation.opposition[i][j])
    return Link(
        i,
        j,
        explanation.words1[i],
        explanation.words2[j],
        explanation.entries1[i].word == explanation.entries2[j].word,
        float(explanation.knowledge[i][j]),
        opposition,
        explanation.shared_sememes[i][j],
        explanation.opposed_sememes[i][j] if opposition else [],
        float(explanation.attention_before[i][j]),
        float(explanation.attention_after[i][j]),
    )


def all_links(explanation: Explanation) -> list[Link]:
    """Every cell of the grid, row by row."""
    return [link_at(explanation, i, j) for i, j in product(*map(range, explanation.knowledge.shape))]


def telling_links(explanation: Explanation) -> list[Link]:
    """The links, different words before identical ones, then by how strong they are and how much attention they get."""
    links = [link for link in all_links(explanation) if link.strength or link.opposition]
    return sorted(links, key=lambda link: (link.identical, -max(link.strength, link.opposition) * link.after))
