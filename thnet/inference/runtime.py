"""Running a checkpoint's network on arrays: ONNX Runtime on the CPU, torch on a GPU."""

from __future__ import annotations

import hashlib
import os
import shutil
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from thnet.cache import cached, remove
from thnet.inference.checkpoint import WEIGHTS, Checkpoint
from thnet.messages import THNetError

Array = NDArray[Any]
Item = TypeVar("Item")
Result = TypeVar("Result")

_PARTS = ("encoder", "comparison")
_EXPORTING = threading.Lock()  # torch's exporter keeps global state.


class Runtime(Protocol):
    words_per_batch: int

    def encode(self, tokens: Array, word_tokens: Array) -> Array:
        """`WordEncoder.forward`, for sentences with equally many tokens."""

    def compare(self, words: Array, real: Array, relations: Array, gamma: float) -> list[Array]:
        """`Network.compare`."""


class OnnxRuntime:
    """Each call uses one core; `in_parallel` keeps the others busy, which beats splitting small products."""

    words_per_batch = 512

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._encoder, self._comparison = (_session(checkpoint, part) for part in _PARTS)
        self._checkpoint = checkpoint

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared_runtime, (self._checkpoint.folder.resolve(), self._checkpoint.checksums[WEIGHTS])

    def encode(self, tokens: Array, word_tokens: Array) -> Array:
        return self._encoder.run(None, {"tokens": tokens, "word_tokens": word_tokens})[0]

    def compare(self, words: Array, real: Array, relations: Array, gamma: float) -> list[Array]:
        inputs = {"words": words, "real": real, "relations": relations, "gamma": np.array(gamma, np.float32)}
        return list(self._comparison.run(None, inputs))


class TorchRuntime:
    """On a GPU the encoder runs in half precision."""

    words_per_batch = 32_768

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        from thnet.inference.weights import load_network

        self._device = device
        self._network = load_network(checkpoint).to(device).requires_grad_(False)
        if device == "cuda":
            self._network.encoder.half()

    def encode(self, tokens: Array, word_tokens: Array) -> Array:
        return self._network.encoder(*self._tensors(tokens, word_tokens)).float().cpu().numpy()

    def compare(self, words: Array, real: Array, relations: Array, gamma: float) -> list[Array]:
        results = self._network.compare(*self._tensors(words, real, relations, np.array(gamma, np.float32)))
        return [result.cpu().numpy() for result in results]

    def _tensors(self, *arrays: Array) -> list[Any]:
        import torch

        return [torch.from_numpy(array).to(self._device) for array in arrays]


def choose_device(device: str) -> str:
    """ "cpu" or "cuda". Without NVIDIA's driver, "auto" is settled without the seconds that importing torch takes."""
    if device not in ("auto", "cpu", "cuda"):
        raise THNetError("Unknown device {device}. Choose auto, cpu or cuda.", device=device)
    if device == "cpu" or (device == "auto" and not shutil.which("nvidia-smi")):
        return "cpu"
    import torch

    if device == "cuda" and not torch.cuda.is_available():
        raise THNetError("PyTorch finds no CUDA device here.", command_hint="Use --device cpu.")
    return "cuda" if torch.cuda.is_available() else "cpu"


def open_runtime(checkpoint: Checkpoint, device: str) -> Runtime:
    return TorchRuntime(checkpoint, "cuda") if choose_device(device) == "cuda" else OnnxRuntime(checkpoint)


@lru_cache(maxsize=4)
def _shared_runtime(folder: Path, weights_checksum: str) -> OnnxRuntime:
    """A process pool sends its Matcher with every task, but each process opens the weights once."""
    checkpoint = Checkpoint.open(folder)
    if checkpoint.checksums[WEIGHTS] != weights_checksum:
        raise THNetError("The model {folder} has been replaced since it was loaded. Load it again.", folder=str(folder))
    return OnnxRuntime(checkpoint)


def core_count() -> int:
    """The cores to use: $THNET_THREADS, or all that this process may run on."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    chosen = os.environ.get("THNET_THREADS", "").strip()
    if chosen and not (chosen.isdecimal() and int(chosen) > 0):
        raise THNetError("THNET_THREADS is “{value}”. Set it to 1 or more, or leave it unset.", value=chosen[:40])
    return int(chosen or allowed or 1)


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map` on a thread for each core. Each caller has its own threads, so a long job does not queue a short one."""
    with ThreadPoolExecutor(core_count()) as pool:
        return list(pool.map(function, items))


def cache_name(checkpoint: Checkpoint, part: str) -> str:
    """For what is built from a checkpoint. It changes with the weights, the settings and the code that builds it."""
    settings = hashlib.sha256(repr((checkpoint.config, _code_checksum())).encode()).hexdigest()
    return f"{checkpoint.checksums[WEIGHTS][:24]}-{settings[:12]}-{part}"


def forget(checkpoint: Checkpoint) -> None:
    """Remove the copies of a checkpoint's weights from the cache."""
    remove(checkpoint.checksums[WEIGHTS][:24])


def _session(checkpoint: Checkpoint, part: str) -> onnxruntime.InferenceSession:
    def build() -> bytes:
        from thnet.inference import export

        with _EXPORTING:
            return export.export_encoder(checkpoint) if part == "encoder" else export.export_comparison(checkpoint)

    graph = cached(cache_name(checkpoint, part), build)
    return onnxruntime.InferenceSession(graph, _options(), ["CPUExecutionProvider"])


@cache
def _code_checksum() -> str:
    package = Path(__file__).parents[1]
    files = sorted([*package.glob("model/*.py"), *package.glob("inference/*.py")])
    libraries = repr([version(name) for name in ("torch", "transformers", "onnx")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files) + libraries.encode()).hexdigest()


@cache
def _options() -> onnxruntime.SessionOptions:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
    options.log_severity_level = 3
    return options
