"""What an analyst would use instead, as a whole process: a TSV file in, a score for each row out.

python -m benchmarks.peers cross-int8 pairs.tsv out.tsv

The weights are bert-base-chinese's with an untrained head: the time is the same as that of a fine-tuned model.
Each peer is tuned as far as is usual: rows sorted by length, a batch on each core as in THNet, and each distinct
sentence encoded once by the bi-encoder.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from thnet.inference.runtime import in_parallel
from thnet.paths import atomic, cache_folder

MODEL = "google-bert/bert-base-chinese"
PEERS = ("cross-fp32", "cross-bf16", "cross-int8", "bi-bf16", "bi-int8")
FOLDER = cache_folder() / "peers"
_BATCH = 32
_INPUTS = ("input_ids", "attention_mask", "token_type_ids")

Model = Callable[[dict[str, np.ndarray]], np.ndarray]


def torch_model(cross: bool, **options: Any) -> Any:
    """Gives class logits, or as text2vec does the mean of the token states."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    kind = transformers.AutoModelForSequenceClassification if cross else transformers.AutoModel

    class Peer(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.bert = kind.from_pretrained(MODEL, **options)

        def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any) -> Any:
            output = self.bert(input_ids=input_ids, attention_mask=attention_mask, token_type_ids=token_type_ids)[0]
            return output.float() if cross else (output.float() * attention_mask[..., None]).sum(1)

    return Peer().eval().requires_grad_(False)


def prepare() -> None:
    """Export and quantise the ONNX peers once, outside the timing. Fusing their attention first makes them slower."""
    if FOLDER.exists():
        return
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoTokenizer

    with atomic(FOLDER) as draft, warnings.catch_warnings(action="ignore"):
        AutoTokenizer.from_pretrained(MODEL).save_pretrained(draft)
        full = draft / "full.onnx"
        for kind in ("cross", "bi"):
            examples = (torch.ones(2, 5, dtype=torch.long), torch.tensor([[1] * 5, [1, 1, 1, 0, 0]]))
            torch.onnx.export(
                torch_model(kind == "cross", attn_implementation="eager"),
                (*examples, torch.zeros(2, 5, dtype=torch.long)),
                full,
                input_names=list(_INPUTS),
                dynamic_axes={name: {0: "batch", 1: "tokens"} for name in _INPUTS},
                dynamo=False,
            )
            quantize_dynamic(full, draft / f"{kind}.onnx")
        full.unlink()


def load(kind: str, precision: str) -> Model:
    if precision == "int8":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(FOLDER / f"{kind}.onnx", options)
        return lambda arrays: session.run(None, arrays)[0]
    import torch

    torch.set_num_threads(1)
    model = torch_model(kind == "cross", dtype=torch.bfloat16 if precision == "bf16" else torch.float32)
    return lambda arrays: model(**{name: torch.from_numpy(array) for name, array in arrays.items()}).numpy()


def apply(model: Model, items: Sequence[Any]) -> np.ndarray:
    """items: sentences, or pairs of them."""
    encodings = Tokenizer.from_file(str(FOLDER / "tokenizer.json")).encode_batch(list(items))
    order = np.argsort([len(encoding) for encoding in encodings])

    def run(start: int) -> np.ndarray:
        batch = [encodings[k] for k in order[start : start + _BATCH]]
        for encoding in batch:
            encoding.pad(len(batch[-1]))
        arrays = np.array([(encoding.ids, encoding.attention_mask, encoding.type_ids) for encoding in batch], np.int64)
        return model({name: arrays[:, k].copy() for k, name in enumerate(_INPUTS)})

    results = in_parallel(run, range(0, len(order), _BATCH))
    return np.concatenate(results)[order.argsort()]


def main(peer: str, source: str, target: str) -> None:
    kind, precision = peer.split("-")
    lines = Path(source).read_text(encoding="utf-8").splitlines()[1:]
    pairs = [tuple(line.split("\t")) for line in lines]
    model = load(kind, precision)
    if kind == "cross":
        logits = apply(model, pairs)
        scores = 1 / (1 + np.exp(logits[:, 0] - logits[:, 1]))
    else:
        index = {text: k for k, text in enumerate(dict.fromkeys(text for pair in pairs for text in pair))}
        vectors = apply(model, list(index))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        scores = np.array([vectors[index[a]] @ vectors[index[b]] for a, b in pairs])
    rows = (f"{line}\t{score:.4f}\n" for line, score in zip(lines, scores, strict=True))
    Path(target).write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
