"""The device, precision and processes that a training run uses."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import distributed

from thnet.inference.runtime import choose_device

Value = TypeVar("Value")


def training_device(choice: str) -> torch.device:
    """Under torchrun, each process takes its own GPU."""
    if choose_device(choice) == "cpu":
        return torch.device("cpu")
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for each shape, and sorted batches have many.
    torch.cuda.set_device(index := int(os.environ.get("LOCAL_RANK", "0")))
    return torch.device("cuda", index)


def precision(device: torch.device) -> torch.dtype:
    """The type for matrix products. A CPU without bfloat16 instructions is faster in full precision."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    capabilities = torch.cpu.get_capabilities()
    return torch.bfloat16 if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    dtype = precision(device)
    return torch.autocast(device.type, None if dtype == torch.float32 else dtype, enabled=dtype != torch.float32)


@contextmanager
def process_group(device: torch.device) -> Iterator[None]:
    """Join the other processes that torchrun started, if it did."""
    if "WORLD_SIZE" not in os.environ:
        yield
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if world_size() > 1 else 0


def world_size() -> int:
    return distributed.get_world_size() if distributed.is_available() and distributed.is_initialized() else 1


def from_leader(value: Value) -> Value:
    """The first process's value, in every process."""
    box = [value]
    if world_size() > 1:
        distributed.broadcast_object_list(box)
    return box[0]
