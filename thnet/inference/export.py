"""The torch network as two ONNX graphs: the encoder, in 8-bit arithmetic, and the comparison."""

from __future__ import annotations

import io
import warnings

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from thnet.inference.checkpoint import Checkpoint
from thnet.inference.weights import load_network
from thnet.model.network import AlignedPairs, Network

# Without VNNI, a CPU adds two byte products in 16 bits: 255 * 63 * 2 still fits.
_WEIGHT_RANGE = 63


class _Compare(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, words: Tensor, real: Tensor, relations: Tensor, gamma: Tensor) -> AlignedPairs:
        return self.network.compare(words, real, relations, gamma)


def export_encoder(checkpoint: Checkpoint) -> bytes:
    """Takes `tokens` and `word_tokens` of sentences with equally many tokens."""
    encoder = load_network(checkpoint).encoder
    if encoder.pretrained:
        encoder.transformer.set_attn_implementation("eager")
    examples = {"tokens": torch.zeros(2, 5, dtype=torch.long), "word_tokens": torch.ones(2, 3, 5, dtype=torch.bool)}
    model = _export(encoder, examples, {"tokens": {0: "batch", 1: "t"}, "word_tokens": {0: "batch", 1: "n", 2: "t"}})
    _quantise(model)
    return model.SerializeToString()


def export_comparison(checkpoint: Checkpoint) -> bytes:
    """Takes the arguments of `Network.compare`."""
    examples = {
        "words": torch.zeros(4, 3, checkpoint.config.width),
        "real": torch.ones(4, 3, dtype=torch.bool),
        "relations": torch.zeros(2, checkpoint.config.relations, 3, 3),
        "gamma": torch.tensor(1.0),
    }
    sides = {0: "sides", 1: "n"}
    axes = {"words": sides, "real": sides, "relations": {0: "pairs", 2: "n", 3: "n"}}
    return _export(_Compare(load_network(checkpoint)), examples, axes).SerializeToString()


def _export(module: nn.Module, examples: dict[str, Tensor], axes: dict[str, dict[int, str]]) -> onnx.ModelProto:
    # The tracing exporter takes a second, which matters on a model's first use, and keeps an LSTM's length open.
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(examples.values()),
            file,  # type: ignore[arg-type]
            input_names=list(examples),
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _quantise(model: onnx.ModelProto) -> None:
    """Turn the Transformer's linear layers into integer products, with a scale for each token.

    ONNX Runtime's own quantiser takes one scale from the whole batch, which would make a pair's score depend on the
    other rows of its file.
    """
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}

    def constant(name: str, value: np.ndarray | np.generic) -> str:
        graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    step, zero = constant("step", np.float32(1 / 127)), constant("zero", np.uint8(128))
    last_axis = constant("last_axis", np.array([-1]))
    gelu_dip = constant("gelu_dip", np.float32(0.17))  # GELU gives nothing lower than minus this.
    gelus = {node.output[0] for node in graph.node if node.op_type == "Gelu"}
    nodes: list[onnx.NodeProto] = []
    prepared: set[str] = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights or not node.name.startswith("/transformer/"):
            nodes.append(node)
            continue
        (source, name), (target,) = node.input, node.output
        if source not in prepared:
            prepared.add(source)
            if source not in gelus:
                nodes += [
                    helper.make_node("ReduceMin", [source, last_axis], [f"{source}.low"]),
                    helper.make_node("Neg", [f"{source}.low"], [f"{source}.dip"]),
                ]
            nodes += [
                helper.make_node("ReduceMax", [source, last_axis], [f"{source}.high"]),
                helper.make_node(
                    "Max", [f"{source}.high", gelu_dip if source in gelus else f"{source}.dip"], [f"{source}.scale"]
                ),
                helper.make_node("Reciprocal", [f"{source}.scale"], [f"{source}.shrink"]),
                helper.make_node("Mul", [source, f"{source}.shrink"], [f"{source}.unit"]),
                helper.make_node("QuantizeLinear", [f"{source}.unit", step, zero], [f"{source}.bytes"]),
            ]
        weight = numpy_helper.to_array(weights[name])
        scale = np.abs(weight).max(0).clip(min=1e-12) / _WEIGHT_RANGE
        rounded = constant(f"{target}.weight", (weight / scale).round().astype(np.int8))
        operands = [f"{source}.bytes", rounded, step, constant(f"{target}.weight_scale", scale), zero]
        nodes += [
            helper.make_node("MatMulIntegerToFloat", operands, [f"{target}.raw"], domain="com.microsoft"),
            helper.make_node("Mul", [f"{target}.raw", f"{source}.scale"], [target]),
        ]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name in used]
    model.graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
