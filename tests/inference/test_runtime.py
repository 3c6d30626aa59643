import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import thnet
from thnet import Matcher, THNetError
from thnet.inference.probabilities import softmax
from thnet.inference.runtime import TorchRuntime, choose_device
from thnet.inference.weights import load_network, pack_weights, unpack_weights
from thnet.training.corpus import Corpus
from thnet.training.examples import Example

PAIR = ("怎么还款", "如何还钱")


def on_torch(matcher):
    return Matcher(matcher.checkpoint, matcher.inputs, TorchRuntime(matcher.checkpoint, "cpu"))


@pytest.mark.parametrize(("runtime", "tolerance"), [("onnx", 0.02), ("torch", 0.001)])
def test_a_runtime_gives_the_scores_of_the_training_network(matcher, pairs, runtime, tolerance):
    """ONNX Runtime's encoder multiplies in 8 bits, hence its tolerance."""
    corpus = Corpus.read(matcher.inputs, [Example(*pair, 0, matcher.task.name) for pair in pairs])
    with torch.no_grad():
        logits = load_network(matcher.checkpoint)(corpus.lesson(np.arange(len(pairs))).batch).logits.numpy()
    scorer = matcher if runtime == "onnx" else on_torch(matcher)
    for name, task in matcher.tasks.items():
        expected = softmax(task.scale * logits[:, matcher.checkpoint.config.columns[name]] + task.bias)
        found = np.array([list(score.probabilities.values()) for score in scorer.with_task(name).score(pairs)])
        assert np.abs(found - expected).max() < tolerance
        assert np.abs(found - expected).mean() < expected.std(0).mean() / 10


def test_the_exported_comparison_is_exact(matcher, pairs):
    firsts, seconds = (matcher.encode(side) for side in zip(*pairs, strict=True))
    np.testing.assert_allclose(matcher.compare(firsts, seconds), on_torch(matcher).compare(firsts, seconds), atol=1e-5)


def test_a_damaged_cache_is_built_again(paper, tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_CACHE", str(tmp_path))
    Matcher.load(paper.folder, device="cpu")
    sizes = {path: path.stat().st_size for path in tmp_path.iterdir()}
    assert sizes
    for path in sizes:
        path.write_bytes(path.read_bytes()[:1000])
    assert Matcher.load(paper.folder, device="cpu").score([PAIR]) == paper.score([PAIR])
    assert {path: path.stat().st_size for path in tmp_path.iterdir()} == sizes


def test_scoring_with_a_built_cache_imports_nothing_heavy(base):
    script = f"""
import json, sys, thnet
(score,) = thnet.Matcher.load(sys.argv[1], device="cpu").score([{PAIR!a}])
print(json.dumps([score.probability, list(sys.modules)]))
"""
    probability, modules = json.loads(subprocess.check_output([sys.executable, "-c", script, base.folder]))
    assert probability == base.score([PAIR])[0].probability
    assert not {"torch", "transformers", "pandas", "sklearn", "streamlit"} & set(modules)


def test_large_matrices_are_stored_in_a_byte_a_weight():
    torch.manual_seed(0)
    layer = torch.nn.Linear(200, 200).requires_grad_(False)
    layer.weight[0], layer.weight[1] = 0, 1000 * layer.weight[1]
    packed = pack_weights(layer)
    restored = unpack_weights(packed)
    assert len(packed) < 1.1 * layer.weight.numel()
    assert torch.equal(restored["bias"], layer.bias)
    assert ((restored["weight"] - layer.weight).abs() <= layer.weight.abs().amax(1, keepdim=True) / 250).all()


@pytest.mark.skipif(torch.cuda.is_available(), reason="This machine has a GPU.")
def test_without_a_gpu_auto_is_the_cpu_and_cuda_is_refused():
    assert choose_device("auto") == "cpu"
    with pytest.raises(THNetError, match="no CUDA device"):
        choose_device("cuda")


def test_onnx_runtimes_telemetry_is_off_before_it_can_be_imported():
    script = "import os, sys, thnet; print(os.environ.get('ORT_DISABLE_TELEMETRY'), 'onnxruntime' in sys.modules)"
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).split() == [b"1", b"False"]


@pytest.mark.parametrize("value", ["0", "-1", "two"])
def test_a_thread_count_that_cannot_be_is_named(paper, monkeypatch, value):
    monkeypatch.setenv("THNET_THREADS", value)
    with pytest.raises(THNetError, match="THNET_THREADS"):
        paper.score([PAIR])


def test_a_change_to_the_models_code_is_compiled_anew(tiny_paper, tmp_path):
    package = shutil.copytree(Path(thnet.__file__).parent, tmp_path / "thnet")
    code = f"import thnet; print(thnet.Matcher.load({str(tiny_paper)!r}).score([{PAIR!r}])[0].probability)"
    network = package / "model" / "network.py"
    network.write_text(network.read_text("utf-8").replace("(self.head(sides),", "(-self.head(sides),"), "utf-8")
    usual = Matcher.load(tiny_paper).score([PAIR])[0].probability  # The unchanged code's graphs are now cached.
    changed = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True).stdout
    assert float(changed) != pytest.approx(usual)
