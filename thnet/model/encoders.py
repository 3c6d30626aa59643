"""Encoders: one vector for each word of a sentence, read alone (Eq. 1-6)."""

from __future__ import annotations

import inspect
import math
from typing import Any

import torch
from torch import Tensor, nn

from thnet.model.config import NetworkConfig


def sinusoids(length: int, width: int) -> Tensor:
    """The Transformer's fixed position vectors: (length, width)."""
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


class TransformerLayer(nn.Module):
    """Multi-head self-attention, then a feed-forward network, each on a normalised residual branch."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.heads, self.head_width = config.attention_heads, config.width // config.attention_heads
        self.attention_norm = nn.LayerNorm(config.width)
        self.query_key_value = nn.Linear(config.width, 3 * config.width)
        self.attention_output = nn.Linear(config.width, config.width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(config.width),
            nn.Linear(config.width, config.feed_forward),
            nn.ReLU(),
            nn.Linear(config.feed_forward, config.width),
        )
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        """states: (batch, t, width). real: (batch, t), or None if nothing is padded."""
        batch, length, _ = states.shape
        projected = self.query_key_value(self.attention_norm(states))
        query, key, value = projected.reshape(batch, length, 3, self.heads, self.head_width).permute(2, 0, 3, 1, 4)
        # Written out: on a CPU, the fused kernel's backward pass is a third of training time for short sentences.
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5
        if real is not None:
            scores = scores.masked_fill(~real[:, None, None, :], -math.inf)
        attended = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = states + self.dropout(self.attention_output(attended))
        return states + self.dropout(self.feed_forward(states))


class PaperTransformer(nn.Module):
    """The paper's encoder, trained from scratch."""

    positions: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.scale = math.sqrt(config.width)
        self.embedding = nn.Embedding(config.vocabulary_size, config.width)
        nn.init.normal_(self.embedding.weight, std=1 / self.scale)
        self.register_buffer("positions", sinusoids(config.max_length, config.width), persistent=False)
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(TransformerLayer(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(config.width)

    def forward(self, tokens: Tensor, real: Tensor | None) -> Tensor:
        states = self.dropout(self.embedding(tokens) * self.scale + self.positions[: tokens.shape[1]])
        for layer in self.layers:
            states = layer(states, real)
        return self.norm(states)


def build_pretrained(settings: dict[str, Any]) -> nn.Module:
    """A BERT-like Hugging Face model of these settings, with random weights and no pooler."""
    from transformers import MODEL_MAPPING, AutoConfig, AutoModel

    config = AutoConfig.for_model(**settings)
    architecture: Any = MODEL_MAPPING[type(config)]
    has_pooler = "add_pooling_layer" in inspect.signature(architecture).parameters
    return AutoModel.from_config(config, dtype=torch.float32, **({"add_pooling_layer": False} if has_pooler else {}))


def average_tokens(states: Tensor, word_tokens: Tensor) -> Tensor:
    """states: (batch, t, width). word_tokens: (batch, n, t). Gives (batch, n, width)."""
    shares = word_tokens.to(states.dtype)
    return shares / shares.sum(-1, keepdim=True).clamp(min=1) @ states


class WordEncoder(nn.Module):
    """Runs a Transformer over a sentence's tokens and averages them into words."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.pretrained = config.pretrained is not None
        self.transformer: Any
        self.transformer = build_pretrained(config.pretrained) if config.pretrained else PaperTransformer(config)
        self.projection: nn.Module = nn.Identity()
        if self.pretrained:
            norm = nn.LayerNorm(config.width)
            nn.init.constant_(norm.weight, 0.7)  # Longer vectors would settle the attention before γ·M has a say.
            self.projection = nn.Sequential(nn.Linear(self.transformer.config.hidden_size, config.width), norm)

    def forward(self, tokens: Tensor, word_tokens: Tensor, real: Tensor | None = None) -> Tensor:
        """tokens, real: (batch, t). word_tokens: (batch, n, t), true at each word's tokens. Gives (batch, n, width)."""
        states = self.transformer(tokens, real)
        if self.pretrained:
            states = states.last_hidden_state
        return self.projection(average_tokens(states, word_tokens))
