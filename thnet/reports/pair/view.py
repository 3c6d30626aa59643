"""A judged pair, and how its evidence is set. The page and the report draw the same things from these."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import cast

from thnet.analysis.links import Link, link_at
from thnet.inference.encoded import Encoded
from thnet.inference.explanation import Explanation
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.reports.pair.heatmaps import PANELS, AlignmentView, Panel
from thnet.reports.wording import model_line

DIRECTIONS = {False: "A → B", True: "B → A"}


@dataclass(frozen=True)
class JudgedPair:
    """It holds no translated text, so a pinned pair follows a change of language."""

    matcher: Matcher = field(repr=False)
    first: str
    second: str
    found: Explanation

    @classmethod
    def of(cls, matcher: Matcher, first: str, second: str) -> JudgedPair:
        return cls(matcher, first, second, matcher.explain(first, second))

    @property
    def picks_senses(self) -> bool:
        """Whether each word's first sense is its likely one. The paper's M (Eq. 7) takes all senses alike."""
        return self.matcher.checkpoint.config.knowledge != "binary"

    @property
    def facts_conflict(self) -> bool:
        """Whether the facts, and not the network, gave the verdict."""
        return bool(self.matcher.conflicts(*self._encoded())[0])

    def model_line(self) -> str:
        lexicon = self.matcher.lexicon
        is_models_own = lexicon.checksum == self.matcher.checkpoint.lexicon_checksum
        return model_line(self.matcher.name, self.matcher.task.name, None if is_models_own else lexicon.name)

    def at_gamma(self, gamma: float) -> Explanation:
        return self.found if gamma == self.found.gamma else self.matcher.explain(self.first, self.second, gamma=gamma)

    def probability_at(self, gamma: float) -> float:
        """Cheaper than a whole explanation."""
        return float(self.matcher.compare(*self._encoded(), gamma=gamma)[0, self.matcher.task.positive])

    def _encoded(self) -> tuple[list[Encoded], list[Encoded]]:
        first, second = cast(list[Encoded], self.matcher.encode([self.first, self.second]))
        return [first], [second]


@dataclass(frozen=True)
class PairView:
    pair: JudgedPair
    tried: Explanation  # The pair at the chosen γ
    cell: tuple[int, int]  # The chosen word of each sentence
    attention: bool = True  # Else raw scores
    reverse: bool = False  # From B to A
    panels: tuple[Panel, ...] = PANELS

    @property
    def link(self) -> Link:
        return link_at(self.tried, *self.cell, reverse=self.reverse)

    @property
    def alignment(self) -> AlignmentView:
        return AlignmentView.of(self.tried, attention=self.attention, reverse=self.reverse)

    def gamma_line(self) -> str:
        tried, trained = self.tried.gamma, self.pair.found.gamma
        if tried == trained:
            return t("γ = {gamma:.2f}, as trained", gamma=tried)
        return t("γ = {gamma:.2f}, moved from the trained {trained:.2f}", gamma=tried, trained=trained)

    def settings_line(self) -> str:
        """What the heatmaps are of."""
        return " · ".join([measure_titles()[self.attention], DIRECTIONS[self.reverse], self.gamma_line()])


def measure_titles() -> dict[bool, str]:
    return {True: t("Attention"), False: t("Raw scores")}
