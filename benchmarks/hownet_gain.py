"""What HowNet adds to a network built like `base`: each setting is retrained from the pretrained encoder, three times.

python -m benchmarks.hownet_gain DATA -o runs/hownet-gain
"""

from __future__ import annotations

import argparse
import json
import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from recipes.base.contrasts.generate import contrast_examples
from recipes.base.foundation.encoder import ENCODER, small_encoder
from recipes.base.foundation.run import FoundationPlan
from recipes.base.sets import BEHAVIOUR, LabelledSets
from thnet.tables.pairs import read_pairs
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import examples_of, without
from thnet.training.loop import fit
from thnet.training.settings import Design, Settings
from thnet.training.splits import Splits
from thnet.training.validation import Figures, measure, predict_logits

TRIALS = ("bq", "lcqmc", "behaviour")
VARIANTS = ("with", "without", "shuffled")
SEEDS = range(3)
FEW_PAIRS, CONTRASTS, DEV_PAIRS = 2000, 60_000, 2000


def trial_data(sets: LabelledSets, trial: str, *, hownet: bool, seed: int) -> tuple[Splits, Settings]:
    """A public set cut to 2,000 training pairs; or, for the behaviour suite, generated contrasts plus some of LCQMC."""
    rng, name = random.Random(seed), "lcqmc" if trial == "behaviour" else trial
    data = replace(sets.public[name], train=sets.train[name])
    dev = random.Random(0).sample(data.dev, DEV_PAIRS)
    if trial != "behaviour":
        few = replace(data, train=rng.sample(data.train, FEW_PAIRS), dev=dev)
        return few, Settings(epochs=4, batch_size=64, learning_rate=1e-3, pretrained_learning_rate=1e-4, seed=seed)
    contrasts = without(contrast_examples(sets.short_sentences(), CONTRASTS, hownet=hownet), sets.held_out)
    train = rng.sample(data.train, CONTRASTS // 2) + contrasts
    suite = [examples_of(read_pairs(BEHAVIOUR / f"{split}.tsv"), "general", trial) for split in ("dev", "test")]
    mixed = replace(data, train=train, dev=dev + suite[0], test=suite[1])
    return mixed, Settings(epochs=1, batch_size=256, learning_rate=1e-3, pretrained_learning_rate=2e-4, seed=seed)


def perform(sets: LabelledSets, encoder: Path, trial: str, variant: str, seed: int) -> dict[str, Figures]:
    """ "without" has no M at all. "shuffled" keeps the links between identical words, and makes the others random."""
    data, settings = trial_data(sets, trial, hownet=variant == "with", seed=seed)
    knowledge = "none" if variant == "without" else None
    design = Design(encoder=str(encoder), knowledge=knowledge, shuffle_lexicon=variant == "shuffled")  # type: ignore[arg-type]
    inputs, network = build(design, data.tasks, data.train, seed=seed)
    train, dev, test = (Corpus.read(inputs, examples) for examples in (data.train, data.dev, data.test))
    result = fit(network, train, dev, settings)
    return {"dev": result.dev, "test": measure(predict_logits(network, test), test, result.tasks)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the public sets")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a file a run; finished runs are skipped")
    parser.add_argument("--work", type=Path, default=Path("runs/base"), help="the recipe's work folder")
    args = parser.parse_args()
    sets, encoder = LabelledSets(args.data), small_encoder(ENCODER, FoundationPlan.layers, args.work)
    args.output.mkdir(parents=True, exist_ok=True)
    for trial, variant in product(TRIALS, VARIANTS):
        accuracies = []
        for seed in SEEDS:
            file = args.output / f"{trial}-{variant}-{seed}.json"
            if not file.exists():
                file.write_text(json.dumps(perform(sets, encoder, trial, variant, seed)), encoding="utf-8")
            accuracies.append(100 * json.loads(file.read_bytes())["test"][trial]["accuracy"])
        print(f"{trial:10} {variant:9} {np.mean(accuracies):.1f} ± {np.std(accuracies, ddof=1):.1f}", flush=True)


if __name__ == "__main__":
    main()
