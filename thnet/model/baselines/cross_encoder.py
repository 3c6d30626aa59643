"""A BERT-like model fine-tuned on both sentences at once (Devlin et al. 2019)."""

from __future__ import annotations

from typing import Any

import torch
from torch import nn

from thnet.model.network import Batch, Output


class CrossEncoder(nn.Module):
    """Reads [CLS] first [SEP] second [SEP] and classifies the first token's state."""

    pretrained = True

    def __init__(self, transformer: Any, classes: int) -> None:
        """transformer: a Hugging Face model, such as the one inside a freshly built network's encoder."""
        super().__init__()
        self.transformer = transformer
        settings = transformer.config
        self.classifier = nn.Sequential(nn.Dropout(0.1), nn.Linear(settings.hidden_size, classes))
        self.segments = getattr(settings, "type_vocab_size", 1) > 1
        self.longest = settings.max_position_embeddings - 2

    def forward(self, batch: Batch) -> Output:
        (first, second), (real_first, real_second) = batch.tokens.chunk(2), batch.real_tokens.chunk(2)
        real = torch.cat([real_first, real_second[:, 1:]], dim=1)
        given = {"input_ids": torch.cat([first, second[:, 1:]], dim=1), "attention_mask": real.long()}
        if self.segments:
            given["token_type_ids"] = torch.cat([torch.zeros_like(first), torch.ones_like(second[:, 1:])], dim=1)
        # Move the first sentence's padding to the end, and drop the columns that then hold nothing else.
        order = (~real).byte().argsort(dim=1, stable=True)[:, : min(int(real.sum(1).max()), self.longest)]
        states = self.transformer(**{name: tensor.gather(1, order) for name, tensor in given.items()}).last_hidden_state
        return Output(self.classifier(states[:, 0]))
