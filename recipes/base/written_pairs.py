"""Pairs from the model-labelled sentences in paraphrases/ and inferences/."""

from __future__ import annotations

import random
from itertools import combinations, permutations
from pathlib import Path

from thnet.training.examples import Example


def _texts(folder: str) -> list[str]:
    return [
        file.read_text(encoding="utf-8").strip()
        for file in sorted((Path(__file__).parent / "written" / folder).glob("*.txt"))
    ]


def paraphrase_blocks() -> list[list[list[str]]]:
    """A line holds three wordings of one meaning. The three lines of a block differ in meaning, in like words."""
    blocks = (block for text in _texts("paraphrases") for block in text.split("\n\n"))
    return [[line.split(" = ") for line in block.splitlines()] for block in blocks]


def paraphrase_pairs(rng: random.Random) -> list[Example]:
    """As many same pairs as different ones, which are mostly worded as far apart, so that wording tells nothing."""
    made = []
    for block in paraphrase_blocks():
        made += [Example(*pair, 1, "general") for line in block for pair in combinations(line, 2)]
        for one, other in combinations(block, 2):
            columns = [(rng.randrange(3),) * 2, *rng.sample(list(permutations(range(3), 2)), 2)]
            made += [Example(one[i], other[j], 0, "general") for i, j in columns]
    return made


def inference_pairs() -> list[Example]:
    """A line holds a premise, then hypotheses that are in turn entailed, neutral and contradicted."""
    lines = (line.split(" | ") for text in _texts("inferences") for line in text.splitlines())
    return [Example(premise, text, k % 3, "entailment") for premise, *rest in lines for k, text in enumerate(rest)]
