"""What fine-tuning on 600 pairs gains on them, and costs on the behaviour suite, with and without replay.

python -m benchmarks.forgetting DATA/intents/telecom.tsv DATA/bq/dev.tsv --suite test
"""

from __future__ import annotations

import argparse
import csv
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from thnet.inference.matcher import Matcher
from thnet.tables.faq import read_faq
from thnet.tables.labels import TWO_WAY
from thnet.tables.pairs import read_pairs
from thnet.training.examples import Example, examples_of
from thnet.training.fine_tuning import TrainingRequest, fine_tune
from thnet.training.labelled import LabelledData, sample, usable
from thnet.training.settings import Design

PAIRS = 600


def labelled_pairs(file: Path) -> list[Example]:
    """From a table of intents: half share an intent, and half do not."""
    if file.parent.name != "intents":
        return sample(usable(examples_of(read_pairs(file), "")), PAIRS)
    rng = random.Random(0)
    intents = [entry.phrasings for entry in read_faq(file).entries if len(entry.phrasings) > 1]
    examples = []
    for _ in range(PAIRS // 2):
        one, other = rng.sample(intents, 2)
        first, second = rng.sample(one, 2)
        examples += [Example(first, second, 1, ""), Example(rng.choice(one), rng.choice(other), 0, "")]
    return examples


def accuracy_by_kind(matcher: Matcher, suite: str) -> dict[str, float]:
    with (Path(__file__).parent / "behaviour" / f"{suite}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    right = defaultdict(list)
    for row, score in zip(rows, matcher.score([(row["sentence1"], row["sentence2"]) for row in rows]), strict=True):
        for kind in ("all", row["kind"]):
            right[kind].append(score.prediction == TWO_WAY[int(row["label"])])
    return {kind: 100 * fmean(hits) for kind, hits in right.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="labelled pairs, or a table in a folder called intents")
    parser.add_argument("--suite", choices=["dev", "test"], default="dev")
    parser.add_argument("--replay", choices=["yes", "no"], nargs="+", default=["no", "yes"])
    args = parser.parse_args()
    before = accuracy_by_kind(Matcher.load("base"), args.suite)
    print(f"base: {before['all']:.1f} on the suite")
    for file in args.files:
        labelled = LabelledData(file.name, TWO_WAY, {"train": labelled_pairs(file)}, Counter())
        for replay in args.replay:
            with tempfile.TemporaryDirectory() as folder:
                request = TrainingRequest(Design(start_from="base"), "general", replay=replay == "yes")
                change = fine_tune(labelled, request, Path(folder, "model"))
                after = accuracy_by_kind(Matcher.load(Path(folder, "model")), args.suite)
            assert change and change.forgetting
            losses = {kind: round(after[kind] - before[kind], 1) for kind in before if after[kind] != before[kind]}
            print(f"{file}, replay {replay}: held-out pairs {100 * change.difference.value:+.1f}; suite {losses}")
            print(" ", *change.forgetting.sentences, flush=True)


if __name__ == "__main__":
    main()
