"""The small encoder that `base` starts from."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import transformers
from torch import nn

from thnet.model.vocabulary import prune_vocabulary
from thnet.paths import atomic


def write_small_encoder(source: str, layers: Sequence[int], folder: Path) -> None:
    """Save some layers of a multilingual BERT-like model, with its vocabulary cut down to Chinese and some English."""
    model = transformers.AutoModel.from_pretrained(source, add_pooling_layer=False)
    tokenizer, old_ids = prune_vocabulary(transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer)
    model.set_input_embeddings(nn.Embedding.from_pretrained(model.get_input_embeddings().weight[old_ids]))
    model.encoder.layer = nn.ModuleList(model.encoder.layer[index] for index in layers)
    model.config.update({"vocab_size": len(old_ids), "num_hidden_layers": len(layers)})
    with atomic(folder) as draft:
        model.save_pretrained(draft)
        transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(draft)
