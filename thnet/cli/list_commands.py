"""What `thnet match` and `thnet dedupe` share."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from thnet.cli.options import add_model_options
from thnet.cli.score import share
from thnet.cli.table_options import add_list_options
from thnet.messages import Message

if TYPE_CHECKING:
    from thnet.analysis.shortlist import Progress


def add_common_options(parser: argparse.ArgumentParser, *, threshold: float | None = None) -> None:
    """threshold: the default, if it is not the task's."""
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="the table to write")
    default = "the model's" if threshold is None else threshold
    parser.add_argument(
        "--threshold", type=share, default=threshold, help=f"the least probability that counts; default: {default}"
    )
    add_model_options(parser)
    add_list_options(parser)


@contextmanager
def stage_progress() -> Iterator[Progress]:
    """A bar that starts again with each stage, drawn only in a terminal."""
    from tqdm import tqdm

    with tqdm(leave=False, disable=None) as bar:

        def report(done: float, total: float | None, stage: Message | None) -> None:
            if not done:
                bar.set_description_str(str(stage), refresh=False)
                bar.total = total
                bar.reset()
            bar.update(done - bar.n)

        yield report
