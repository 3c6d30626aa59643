"""The settings of the one network, and the tasks that it answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, Literal

from thnet.messages import Message
from thnet.tables.labels import TWO_WAY

Knowledge = Literal["binary", "graded", "none"]

_MEANINGS = {
    "general": Message("Same means that one sentence could replace the other: same facts, numbers and roles."),
    "banking": Message("Same means that two questions to a bank have the same intent, even if details differ."),
    "payments": Message("Same means that two questions about a payment product ask the same thing."),
    "intent": Message("Same means that one answer or action would serve both, in any field."),
    "similarity": Message("How close are the two in meaning, from 0 (unrelated) to 1 (the same)?"),
    "entailment": Message("Does the first sentence imply the second, leave it open, or contradict it?"),
}
_OWN_MEANING = Message("Same means what the labels of this model's training pairs meant.")


@dataclass(frozen=True)
class Task:
    """One meaning of "same", with a classifier of its own. Probabilities are softmax(scale * logits + bias)."""

    name: str
    labels: tuple[str, ...] = TWO_WAY
    threshold: float = 0.5
    scale: float = 1.0
    bias: tuple[float, ...] = ()
    exact_facts: bool = False  # Whether a conflict of amounts, dates or codes means "different"
    graded: bool = False  # Whether the probability of "same" is a degree of similarity

    @property
    def two_way(self) -> bool:
        return self.labels == TWO_WAY

    @property
    def positive(self) -> int:
        """The index of "same" or "entailment"."""
        return self.labels.index("same" if self.two_way else "entailment")

    @property
    def meaning(self) -> Message:
        return _MEANINGS.get(self.name, _OWN_MEANING) if self.two_way else _MEANINGS["entailment"]


@dataclass(frozen=True)
class NetworkConfig:
    """The defaults are the paper's (Table 3), but for the number of layers and the length."""

    tasks: tuple[Task, ...]  # The first is the default.
    vocabulary_size: int
    pretrained: dict[str, Any] | None = None  # A Hugging Face config; None for the paper's own Transformer.
    knowledge: Knowledge = "binary"
    head: Literal["paper", "rich"] = "paper"
    width: int = 300  # Of a word vector
    layers: int = 4
    attention_heads: int = 4
    feed_forward: int = 512
    lstm: int = 128
    dropout: float = 0.1
    reads_cosine: bool = False  # Whether the rich head also gets the cosine of the two sentence vectors
    max_length: int = 256  # Characters of a sentence's normal form

    @property
    def columns(self) -> dict[str, slice]:
        """Where each task's logits are, among those of all the tasks."""
        ends = accumulate(len(task.labels) for task in self.tasks)
        return {task.name: slice(end - len(task.labels), end) for task, end in zip(self.tasks, ends, strict=True)}

    @property
    def symmetric(self) -> bool:
        """Whether a two-way verdict ignores the order of the sentences."""
        return self.head == "rich"

    @property
    def compares_words(self) -> bool:
        """Whether the head compares each word with its partner, and reads more of their relations than M."""
        return self.head == "rich"

    @property
    def relations(self) -> int:
        """How many kinds of relation between two words the head reads; see `thnet.model.inputs`."""
        return 5 if self.compares_words else 1

    @property
    def classes(self) -> int:
        return sum(len(task.labels) for task in self.tasks)

    def task_for(self, labels: Sequence[str], *, preferred: str | None) -> Task | None:
        """The preferred task if it answers with these labels, or else the first that does."""
        fitting = (task for task in self.tasks if task.labels == tuple(labels))
        return min(fitting, key=lambda task: task.name != preferred, default=None)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> NetworkConfig:
        tasks = [Task(**task | {key: tuple(task[key]) for key in ("labels", "bias")}) for task in stored["tasks"]]
        return replace(cls(**stored), tasks=tuple(tasks))
