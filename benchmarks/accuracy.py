"""A checkpoint's accuracy, calibration and consistency, through the Matcher as users get it. Prints Markdown.

python -m benchmarks.accuracy DATA --model base --card
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from recipes.base.sets import SUITES
from recipes.public import TASK_OF, public_file, read_stsb, reported_split
from thnet import Matcher
from thnet.inference.checkpoint import CARD
from thnet.tables.pairs import Pair, read_pairs
from thnet.tables.reader import open_table

HEADING = "## Measured"
_SAMPLE = 300
_INTENT_PAIRS = 1500  # Of each class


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


def public_sets(matcher: Matcher, data: Path, *, split: str | None) -> Iterator[str]:
    yield "\n| Set | Task | Pairs | Accuracy | HowNet switched off | Calibration error on dev |"
    yield "|---|---|---|---|---|---|"
    for name, task in TASK_OF.items():
        if task not in matcher.tasks:
            continue
        judge, shown = matcher.with_task(task), split or reported_split(name)
        pairs, dev = (read_pairs(public_file(data, name, part)).pairs for part in (shown, "dev"))
        runs = (probabilities(judge, pairs), without_knowledge(judge, pairs))
        cells = " | ".join(f"{100 * hits(found, pairs).mean():.2f}" for found in runs)
        error = calibration_error(probabilities(judge, dev), dev)
        yield f"| {name} {shown} | `{task}` | {len(pairs):,} | {cells} | {error:.3f} |"


def similarity(matcher: Matcher, data: Path, split: str) -> Iterator[str]:
    examples = read_stsb(data, split)
    pairs, grades = [Pair(*example[:3]) for example in examples], [example.soft[1] for example in examples]
    found = spearmanr(probabilities(matcher, pairs)[:, 1], grades).statistic
    yield f"\nOn STS-B {split}, {len(pairs):,} pairs, `{matcher.task.name}` has a Spearman of {100 * found:.1f}."


def intent_pairs(file: Path) -> list[Pair]:
    """As many pairs of one intent as of two. Intents are drawn evenly, since one may have half of the questions."""
    table = pd.read_csv(file, sep="\t", dtype=str)
    by_intent = (list(dict.fromkeys(texts)) for _, texts in table.groupby(table.columns[1])[table.columns[0]])
    intents, rng = [texts for texts in by_intent if len(texts) > 1], random.Random(0)
    pairs = []
    for _ in range(_INTENT_PAIRS):
        one, other = rng.sample(intents, 2)
        first, second = rng.sample(one, 2)
        pairs += [Pair(first, second, 1), Pair(rng.choice(one), rng.choice(other), 0)]
    return pairs


def intents(matcher: Matcher, folder: Path) -> Iterator[str]:
    yield "\n| Balanced pairs from | Task | Accuracy | AUC | Calibration error |\n|---|---|---|---|---|"
    for file in sorted(folder.glob("*.tsv")):
        pairs = intent_pairs(file)
        for task in matcher.checkpoint.config.tasks:
            if task.two_way and not task.graded:
                found = probabilities(matcher.with_task(task.name), pairs)
                auc = roc_auc_score([pair.label for pair in pairs], found[:, 1])
                cells = f"{100 * hits(found, pairs).mean():.1f} | {auc:.3f} | {calibration_error(found, pairs):.3f}"
                yield f"| {file.stem} | `{task.name}` | {cells} |"


def by_kind(matcher: Matcher, file: Path) -> Iterator[str]:
    pairs, kinds = read_pairs(file).pairs, np.array([row.text(0) for row in open_table(file).rows()])
    right, unaided = hits(probabilities(matcher, pairs), pairs), hits(without_knowledge(matcher, pairs), pairs)
    yield f"\n| Kind, in {file.parent.name} {file.stem} | Pairs | Accuracy | HowNet switched off |\n|---|---|---|---|"
    for kind in [*dict.fromkeys(kinds.tolist()), "all"]:
        rows = (kinds == kind) | (kind == "all")
        yield f"| {kind} | {rows.sum()} | {100 * right[rows].mean():.1f} | {100 * unaided[rows].mean():.1f} |"


def consistency(model: str, data: Path) -> Iterator[str]:
    pairs = [pair for name in ("bq", "pawsx") for pair in read_pairs(public_file(data, name, "dev")).pairs[:_SAMPLE]]
    together = probabilities(Matcher.load(model), pairs)
    matcher = Matcher.load(model)  # With nothing cached.
    alone = np.concatenate([probabilities(matcher, [pair]) for pair in pairs])
    swapped = probabilities(matcher, [Pair(second, first, label) for first, second, label in pairs])
    yield (
        f"\nOver {len(pairs)} pairs, a probability changes by at most {np.abs(alone - together).max():.6f} when the "
        f"pair is scored alone, and {np.abs(swapped - together).max():.6f} when its sentences are swapped."
    )


def report(model: str, data: Path, *, dev: bool) -> Iterator[str]:
    matcher, split = Matcher.load(model), "dev" if dev else "test"
    yield f"{HEADING}\n\nThrough the Matcher on a CPU, by `python -m benchmarks.accuracy DATA`."
    yield from public_sets(matcher, data, split="dev" if dev else None)
    if "similarity" in matcher.tasks:
        yield from similarity(matcher.with_task("similarity"), data, split)
    if "general" in matcher.tasks:
        for suite in SUITES:
            yield from by_kind(matcher.with_task("general"), suite / f"{split}.tsv")
    if (data / "intents").is_dir() and not dev:
        yield from intents(matcher, data / "intents")
    yield from consistency(model, data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the public sets")
    parser.add_argument("--model", default="base")
    parser.add_argument("--dev", action="store_true", help="use dev files only, to choose between models")
    parser.add_argument("--card", action="store_true", help="also end the model's card with the figures")
    args = parser.parse_args()
    lines = []
    for line in report(args.model, args.data, dev=args.dev):
        print(line, flush=True)
        lines.append(line)
    if args.card:
        checkpoint = Matcher.load(args.model).checkpoint
        before = checkpoint.card().partition(HEADING)[0].rstrip()
        (checkpoint.folder / CARD).write_text("\n".join([before, "", *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
