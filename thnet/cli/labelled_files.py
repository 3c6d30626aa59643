"""What `thnet train` and `thnet ablate` share: their train, dev and test files, and the data check."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from thnet.cli.table_options import pair_options

if TYPE_CHECKING:
    from thnet.training.labelled import DataCheck, LabelledFile


def labelled_files(
    args: argparse.Namespace, stored: Mapping[str, Mapping[str, Any]] | None = None
) -> dict[str, LabelledFile]:
    """stored: how each split's file was read by an earlier run. Options that are given now override it."""
    from thnet.training.labelled import LabelledFile

    sources = {}
    for split, path in {"train": args.file, "dev": args.dev, "test": args.test}.items():
        if path:
            earlier = (stored or {}).get(split, {})
            options = {name: earlier.get(name) if now is None else now for name, now in pair_options(args).items()}
            sources[split] = LabelledFile(path, {name: value for name, value in options.items() if value is not None})
    return sources


def say_check(check: DataCheck, labels: tuple[str, ...]) -> None:
    lines = [
        f"{split} file: " + ", ".join(f"{count:,} {label}" for label, count in zip(labels, counts, strict=True))
        for split, counts in check.counts.items()
    ]
    lines.append(f"Median length {check.median_length}, longest {check.longest}; {check.repeats:,} repeated pairs.")
    if check.coverage is not None:
        lines.append(f"The lexicon has {check.coverage:.0%} of the words.")
    print(*lines, *check.notes, sep="\n", file=sys.stderr)
