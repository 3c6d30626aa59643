"""Vocabularies: one built from training text, and a pretrained one cut down to what Chinese text needs."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer, models, pre_tokenizers, processors

from thnet.text.normaliser import normalise

_CHINESE = re.compile(r"[\u3400-\u9fff]+")
_SYMBOL = re.compile(r"[\u2010-\u2bff\u3000-\u303f\U0001f300-\U0001faff°×÷·¥£α-ω]")
_LATIN = re.compile(r"▁?(?:[a-z]+|[0-9]{1,2}|[!-~])?")
_LATIN_PIECES = 3000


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


def prune_vocabulary(tokenizer: Tokenizer) -> tuple[Tokenizer, list[int]]:
    """A multilingual SentencePiece vocabulary less what normalised Chinese with some English never uses.

    Also gives the old id of each token that stays. Sentences open with <s> and have no closing token, which saves a
    tenth of the work on short ones.
    """
    model = json.loads(tokenizer.to_str())["model"]
    pieces: list[tuple[str, float]] = [tuple(item) for item in model["vocab"]]
    by_score = sorted(range(len(pieces)), key=lambda old: -pieces[old][1])
    latin = [old for old in by_score if _LATIN.fullmatch(pieces[old][0])]
    kept = {*range(model["unk_id"] + 1), *latin[:_LATIN_PIECES]}
    kept |= {old for old in latin if len(pieces[old][0].lstrip("▁")) <= 1 or pieces[old][0][-1].isdigit()}
    kept |= {
        old
        for old, (piece, _) in enumerate(pieces)
        if (_CHINESE.fullmatch(piece) or _SYMBOL.fullmatch(piece)) and normalise(piece) == piece
    }
    old_ids = sorted(kept)
    pruned = Tokenizer(models.Unigram([pieces[old] for old in old_ids], unk_id=model["unk_id"], byte_fallback=False))
    pruned.pre_tokenizer = pre_tokenizers.Metaspace()
    pruned.post_processor = processors.TemplateProcessing(
        single="<s> $A", special_tokens=[("<s>", pruned.token_to_id("<s>"))]
    )
    return pruned, old_ids
