"""The small encoder that `base` starts from."""

from __future__ import annotations

import json
import re
from pathlib import Path

import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch import nn

from thnet.paths import atomic
from thnet.text.normaliser import normalise

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_CHINESE = re.compile(r"[\u3400-\u9fff]+")
_SYMBOL = re.compile(r"[\u2010-\u2bff\u3000-\u303f\U0001f300-\U0001faff°×÷·¥£α-ω]")
_LATIN = re.compile(r"▁?(?:[a-z]+|[0-9]{1,2}|[!-~])?")
_LATIN_PIECES = 3000


def small_encoder(source: str, layers: int, work: Path) -> Path:
    """A folder with the first layers of a multilingual BERT-like model, and its tokens for Chinese and some English."""
    folder = work / f"{Path(source).name}-{layers}-layers"
    if folder.exists():
        return folder
    model = transformers.AutoModel.from_pretrained(source, add_pooling_layer=False)
    tokenizer, old_ids = prune_vocabulary(transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer)
    model.set_input_embeddings(nn.Embedding.from_pretrained(model.get_input_embeddings().weight[old_ids]))
    model.encoder.layer = model.encoder.layer[:layers]
    model.config.update({"vocab_size": len(old_ids), "num_hidden_layers": layers})
    with atomic(folder) as draft:
        model.save_pretrained(draft)
        transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(draft)
    return folder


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
