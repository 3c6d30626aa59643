"""A network's weights as safetensors, with large matrices in 8 bits and a scale for each row."""

from __future__ import annotations

import safetensors.torch
import torch
from torch import nn

from thnet.inference.checkpoint import WEIGHTS, Checkpoint
from thnet.model.network import Network

_SCALE = ".row_scale"
_LARGE = 20_000


def pack_weights(network: nn.Module) -> bytes:
    stored = {}
    for name, weight in network.state_dict().items():
        stored[name] = weight = weight.detach().cpu().contiguous()
        if weight.ndim == 2 and weight.numel() >= _LARGE and weight.is_floating_point():
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name], stored[name + _SCALE] = (weight / scale).round().to(torch.int8), scale
    return safetensors.torch.save(stored)


def unpack_weights(content: bytes) -> dict[str, torch.Tensor]:
    stored = safetensors.torch.load(content)
    return {name: weight * stored.get(name + _SCALE, 1) for name, weight in stored.items() if not name.endswith(_SCALE)}


def load_network(checkpoint: Checkpoint) -> Network:
    """The checkpoint's network on the CPU, ready to score."""
    network = Network(checkpoint.config)
    network.load_state_dict(unpack_weights(checkpoint.read(WEIGHTS)))
    return network.eval()
