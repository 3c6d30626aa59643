"""The model, task, words and lexicon in use: all that decides a verdict, for a page or a job."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from thnet.inference.catalogue import DEFAULT_MODEL, find_model
from thnet.knowledge.lexicon import Words
from thnet.messages import THNetError
from thnet.reports.wording import model_line

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher


@dataclass(frozen=True)
class ModelSetup:
    """`model` and `lexicon` may be paths on the server. Show and export `model_name` and `lexicon_name`."""

    model: str = DEFAULT_MODEL  # A name, or a checkpoint folder
    task: str | None = None  # None is the model's first.
    words: Words = field(default_factory=dict)
    lexicon: str | None = None  # None is the model's own; else "openhownet", or a table's path.

    @property
    def model_name(self) -> str:
        return Path(self.model).name

    @property
    def lexicon_name(self) -> str | None:
        return Path(self.lexicon).name if self.lexicon else None

    def line(self) -> str:
        """What a result is of, in the visitor's language."""
        return model_line(self.model_name, self.task, self.lexicon_name)

    def model_folder(self) -> Path:
        try:
            return find_model(self.model)
        except THNetError:
            raise THNetError(
                "The model “{name}” has been deleted. Start again with another model.", name=self.model_name
            ) from None

    def load(self) -> Matcher:
        from thnet.inference.matcher import Matcher

        return Matcher.load(self.model_folder(), task=self.task, words=self.words, lexicon=self.lexicon)
