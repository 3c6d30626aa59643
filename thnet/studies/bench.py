"""Performing runs on one split of the data."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from thnet.inference.matcher import Matcher
from thnet.inference.probabilities import decide
from thnet.knowledge.lexicon import Words
from thnet.model.baselines.cross_encoder import CrossEncoder
from thnet.model.baselines.drcn import DRCN
from thnet.model.baselines.dssm import DSSM
from thnet.model.baselines.floors import Majority, Pairs, TfidfRegression
from thnet.model.baselines.mwan import MwAN
from thnet.model.encoders import WordEncoder
from thnet.model.inputs import Inputs
from thnet.model.network import Network
from thnet.studies.runs import ModelKind, RunPlan, RunResult, pack_bits
from thnet.training import hardware
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.loop import Watch, fit
from thnet.training.settings import Design
from thnet.training.splits import Splits
from thnet.training.validation import f1, predict_logits, predict_probabilities, verdicts_of

_FLOORS: dict[str, type[Majority | TfidfRegression]] = {"majority": Majority, "tfidf": TfidfRegression}
_READING: dict[str, dict[str, Any]] = {
    "dssm": {"knowledge": "none", "segmenter": "characters"},
    "mwan": {"knowledge": "none"},
    "drcn": {"knowledge": "none", "head": "rich"},  # The rich head's inputs mark identical words.
    "cross-encoder": {"knowledge": "none"},
}


class Bench:
    """Performs runs on one task's usable pairs. Runs that read text alike share its reading and its encoding."""

    def __init__(self, data: Splits, *, words: Words | None = None) -> None:
        self.data, self.words = data, words
        self._corpora: dict[tuple[object, ...], list[Corpus]] = {}

    def run(self, plan: RunPlan, *, resume_folder: Path | None = None, watch: Watch | None = None) -> RunResult:
        train = self.data.train[: max(1, round(plan.share * len(self.data.train)))]
        if plan.model in _FLOORS:
            started = time.monotonic()
            floor = _FLOORS[plan.model]([example.pair for example in train], [example.label for example in train])
            seconds = time.monotonic() - started
            return self._score(floor.predict, train_pairs=len(train), parameters=floor.parameters, seconds=seconds)
        if plan.model == "unchanged":
            return self._run_unchanged(plan.design)
        return self._train(plan, train, resume_folder, watch)

    def _train(self, plan: RunPlan, train: list[Example], resume_folder: Path | None, watch: Watch | None) -> RunResult:
        device = hardware.training_device(plan.settings.device)
        design = replace(plan.design, **_READING.get(plan.model, {}))
        words = self.words if plan.own_words else None
        inputs, network = build(design, self.data.tasks, train, seed=plan.settings.seed, words=words)
        model = _model(plan.model, inputs, network)
        parameters = sum(weight.numel() for weight in model.parameters())
        whole, dev, test = self._read(inputs, network.encoder.to(device) if design.fresh_head else None)
        if design.fresh_head:
            del network.encoder  # Its work is done; the loop would copy and save it at every check.
        result = fit(model, _first(whole, len(train)), dev, plan.settings, resume_folder=resume_folder, watch=watch)
        (task,) = result.tasks
        if inputs.config.knowledge == "none":  # γ multiplies nothing, so its curve would mislead.
            for point in result.points:
                point.pop("gamma", None)
        return self._result(
            decide(predict_probabilities(predict_logits(model, test), test, task), task),
            dev_accuracy=next(iter(result.dev.values()))["accuracy"],
            train_pairs=len(train),
            parameters=parameters,
            seconds=result.seconds,
            device=torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU",
            points=result.points,
        )

    def _read(self, inputs: Inputs, frozen: WordEncoder | None) -> list[Corpus]:
        """Train, dev and test. A study has one frozen encoder, so its presence is enough for the key."""
        key = (inputs.segmenter.name, inputs.segmenter.words, inputs.tokenizer.to_str(), frozen is None)
        if key not in self._corpora:
            corpora = [Corpus.read(inputs, examples) for examples in (self.data.train, self.data.dev, self.data.test)]
            self._corpora[key] = [corpus.encoded_by(frozen) for corpus in corpora] if frozen else corpora
        return [replace(corpus, inputs=inputs) for corpus in self._corpora[key]]

    def _run_unchanged(self, design: Design) -> RunResult:
        task = self.data.tasks[0].name
        matcher = Matcher.load(design.start_from or "", task=task, words=self.words, lexicon=design.lexicon)
        parameters = matcher.checkpoint.history()["parameters"]
        return self._score(partial(verdicts_of, matcher), train_pairs=0, parameters=parameters, seconds=0.0)

    def _score(self, predict: Callable[[Pairs], NDArray[np.intp]], **facts: Any) -> RunResult:
        dev, test = (predict([example.pair for example in examples]) for examples in (self.data.dev, self.data.test))
        dev_accuracy = float(np.mean(dev == [example.label for example in self.data.dev]))
        return self._result(test, dev_accuracy=dev_accuracy, device="CPU", **facts)

    def _result(self, verdicts: NDArray[np.intp], **facts: Any) -> RunResult:
        truth = np.array([example.label for example in self.data.test])
        return RunResult(
            accuracy=float(np.mean(truth == verdicts)),
            f1=f1(truth, verdicts, self.data.tasks[0]),
            test_pairs=len(truth),
            bits=pack_bits(truth == verdicts),
            **facts,
        )


def _model(name: ModelKind, inputs: Inputs, network: Network) -> nn.Module:
    match name:
        case "dssm":
            return DSSM(inputs.config)
        case "mwan":
            return MwAN(inputs.config)
        case "drcn":
            ids = inputs.tokenizer.get_vocab()
            return DRCN(inputs.config, sorted(ids, key=ids.__getitem__))
        case "cross-encoder":
            return CrossEncoder(network.encoder.transformer, inputs.config.classes)
    return network


def _first(corpus: Corpus, count: int) -> Corpus:
    parts = {name: getattr(corpus, name)[:count] for name in ("examples", "pairs", "targets", "columns")}
    return replace(corpus, **parts)
