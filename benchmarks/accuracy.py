"""A checkpoint's accuracy, calibration and consistency, through the Matcher as users get it. Prints Markdown.

python -m benchmarks.accuracy DATA --model base
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from recipes.public import TASK_OF, public_file, reported_split
from thnet import Matcher
from thnet.inference.runtime import TorchRuntime
from thnet.tables.pairs import Pair, read_pairs
from thnet.tables.reader import open_table

BEHAVIOUR, REWORDING = (Path(__file__).parent / name for name in ("behaviour", "rewording"))
_SAMPLE = 300


def probabilities(matcher: Matcher, pairs: Sequence[Pair]) -> np.ndarray:
    return np.array([list(score.probabilities.values()) for score in matcher.score(pair[:2] for pair in pairs)])


def hits(found: np.ndarray, pairs: Sequence[Pair]) -> np.ndarray:
    return found.argmax(1) == np.array([pair.label for pair in pairs])


def calibration_error(found: np.ndarray, pairs: Sequence[Pair]) -> float:
    """Of the predicted class, in ten bins of equal width."""
    confidence = found.max(1)
    gaps = np.bincount((confidence * 10).astype(int).clip(max=9), confidence - hits(found, pairs))
    return float(np.abs(gaps).sum() / len(pairs))


def without_knowledge(matcher: Matcher, pairs: Sequence[Pair]) -> np.ndarray:
    firsts, seconds = (matcher.encode([pair[side] for pair in pairs]) for side in (0, 1))  # type: ignore[misc]
    return matcher.compare(firsts, seconds, knowledge=False)  # type: ignore[arg-type]


def public_sets(matcher: Matcher, data: Path, *, split: str | None) -> None:
    full = Matcher(matcher.checkpoint, matcher.inputs, TorchRuntime(matcher.checkpoint, "cpu"))
    print("| Set | Task | Pairs | Accuracy | In fp32 torch | HowNet switched off | Calibration error on dev |")
    print("|---|---|---|---|---|---|---|")
    for name, task in TASK_OF.items():
        if task not in matcher.tasks:
            continue
        fast, shown = matcher.with_task(task), split or reported_split(name)
        pairs, dev = (read_pairs(public_file(data, name, part)).pairs for part in (shown, "dev"))
        runs = (probabilities(fast, pairs), probabilities(full.with_task(task), pairs), without_knowledge(fast, pairs))
        cells = " | ".join(f"{100 * hits(found, pairs).mean():.2f}" for found in runs)
        error = calibration_error(probabilities(fast, dev), dev)
        print(f"| {name} {shown} | `{task}` | {len(pairs):,} | {cells} | {error:.3f} |", flush=True)


def by_kind(matcher: Matcher, file: Path) -> None:
    pairs, kinds = read_pairs(file).pairs, np.array([row.text(0) for row in open_table(file).rows()])
    right, unaided = hits(probabilities(matcher, pairs), pairs), hits(without_knowledge(matcher, pairs), pairs)
    print(f"\n| Kind, in {file.parent.name} {file.stem} | Pairs | Accuracy | HowNet switched off |\n|---|---|---|---|")
    for kind in [*dict.fromkeys(kinds.tolist()), "all"]:
        rows = (kinds == kind) | (kind == "all")
        print(f"| {kind} | {rows.sum()} | {100 * right[rows].mean():.1f} | {100 * unaided[rows].mean():.1f} |")


def consistency(model: str, data: Path) -> None:
    pairs = [pair for name in ("bq", "pawsx") for pair in read_pairs(public_file(data, name, "dev")).pairs[:_SAMPLE]]
    together = probabilities(Matcher.load(model), pairs)
    matcher = Matcher.load(model)  # With nothing cached.
    alone = np.concatenate([probabilities(matcher, [pair]) for pair in pairs])
    swapped = probabilities(matcher, [Pair(second, first, label) for first, second, label in pairs])
    print(
        f"\nOver {len(pairs)} pairs, a probability changes by at most {np.abs(alone - together).max():.6f} when the "
        f"pair is scored alone, and {np.abs(swapped - together).max():.6f} when its sentences are swapped."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the public sets")
    parser.add_argument("--model", default="base")
    parser.add_argument("--dev", action="store_true", help="use dev files only, to choose between models")
    args = parser.parse_args()
    matcher = Matcher.load(args.model)
    public_sets(matcher, args.data, split="dev" if args.dev else None)
    if "general" in matcher.tasks:
        for suite in (BEHAVIOUR, REWORDING):
            by_kind(matcher.with_task("general"), suite / ("dev.tsv" if args.dev else "test.tsv"))
    consistency(args.model, args.data)


if __name__ == "__main__":
    main()
