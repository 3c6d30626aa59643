"""A verdict with its evidence."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from thnet.inference.alignment import Alignment
from thnet.inference.differences import Difference, find_differences
from thnet.inference.encoded import Encoded
from thnet.inference.meanings import Meanings
from thnet.inference.probabilities import decide, softmax
from thnet.inference.reasons import as_judged, reason
from thnet.knowledge.lexicon import Entry
from thnet.knowledge.senses import SenseRelation
from thnet.messages import Wording
from thnet.model.config import Task
from thnet.model.inputs import Inputs, M
from thnet.text.spelling import Spelling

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
    reason: Wording
    differences: list[Difference]  # The weightiest first
    aligned: list[tuple[int, int]]  # Words that attend most to each other
    words1: list[str]  # As the user wrote them
    words2: list[str]
    entries1: list[Entry]  # With the likely sense first
    entries2: list[Entry]
    shared_sememes: list[list[list[str]]]  # Of the likely senses or, under binary M, of all; rarest first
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
        values["differences"] = [difference._asdict() for difference in self.differences]
        return values


class NetworkOutputs(NamedTuple):
    """One pair's runs through the network. Grids are padded."""

    gamma: float
    relations: Grid
    scores_before: Grid
    scores_after: Grid
    alignment: Alignment
    probabilities: Grid  # (classes,)
    without_knowledge: Grid
    without_word1: Grid  # (words, classes)
    without_word2: Grid


def build_explanation(
    texts: tuple[str, str],
    encoded: tuple[Encoded, Encoded],
    outputs: NetworkOutputs,
    inputs: Inputs,
    meanings: Meanings,
    task: Task,
) -> Explanation:
    """Put the network's outputs into words."""
    sentences = first, second = encoded[0].sentence, encoded[1].sentence
    n, m = len(first.words), len(second.words)
    knowledge, before, after = (
        grid[:n, :m] for grid in (outputs.relations[M], outputs.scores_before, outputs.scores_after)
    )
    prediction = task.labels[int(decide(outputs.probabilities, task))]
    probability = float(outputs.probabilities[task.positive])
    differences = find_differences(texts, sentences, outputs.alignment, inputs.senses)
    joined = [(i, j) for i, j in outputs.alignment.mutual() if first.words[i] != second.words[j]]
    joined += [(each.words1[0], each.words2[0]) for each in differences if each.kind == "opposites"]
    entries = meanings.entries(*encoded, joined, inputs)
    links = [[_link(a, b, inputs) for b in entries[1]] for a in entries[0]]
    opposition = np.array([[link.opposition for link in row] for row in links])

    def influence(without_word: Grid) -> list[float | None]:
        return (probability - without_word[:, task.positive]).tolist() or [None]

    return Explanation(
        prediction=prediction,
        probability=probability,
        probabilities=dict(zip(task.labels, outputs.probabilities.tolist(), strict=True)),
        probability_without_knowledge=float(outputs.without_knowledge[task.positive]),
        threshold=task.threshold,
        task=task.name,
        gamma=outputs.gamma,
        identical=first.text == second.text,
        reason=Wording.of(reason(differences, prediction)),
        differences=as_judged(differences, prediction),
        aligned=outputs.alignment.mutual(),
        words1=Spelling(texts[0], first.written).words(),
        words2=Spelling(texts[1], second.written).words(),
        entries1=entries[0],
        entries2=entries[1],
        shared_sememes=[[list(link.shared) for link in row] for row in links],
        opposed_sememes=[[list(link.opposed) for link in row] for row in links],
        knowledge=knowledge,
        opposition=opposition if inputs.config.compares_words and inputs.config.knowledge == "graded" else None,
        scores_before=before,
        scores_after=after,
        attention_before=softmax(before),
        attention_after=softmax(after),
        reverse_attention_before=softmax(before.T),
        reverse_attention_after=softmax(after.T),
        influence1=influence(outputs.without_word1),
        influence2=influence(outputs.without_word2),
    )


def _link(first: Entry, second: Entry, inputs: Inputs) -> SenseRelation:
    if inputs.config.knowledge == "binary":  # Eq. 7 knows no senses.
        counts = inputs.lexicon.counts
        return SenseRelation(shared=tuple(sorted(first.sememes & second.sememes, key=lambda s: (counts.get(s, 0), s))))
    likely = inputs.senses.closest(first.senses[:1], second.senses[:1])
    # The likely sense is a guess, and a wrong one must not turn synonyms into opposites.
    if likely.opposed and not inputs.senses.of_words(first.word, second.word).opposed:
        return likely._replace(opposition=0.0, opposed=())
    return likely
