"""A training run's progress in the terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tqdm import tqdm

from thnet.training.loop import Point, Watch

_SHOWN = ("loss", "gamma", "dev_accuracy")


@contextmanager
def progress_bar(*, shown: bool = True) -> Iterator[Watch]:
    """A `Watch` that draws a bar, from wherever a resumed run stands."""
    bars: list[tqdm] = []
    with ExitStack() as stack:

        def watch(step: int, steps: int, points: list[Point]) -> None:
            if not bars:
                pause = 0.5 if sys.stderr.isatty() else 15
                bar = tqdm(total=steps, initial=step - 1, unit="step", mininterval=pause, disable=not shown)
                bars.append(stack.enter_context(bar))
            if points and points[-1]["step"] == step:
                bars[0].set_postfix({key: p[key] for p in points for key in _SHOWN if key in p}, refresh=False)
            bars[0].update()

        yield watch
