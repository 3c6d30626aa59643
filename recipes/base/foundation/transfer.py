"""Unlabelled pairs, made from training sentences, on which a teacher shows the student how it judges."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count as forever
from itertools import islice, pairwise

from thnet.text.normaliser import normalise
from thnet.text.segmenter import Segmenter
from thnet.training.examples import Example

Pairs = Iterator[tuple[str, str]]


def transfer_pairs(examples: Sequence[Example], count: int, *, edited_share: float, seed: int) -> list[Example]:
    """Up to `count` new pairs of one set's kind. Their labels mean nothing until a teacher gives them `soft` ones."""
    rng = random.Random(seed)
    pairs = [(normalise(example.first), normalise(example.second)) for example in examples]
    unedited = (1 - edited_share) / 2
    sources = [(_linked(pairs, rng), unedited), (_alike(pairs, rng), unedited), (_edited(pairs, rng), edited_share)]
    seen = set(pairs)
    made: list[tuple[str, str]] = []
    wanted = 0.0
    for source, share in sources:
        wanted += share * count  # What one source cannot give, the next makes up.
        for first, second in islice(source, 2 * count):
            if len(made) >= wanted:
                break
            if first and second and first != second and (first, second) not in seen:
                seen.add((first, second))
                made.append((first, second))
    return [examples[0]._replace(first=first, second=second, label=0) for first, second in made]


def _linked(pairs: Sequence[tuple[str, str]], rng: random.Random) -> Pairs:
    """The two ends of a short walk along the labelled pairs."""
    partners: dict[str, list[str]] = {}
    for first, second in pairs:
        partners.setdefault(first, []).append(second)
        partners.setdefault(second, []).append(first)
    starts = list(partners)
    for _ in forever():
        start = end = rng.choice(starts)
        for _ in range(rng.choice((2, 2, 3, 4))):
            end = rng.choice(partners[end])
        yield start, end


def _alike(pairs: Sequence[tuple[str, str]], rng: random.Random) -> Pairs:
    """Sentences with many characters in common: neighbours when sorted by their characters in a random alphabet."""
    texts = sorted({text for pair in pairs for text in pair})
    characters = sorted(set("".join(texts)))
    for _ in forever():
        alphabet = dict(zip(characters, rng.sample(range(len(characters)), len(characters)), strict=True))
        neighbours = list(pairwise(sorted(texts, key=lambda text: sorted(map(alphabet.__getitem__, set(text))))))
        yield from rng.sample(neighbours, len(neighbours))


def _edited(pairs: Sequence[tuple[str, str]], rng: random.Random) -> Pairs:
    """A labelled pair, or a sentence and its copy, with a small change on one side."""
    cut: Callable[[str], list[str]] = cache(Segmenter().cut)
    for _ in forever():
        pair = list(rng.choice(pairs))
        side = rng.random() < 0.7
        words, other = list(cut(pair[side])), cut(pair[not side])
        if rng.random() < 0.15:
            pair[not side] = pair[side]
        for _ in range(rng.choice((1, 1, 2))):
            if words:
                _change(words, rng.choice((other, cut(rng.choice(pairs)[side]))) or words, rng)
        pair[side] = normalise(" ".join(words))
        yield pair[0], pair[1]


def _change(words: list[str], donor: Sequence[str], rng: random.Random) -> None:
    start, given = rng.randrange(len(words)), rng.randrange(len(donor))
    action = rng.choice(("drop", "swap", "swap", "replace", "insert"))
    if action == "swap":
        # Two names, numbers or content words: the swaps that may or may not change who did what.
        kind = _kind(words[rng.choices(range(len(words)), [len(word) ** 2 for word in words])[0]])
        if len(like := [k for k, word in enumerate(words) if _kind(word) == kind]) > 1:
            i, j = rng.sample(like, 2)
            words[i], words[j] = words[j], words[i]
    else:
        end = start if action == "insert" else start + rng.choice((1, 1, 2, 3))
        words[start:end] = [] if action == "drop" else donor[given : given + rng.choice((1, 1, 2))]


def _kind(word: str) -> tuple[bool, bool, int]:
    return word.isdigit(), word.isascii(), min(len(word), 2 if word.isascii() else 3)
