"""The sizes and rates of the finishing run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from recipes.base.foundation.encoder import ENCODER
from thnet.training.settings import Settings

# Neither the rates nor the averaging depend on the number of steps, so a stopped run can be resumed with another.
_SETTINGS = Settings(epochs=1, learning_rate=4e-4, pretrained_learning_rate=1e-4, schedule="constant", averaging=1)


@dataclass(frozen=True)
class Plan:
    steps: int = 3000
    free_steps: int = 950  # Before any word vectors are pulled back to the start's
    share: float = 0.7  # How far the weights go from the start to the trained ones
    frozen_layers: int = 2
    settings: Settings = _SETTINGS
    encoder: str = ENCODER  # Whose sentence vectors are imitated
    imitation: float = 0.5
    replay_weight: float = 3.0
    contrasts: int = 15_000
    # Training pairs of each public set that are replayed, and how many of them also have their vectors imitated.
    replayed: Mapping[str, int] = field(
        default_factory=lambda: {"lcqmc": 30_000, "bq": 20_000, "afqmc": 12_000, "ocnli": 20_000, "pawsx": 8_000}
    )
    imitated: Mapping[str, int] = field(default_factory=lambda: {"lcqmc": 12_000, "ocnli": 8_000})
