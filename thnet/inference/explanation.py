"""A verdict with its evidence."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thnet.inference.probabilities import decide, softmax
from thnet.knowledge.lexicon import Entry, Lexicon
from thnet.model.config import Task
from thnet.model.inputs import OPPOSITION, Inputs, M, Sentence
from thnet.text.normaliser import own_spelling

Grid = NDArray[np.floating]


@dataclass(frozen=True)
class Explanation:
    """Grids are indexed [i][j], for word i of the first sentence and word j of the second."""

    prediction: str
    probability: float  # Of "same", or of "entailment"
    probabilities: dict[str, float]
    probability_without_knowledge: float  # The same network, told nothing by the lexicon.
    threshold: float
    task: str
    gamma: float
    identical: bool  # The two have one normal form.
    words1: list[str]  # As the user wrote them
    words2: list[str]
    entries1: list[Entry]
    entries2: list[Entry]
    shared_sememes: list[list[list[str]]]  # Rarest first
    opposed_sememes: list[list[list[tuple[str, str]]]]
    knowledge: Grid  # M
    opposition: Grid | None  # None if the model does not use it.
    scores_before: Grid  # e, without and with γ·M
    scores_after: Grid
    attention_before: Grid  # Rows sum to 1.
    attention_after: Grid
    reverse_attention_before: Grid  # [j][i]
    reverse_attention_after: Grid
    influence1: list[float | None]  # The probability less that without the word; None for a sentence's only word.
    influence2: list[float | None]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values |= {name: value.tolist() for name, value in values.items() if isinstance(value, np.ndarray)}
        for name in ("entries1", "entries2"):
            values[name] = [vars(e) | {"senses": [sense._asdict() for sense in e.senses]} for e in values[name]]
        return values


def build_explanation(
    texts: tuple[str, str],
    sentences: tuple[Sentence, Sentence],
    *,
    inputs: Inputs,
    task: Task,
    gamma: float,
    relations: Grid,
    scores: tuple[Grid, Grid],
    probabilities: Grid,
    without_knowledge: Grid,
    without_word: tuple[Grid, Grid],
) -> Explanation:
    """Put the network's padded outputs into words. The last three are class probabilities."""
    lexicon, config = inputs.lexicon, inputs.config
    entries1, entries2 = ([lexicon.look_up(word) for word in sentence.words] for sentence in sentences)
    relations, before, after = (grid[..., : len(entries1), : len(entries2)] for grid in (relations, *scores))
    opposition = relations[OPPOSITION] if (config.head, config.knowledge) == ("rich", "graded") else None
    probability = float(probabilities[task.positive])
    influence1, influence2 = ((probability - rows[:, task.positive]).tolist() or [None] for rows in without_word)
    sememes1, sememes2 = ([entry.sememes for entry in entries] for entries in (entries1, entries2))
    return Explanation(
        prediction=task.labels[int(decide(probabilities, task))],
        probability=probability,
        probabilities=dict(zip(task.labels, probabilities.tolist(), strict=True)),
        probability_without_knowledge=float(without_knowledge[task.positive]),
        threshold=task.threshold,
        task=task.name,
        gamma=gamma,
        identical=sentences[0].text == sentences[1].text,
        words1=own_spelling(texts[0], sentences[0].words),
        words2=own_spelling(texts[1], sentences[1].words),
        entries1=entries1,
        entries2=entries2,
        shared_sememes=[
            [sorted(a & b, key=lambda s: (lexicon.counts.get(s, 0), s)) for b in sememes2] for a in sememes1
        ],
        opposed_sememes=[
            [_opposed(lexicon, a, b) if opposed else [] for b, opposed in zip(sememes2, row, strict=True)]
            for a, row in zip(sememes1, np.zeros_like(before) if opposition is None else opposition, strict=True)
        ],
        knowledge=relations[M],
        opposition=opposition,
        scores_before=before,
        scores_after=after,
        attention_before=softmax(before),
        attention_after=softmax(after),
        reverse_attention_before=softmax(before.T),
        reverse_attention_after=softmax(after.T),
        influence1=influence1,
        influence2=influence2,
    )


def _opposed(lexicon: Lexicon, first: frozenset[str], second: frozenset[str]) -> list[tuple[str, str]]:
    return [(a, b) for a in sorted(first) for b in lexicon.opposites_of.get(a, ()) if b in second]
