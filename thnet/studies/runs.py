"""One run of a study: its plan, and its result as a small file. Plain data, readable without torch."""

from __future__ import annotations

import base64
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from thnet.records import Record
from thnet.training.settings import Design, Settings

ModelKind = Literal["thnet", "dssm", "mwan", "drcn", "cross-encoder", "majority", "tfidf", "unchanged"]
UNSEEDED = ("majority", "tfidf", "unchanged")  # One run of these says all.


@dataclass(frozen=True)
class RunPlan:
    model: ModelKind
    design: Design  # For a baseline, it settles how the text is read.
    settings: Settings
    share: float = 1.0  # Of the training pairs
    own_words: bool = True


class RunResult(Record):
    accuracy: float  # On test, as is f1: that of "same", or the mean over three classes
    f1: float
    dev_accuracy: float
    train_pairs: int
    test_pairs: int
    parameters: int
    seconds: float
    device: str
    bits: str  # Whether each test pair was judged right, packed and in Base64
    points: list[dict[str, float]] = Field(default_factory=list)  # The curves

    @property
    def gamma(self) -> float | None:
        """At the last step."""
        return self.points[-1].get("gamma") if self.points else None

    @property
    def correct(self) -> NDArray[np.bool_]:
        packed = np.frombuffer(base64.b64decode(self.bits), np.uint8)
        return np.unpackbits(packed, count=self.test_pairs).astype(bool)


def pack_bits(correct: NDArray[np.bool_]) -> str:
    return base64.b64encode(np.packbits(correct).tobytes()).decode()
