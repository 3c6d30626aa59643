"""The vocabulary of the paper's Transformer, built from training text."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer, models


def build_vocabulary(words: Iterable[str], *, min_count: int) -> Tokenizer:
    """A token for each word seen `min_count` times. Any other word is spelled with shorter tokens, or characters."""
    counts = Counter(words)
    characters = Counter(character for word in counts.elements() for character in word)
    # Characters seen once stay out, so that the unknown token is trained too.
    pieces = {word: count for word, count in counts.items() if count >= min_count}
    pieces |= {character: count for character, count in characters.items() if count > 1}
    # Scores just under -1: the fewest tokens win, and among those the commonest.
    scored = [(piece, -1 - 0.01 / math.log(2 + count)) for piece, count in sorted(pieces.items())]
    return Tokenizer(models.Unigram([("<unk>", 0.0), *scored], unk_id=0, byte_fallback=False))
