"""Losses. A target is a distribution over its task's classes, and 0 in the columns of other tasks."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

_SHARPNESS = 20  # CoSENT's λ; the usual scale of cosines, too.
_NEVER = -1e4


def task_log_probabilities(logits: Tensor, columns: Tensor) -> Tensor:
    """logits, columns: (pairs, classes of all the tasks); `columns` is true at each pair's own task."""
    return logits.float().masked_fill(~columns, _NEVER).log_softmax(-1)


def cross_entropy(log_probabilities: Tensor, targets: Tensor) -> Tensor:
    return -(targets * log_probabilities).sum(-1).mean()


def cosent(scores: Tensor, labels: Tensor) -> Tensor:
    """log(1 + Σ exp(20·(s_i - s_j))) over all i, j with y_i < y_j. scores, labels: (pairs,)."""
    gaps = _SHARPNESS * (scores[:, None] - scores[None, :])
    gaps = gaps.masked_fill(labels[:, None] >= labels[None, :], _NEVER)
    return functional.pad(gaps.flatten(), (1, 0)).logsumexp(0)


def retrieval(sentences: Tensor, same: Tensor) -> Tensor:
    """Each sentence should find its paraphrase among the batch's. sentences: (sides, width). same: (pairs,) in 0..1."""
    first, second = functional.normalize(sentences.float(), dim=-1).chunk(2)
    cosines = _SHARPNESS * first @ second.T
    found = cosines.log_softmax(0).diagonal() + cosines.log_softmax(1).diagonal()
    return -(same * found).sum() / (2 * torch.clamp(same.sum(), min=1))


def grouping(sentences: Tensor, groups: Tensor) -> Tensor:
    """Each sentence should be nearer to the others of its group than to the rest (Khosla et al. 2020).

    sentences: (count, width). groups: (count,), a number for each group.
    """
    vectors = functional.normalize(sentences.float(), dim=-1)
    itself = torch.eye(len(vectors), dtype=torch.bool, device=vectors.device)
    found = (_SHARPNESS / 2 * vectors @ vectors.T).masked_fill(itself, _NEVER).log_softmax(-1)
    partners = (groups[:, None] == groups[None, :]) & ~itself
    return -((found * partners).sum(-1) / partners.sum(-1).clamp(min=1)).mean()
