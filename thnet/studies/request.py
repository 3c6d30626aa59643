"""What a study is asked to do, and the training that each budget buys."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from thnet.knowledge.lexicon import Words
from thnet.messages import Message, THNetError
from thnet.studies.runs import FORMAT_VERSION, Model
from thnet.training.settings import Design, Settings

Start = Literal["frozen", "scratch"]
MAX_SEEDS = 10


@dataclass(frozen=True)
class Budget:
    title: Message
    most: tuple[int | None, int, int]  # Of train, dev and test pairs
    seeds: int
    epochs: int
    layers: int  # Of the paper's model


BUDGETS = {
    "quick": Budget(Message("Quick"), (3000, 500, 2000), seeds=3, epochs=4, layers=2),
    "full": Budget(Message("Full"), (None, 5000, 20_000), seeds=5, epochs=8, layers=4),
}


@dataclass(frozen=True)
class StudyRequest:
    """`planning.settle` fills in what is None."""

    study: str = "hownet"
    budget: str = "quick"
    start: Start | None = None  # A fresh head on the frozen encoder of `model`, or the paper's model from scratch
    model: str = "base"
    task: str | None = None  # Of `model`, where it is measured unchanged
    seeds: int | None = None
    schedule: Literal["linear", "multistep"] = "linear"
    lexicon: str | None = None  # "openhownet" or a table's path, in place of the model's own
    words: Words = field(default_factory=dict)
    extras: list[str] = field(default_factory=list)  # The optional variants that can run here

    @property
    def design(self) -> Design:
        """The network that a study's variants depart from."""
        if self.start == "frozen":
            return Design(start_from=self.model, fresh_head=True, knowledge="graded", lexicon=self.lexicon)
        return self.from_scratch

    @property
    def from_scratch(self) -> Design:
        return Design(layers=BUDGETS[self.budget].layers, knowledge="binary", lexicon=self.lexicon)

    def settings(self, model: Model, pairs: int) -> Settings:
        """Few pairs get more epochs, up to three times the budget's, so that a run has some hundred steps."""
        epochs, batch_size = BUDGETS[self.budget].epochs, 32 if pairs < 10_000 else 64
        epochs = max(epochs, min(3 * epochs, round(40 * epochs * batch_size / max(pairs, 1))))
        epochs = epochs // 2 if model == "cross-encoder" else epochs
        return Settings(epochs=epochs, batch_size=batch_size, learning_rate=1e-3, schedule=self.schedule)

    @property
    def method(self) -> Message:
        if self.start == "scratch":
            return Message("The paper's model is trained from scratch, so it knows only these pairs and the lexicon.")
        return Message(
            "A fresh head is trained on the frozen encoder of {model}. That encoder has already seen HowNet and its "
            "own training pairs (for base, the public sets), so HowNet's gain may be smaller than from scratch.",
            model=Path(self.model).name,
        )


def settings_text(request: StudyRequest, reading: Mapping[str, Mapping[str, Any]]) -> str:
    """What `thnet ablate --settings` reads, without the user's folders. reading: how each split's file is read."""
    public = replace(request, model=Path(request.model).name, lexicon=request.lexicon and Path(request.lexicon).name)
    stored = {"format_version": FORMAT_VERSION, "request": asdict(public), "reading": reading}
    return json.dumps(stored, ensure_ascii=False, indent=2)


def read_settings(file: Path) -> tuple[StudyRequest, dict[str, dict[str, Any]]]:
    try:
        stored = json.loads(file.read_bytes())
        if stored["format_version"] == FORMAT_VERSION:
            return StudyRequest(**stored["request"]), {
                split: dict(options) for split, options in stored["reading"].items()
            }
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise THNetError("{file} does not hold a study's settings from this version of THNet.", file=file.name)
