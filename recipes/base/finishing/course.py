"""The lessons of the finishing run, and its losses."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from recipes.base.finishing.packing import compare_pairs, encode_packed
from recipes.base.finishing.plan import Plan
from recipes.base.finishing.written import Line
from thnet.model import losses
from thnet.model.inputs import Inputs, Sentence
from thnet.model.network import Network
from thnet.training.examples import Example, pair_key
from thnet.training.hardware import mixed_precision

EXERCISES_PER_STEP = 4
_ANCHORED_TURNS = 1.6
_COPYING_TEMPERATURE = 2  # The starting model is sure of most pairs that it learnt; softened, they still show a drift.


@dataclass(frozen=True)
class Exercise:
    """Pairs from one source. A pair may be given once for each task."""

    examples: list[Example]
    groups: list[Line] = field(default_factory=list)  # Sentences whose vectors belong together


@dataclass(frozen=True)
class Source:
    draw: Callable[[Random], Exercise]
    turns: float  # How often it is drawn, against the other sources
    weights: Mapping[str, float]  # Of each task's loss
    grouping: float = 0.0  # The weight of the loss on `groups`
    ranking: float = 0.0  # The weight of CoSENT on `similarity`
    copied: str = ""  # The task whose targets are the starting model's probabilities
    anchoring: float = 0.0  # The weight of the distance from the starting model's word vectors


Lesson = list[tuple[Source, Exercise]]


class FinishingCourse:
    """Each step takes a few exercises, and encodes each of their sentences once for all its pairs and tasks.

    `vectors` are what some sentences' vectors should be. `start` is the network before any step.
    """

    def __init__(
        self,
        inputs: Inputs,
        sources: Sequence[Source],
        held_out: Sequence[Example],
        vectors: Mapping[str, NDArray[np.float32]],
        start: Network,
        plan: Plan,
    ) -> None:
        self.inputs, self.sources, self.vectors, self.start, self.plan = inputs, sources, vectors, start, plan
        self.steps_per_epoch = plan.steps
        self._held_out = {pair_key(*example.pair) for example in held_out}
        self._read = lru_cache(maxsize=300_000)(inputs.read)

    def lessons(self, epoch: int, *, skip: int) -> Iterator[Lesson]:
        return map(self.lesson, range(skip, self.steps_per_epoch))

    def lesson(self, step: int) -> Lesson:
        """The sources take even turns, by steps of the golden ratio, so that none is missing for long."""
        rng = Random(step)
        offered = [self._at_step(source, step) for source in self.sources]
        ends = np.cumsum([source.turns for source in offered])
        turns = np.arange(step * EXERCISES_PER_STEP, (step + 1) * EXERCISES_PER_STEP)
        sources = [offered[k] for k in np.searchsorted(ends, turns * (5**0.5 - 1) / 2 % 1 * ends[-1])]
        return [(source, self._allowed(source.draw(rng))) for source in sources]

    def loss(self, model: Any, lesson: Lesson, device: torch.device) -> Tensor:
        pairs = _numbered([example.pair for _, exercise in lesson for example in exercise.examples])
        grouped = [text for _, exercise in lesson for group in exercise.groups for text in group]
        texts = _numbered([text for pair in pairs for text in pair] + grouped)
        sentences: list[Any] = [self._read(text) for text in texts]
        with mixed_precision(device):
            words, real = encode_packed(model, self.inputs, sentences)
            sides = torch.tensor([(texts[first], texts[second]) for first, second in pairs])
            logits = compare_pairs(model, self.inputs, sentences, words, real, sides)
        vectors = words.sum(1)

        total = self.plan.imitation * self._imitation_loss(vectors, texts)
        for source, exercise in lesson:
            for task, weight in source.weights.items():
                if examples := [example for example in exercise.examples if example.task == task]:
                    own = logits[[pairs[example.pair] for example in examples], self.inputs.config.columns[task]]
                    temperature = _COPYING_TEMPERATURE if task == source.copied else 1
                    total = total + weight * _task_loss(own, examples, temperature=temperature, ranking=source.ranking)
            if source.anchoring and exercise.examples:
                rows = [texts[text] for example in exercise.examples for text in example.pair]
                total = total + source.anchoring * self._drift([sentences[k] for k in rows], words[rows][real[rows]])
            if exercise.groups:
                members = [texts[text] for group in exercise.groups for text in group]
                groups = torch.tensor([number for number, group in enumerate(exercise.groups) for _ in group])
                total = total + source.grouping * losses.grouping(vectors[members], groups)
        return total / len(lesson)

    def pair_count(self) -> int:
        """About how many pairs the whole course compares, repeats included."""
        lessons = self._first_lessons()
        counts = [len({e.pair for _, exercise in lesson for e in exercise.examples}) for lesson in lessons]
        return round(sum(counts) / len(lessons) * self.steps_per_epoch)

    def digest(self) -> bytes:
        exercises = [item for lesson in self._first_lessons() for item in lesson]
        taught = [(source.weights, source.grouping, source.ranking, exercise) for source, exercise in exercises]
        anchors = [source.anchoring for source in self.sources]
        content = (self.plan.imitation, self.plan.free_steps, anchors, sorted(self._held_out), taught)
        return hashlib.sha256(repr(content).encode()).digest()

    def _at_step(self, source: Source, step: int) -> Source:
        """After the free steps, the sources with an anchor use it, and come up more often."""
        if step < self.plan.free_steps:
            return replace(source, anchoring=0)
        return replace(source, turns=_ANCHORED_TURNS * source.turns) if source.anchoring else source

    def _first_lessons(self) -> list[Lesson]:
        return [self.lesson(step) for step in range(min(self.steps_per_epoch, 50))]

    def _allowed(self, exercise: Exercise) -> Exercise:
        """Less the pairs that are held out, or that the model cannot read."""

        def allowed(example: Example) -> bool:
            readable = all(isinstance(self._read(text), Sentence) for text in example.pair)
            return readable and pair_key(*example.pair) not in self._held_out

        return replace(exercise, examples=list(filter(allowed, exercise.examples)))

    def _drift(self, sentences: Sequence[Sentence], words: Tensor) -> Tensor:
        """How far the sentences' word vectors are from those at the start. words: (all their words, width)."""
        with torch.no_grad(), mixed_precision(words.device):
            at_start, real = encode_packed(self.start, self.inputs, sentences)
        return functional.mse_loss(words, at_start[real])

    def _imitation_loss(self, vectors: Tensor, texts: Mapping[str, int]) -> Tensor:
        known = [text for text in texts if text in self.vectors]
        if not known:
            return vectors.new_zeros(())
        wanted = torch.from_numpy(np.stack([self.vectors[text] for text in known]))
        distances = 1 - functional.cosine_similarity(vectors[[texts[text] for text in known]], wanted)
        return distances.sum() / len(texts)


def _numbered(items: Sequence[Any]) -> dict[Any, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _task_loss(logits: Tensor, examples: Sequence[Example], *, temperature: float, ranking: float) -> Tensor:
    """logits: (examples, the task's classes)."""
    one_hot = np.eye(logits.shape[1]).tolist()
    targets = torch.tensor([example.soft or one_hot[example.label] for example in examples])
    softened = functional.normalize(targets ** (1 / temperature), p=1, dim=-1)
    loss = temperature**2 * losses.cross_entropy((logits / temperature).log_softmax(-1), softened)
    if ranking:
        loss = loss + ranking * losses.cosent(logits.softmax(-1)[:, 1], targets[:, 1])
    return loss
