"""What a lexicon adds on idioms that training never saw. Prints Markdown.

python -m benchmarks.idiom_gain DATA LEXICON --model base

The model is tuned on CINLID's pairs that share no character and that LEXICON covers: with it, with no lexicon, and
with its entries shuffled. CINLID is split by idiom.
"""

from __future__ import annotations

import argparse
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from recipes.public import read_cinlid
from thnet.knowledge.sources import load_lexicon
from thnet.model.config import Task
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.loop import fit
from thnet.training.settings import Design, Settings
from thnet.training.validation import predict_logits

SEEDS = range(3)
TRAIN_PAIRS = 3000
SETTINGS = Settings(epochs=1, batch_size=128, learning_rate=1e-3, pretrained_learning_rate=5e-5)


def tuned_auc(design: Design, pairs: dict[str, list[Example]], seed: int) -> float:
    inputs, network = build(design, [Task("general")], [], seed=seed)
    train = Corpus.read(inputs, random.Random(seed).sample(pairs["train"], TRAIN_PAIRS))
    dev, test = (Corpus.read(inputs, pairs[split]) for split in ("dev", "test"))
    fit(network, train, dev, replace(SETTINGS, seed=seed))
    logits = predict_logits(network, test)
    return float(roc_auc_score([example.label for example in test.examples], logits[:, 1] - logits[:, 0]))


def covered_pairs(data: Path, lexicon: str) -> dict[str, list[Example]]:
    known = load_lexicon(lexicon)

    def covered(example: Example) -> bool:
        return example.first in known and example.second in known and not set(example.first) & set(example.second)

    return {split: list(filter(covered, read_cinlid(data, split))) for split in ("train", "dev", "test")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the public sets")
    parser.add_argument("lexicon", help="a table of words and their sememes")
    parser.add_argument("--model", default="base")
    args = parser.parse_args()
    pairs, design = covered_pairs(args.data, args.lexicon), Design(start_from=args.model, lexicon=args.lexicon)
    designs = {
        "The lexicon": design,
        "No lexicon": replace(design, knowledge="none"),
        "A shuffled lexicon": replace(design, shuffle_lexicon=True),
    }
    print(f"| Tuned with | AUC on {len(pairs['test']):,} test pairs |\n|---|---|")
    for name, variant in designs.items():
        found = [tuned_auc(variant, pairs, seed) for seed in SEEDS]
        print(f"| {name} | {np.mean(found):.3f} ± {np.std(found, ddof=1):.3f} |", flush=True)


if __name__ == "__main__":
    main()
