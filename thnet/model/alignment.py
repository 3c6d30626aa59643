"""Where the two sentences meet (Eq. 9-11), and the masked layers that the heads are made of."""

from __future__ import annotations

import torch
from torch import Tensor, nn

_NEVER = -1e4  # Vanishes in a softmax, and fits in half precision.


def alignment_scores(first: Tensor, second: Tensor, knowledge: Tensor, *, gamma: Tensor) -> tuple[Tensor, Tensor]:
    """e = P·Hᵀ/√d + γ·M (Eq. 9), before and after γ·M. Unscaled, the product would drown any γ near 1.

    first: (batch, n, width). second: (batch, m, width). knowledge: (batch, n, m).
    """
    before = first @ second.transpose(1, 2) * first.shape[-1] ** -0.5
    return before, before + gamma * knowledge


def attend(scores: Tensor, real: Tensor) -> Tensor:
    """Each word's attention over the other sentence (Eq. 10-11). scores: (batch, n, m). real: (batch, m)."""
    return scores.masked_fill(~real[:, None, :], _NEVER).softmax(-1)


def pool(states: Tensor, real: Tensor) -> Tensor:
    """Max and mean over the words (Eq. 13-14). states: (batch, n, width). real: (batch, n)."""
    padding = ~real[..., None]
    mean = states.masked_fill(padding, 0).sum(1) / real.sum(1, keepdim=True).to(states.dtype)
    return torch.cat([states.masked_fill(padding, _NEVER).amax(1), mean], dim=-1)


class BiLSTM(nn.Module):
    """A bidirectional LSTM that never reads padding (Eq. 12).

    The backward half reads each sentence reversed within its own length: unlike packing, that needs no sort on the CPU.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        """states: (batch, n, inputs). real: (batch, n). Gives (batch, n, 2 * hidden)."""
        places = torch.arange(real.numel(), device=real.device).view_as(real)
        mirror = torch.where(real, 2 * places[:, :1] + real.sum(1, keepdim=True) - 1 - places, places)

        def reverse(sequence: Tensor) -> Tensor:
            return sequence.flatten(0, 1).index_select(0, mirror.flatten()).view_as(sequence)

        # Under autocast cuDNN's LSTM always takes float16, where small gradients vanish.
        with torch.autocast("cuda", enabled=False):
            states = states.float() if states.is_cuda else states
            return torch.cat([self.forwards(states)[0], reverse(self.backwards(reverse(states))[0])], dim=-1)
