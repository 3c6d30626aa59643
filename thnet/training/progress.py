"""A training run's progress in the terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from thnet.training.loop import Point, Watch

_SHOWN = ("loss", "gamma", "dev_accuracy")


@contextmanager
def progress_bar(*, shown: bool = True) -> Iterator[Watch]:
    """A `Watch` that draws a bar, from wherever a resumed run stands."""
    bar: tqdm | None = None

    def watch(step: int, steps: int, points: list[Point]) -> None:
        nonlocal bar
        if bar is None:
            pause = 0.5 if sys.stderr.isatty() else 15
            bar = tqdm(total=steps, initial=step - 1, unit="step", mininterval=pause, disable=not shown)
        if points and points[-1]["step"] == step:
            latest = {name: point[name] for point in points for name in _SHOWN if name in point}
            bar.set_postfix(latest, refresh=False)
        bar.update()

    try:
        yield watch
    finally:
        if bar is not None:
            bar.close()
