"""Word vectors for the baselines that learn their own."""

from __future__ import annotations

from torch import Tensor


def average_tokens(vectors: Tensor, word_tokens: Tensor) -> Tensor:
    """vectors: (batch, t, width). word_tokens: (batch, n, t), true at each word's tokens. Gives (batch, n, width)."""
    shares = word_tokens.to(vectors.dtype)
    return shares / shares.sum(-1, keepdim=True).clamp(min=1) @ vectors
