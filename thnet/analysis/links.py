"""The word pairs that HowNet links in an explanation."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

from thnet.inference.explanation import Explanation
from thnet.knowledge.lexicon import Entry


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

    @property
    def is_far_fetched(self) -> bool:
        """Whether M links the two words only through senses that they do not have in these sentences."""
        return self.strength > 0 and not (self.identical or self.shared or self.opposition)


def read_as(entry: Entry) -> str:
    """The word that the model reads."""
    return entry.same_as or entry.word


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
        identical=read_as(explanation.entries1[i]) == read_as(explanation.entries2[j]),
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
    links = [link for link in all_links(explanation) if (link.strength or link.opposition) and not link.is_far_fetched]
    return sorted(links, key=lambda link: (link.identical, -max(link.strength, link.opposition) * link.after))
