"""What a study is asked to do, and the training that each budget buys."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from thnet.knowledge.lexicon import Words
from thnet.knowledge.sources import NAMED_LEXICONS
from thnet.messages import Message, THNetError
from thnet.records import Record
from thnet.studies.runs import ModelKind
from thnet.training.settings import Design, Settings

Start = Literal["frozen", "scratch"]
Reading = dict[str, dict[str, Any]]  # The options of `read_pairs` for each split's file
MAX_SEEDS = 10
_STEPS_IN_EPOCH = 40  # With fewer, a run gets more epochs.


@dataclass(frozen=True)
class Budget:
    title: Message
    train_pairs: int | None  # At most, as are the next two
    dev_pairs: int
    test_pairs: int
    seeds: int
    epochs: int
    layers: int  # Of the paper's model


BUDGETS = {
    "quick": Budget(Message("Quick"), 3000, 500, 2000, seeds=3, epochs=4, layers=2),
    "full": Budget(Message("Full"), None, 5000, 20_000, seeds=5, epochs=8, layers=4),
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
    def has_word_table(self) -> bool:
        return bool(self.lexicon) and self.lexicon not in NAMED_LEXICONS

    @property
    def from_scratch(self) -> Design:
        return Design(layers=BUDGETS[self.budget].layers, knowledge="binary", lexicon=self.lexicon)

    def settings(self, model: ModelKind, pairs: int) -> Settings:
        """Few pairs get more epochs, up to three times the budget's, so that a run has some hundred steps."""
        usual = BUDGETS[self.budget].epochs
        batch_size = 32 if pairs < 10_000 else 64
        for_enough_steps = round(usual * _STEPS_IN_EPOCH * batch_size / max(pairs, 1))
        epochs = min(max(usual, for_enough_steps), 3 * usual)
        if model == "cross-encoder":
            epochs //= 2
        return Settings(epochs=epochs, batch_size=batch_size, learning_rate=1e-3, schedule=self.schedule)

    @property
    def method(self) -> Message:
        if not self.lexicon:
            return self._what_is_trained
        return Message("{method} Lexicon: {name}.", method=self._what_is_trained, name=Path(self.lexicon).name)

    @property
    def _what_is_trained(self) -> Message:
        if self.start == "scratch":
            return Message("The paper's model is trained from scratch, so it knows only these pairs and the lexicon.")
        return Message(
            "A fresh head is trained on the frozen encoder of {model}. That encoder has already seen HowNet and its "
            "own training pairs (for base, the public sets), so HowNet's gain may be smaller than from scratch.",
            model=Path(self.model).name,
        )


class StudySettings(Record):
    """A study's job, and the file that `thnet ablate --settings` reads."""

    request: StudyRequest
    reading: Reading = Field(default_factory=dict)

    @classmethod
    def public(cls, request: StudyRequest, reading: Reading) -> StudySettings:
        """Without the user's folders."""
        lexicon = request.lexicon and Path(request.lexicon).name
        return cls(request=replace(request, model=Path(request.model).name, lexicon=lexicon), reading=reading)

    @classmethod
    def read(cls, file: Path) -> StudySettings:
        settings = cls.load_or_none(file)
        if settings is None:
            raise THNetError("{file} does not hold a study's settings from this version of THNet.", file=file.name)
        return settings
