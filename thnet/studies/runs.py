"""One run of a study: its recipe, and its outcome as a small file. Plain data, readable without torch."""

from __future__ import annotations

import base64
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from thnet.paths import atomic
from thnet.training.settings import Design, Settings

FORMAT_VERSION = 1

Model = Literal["thnet", "dssm", "mwan", "drcn", "cross-encoder", "majority", "tfidf", "unchanged"]
UNSEEDED = ("majority", "tfidf", "unchanged")  # One run of these says all.


@dataclass(frozen=True)
class RunPlan:
    model: Model
    design: Design  # For a baseline, it settles how the text is read.
    settings: Settings
    share: float = 1.0  # Of the training pairs
    own_words: bool = True


@dataclass(frozen=True)
class RunResult:
    accuracy: float  # On test, as is f1: that of "same", or the mean over three classes
    f1: float
    dev_accuracy: float
    train_pairs: int
    test_pairs: int
    parameters: int
    seconds: float
    device: str
    bits: str  # Whether each test pair was judged right, packed and in Base64
    points: list[dict[str, float]] = field(default_factory=list)  # The curves

    @property
    def gamma(self) -> float | None:
        """At the last step."""
        return self.points[-1].get("gamma") if self.points else None

    @property
    def correct(self) -> NDArray[np.bool_]:
        return np.unpackbits(np.frombuffer(base64.b64decode(self.bits), np.uint8), count=self.test_pairs).astype(bool)

    def save(self, file: Path) -> None:
        with atomic(file) as draft:
            draft.write_text(json.dumps({"format_version": FORMAT_VERSION} | asdict(self)), encoding="utf-8")

    @classmethod
    def load(cls, file: Path) -> RunResult | None:
        """None for a run that is still to do: its file is missing, cut short or of another format."""
        try:
            stored = json.loads(file.read_bytes())
            return cls(**stored) if stored.pop("format_version") == FORMAT_VERSION else None
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None


def pack_bits(correct: NDArray[np.bool_]) -> str:
    return base64.b64encode(np.packbits(correct).tobytes()).decode()
