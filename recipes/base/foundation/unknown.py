"""Pairs with words outside the vocabulary, which real training text is too short of to learn from."""

from __future__ import annotations

import random
from collections.abc import Sequence

from thnet.training.examples import Example

_RARE = [chr(code) for span in (range(0x3400, 0x4DB6), range(0x9E00, 0x9FA6), range(0xAC00, 0xAD00)) for code in span]


def with_unknown_words(examples: Sequence[Example], *, seed: int) -> list[Example]:
    """One or two pairs an example. The encoder sees all unknown words alike; only their spelling tells them apart."""
    rng = random.Random(seed)
    made = []
    for example in examples:
        word, other = ("".join(rng.choices(_RARE, k=rng.randint(1, 3))) for _ in range(2))
        cut = rng.randint(0, len(example.first))
        before, after = rng.choice([("", ""), (example.first[:cut], example.first[cut:])])
        second, label = rng.choice([(other + after, 0), (other + after, 0), (word + after + rng.choice("啊呢。?!"), 1)])
        made.append(example._replace(first=before + word + after, second=before + second, label=label))
        if example.label:
            made.append(example._replace(first=word + example.first, second=word + example.second))
    return made
