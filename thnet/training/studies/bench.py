"""Performing runs on one split of the data."""

from __future__ import annotations

import random
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.metrics import f1_score
from torch import nn

from thnet.inference.probabilities import decide
from thnet.knowledge.lexicon import Words
from thnet.model.baselines.cross_encoder import CrossEncoder
from thnet.model.baselines.drcn import DRCN
from thnet.model.baselines.dssm import DSSM
from thnet.model.baselines.floors import Majority, TfidfRegression
from thnet.model.baselines.mwan import MwAN
from thnet.model.config import NetworkConfig
from thnet.model.inputs import Inputs
from thnet.model.network import Network
from thnet.text.normaliser import normalise
from thnet.training import hardware
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.loop import Watch, fit
from thnet.training.studies.runs import Model, Outcome, Recipe, pack_bits
from thnet.training.trainer import Data
from thnet.training.validation import predict_logits, predict_probabilities

_FLOORS: dict[str, type[Majority | TfidfRegression]] = {"majority": Majority, "tfidf": TfidfRegression}
_READING: dict[str, dict[str, Any]] = {
    "dssm": {"knowledge": "none", "segmenter": "characters"},
    "mwan": {"knowledge": "none"},
    "drcn": {"knowledge": "none", "head": "rich"},  # The rich head's inputs mark identical words.
    "cross-encoder": {"knowledge": "none"},
}


def usable(examples: Sequence[Example], limit: int = NetworkConfig.max_length) -> list[Example]:
    """The pairs that every model can take, so that all are trained and tested on the same ones."""
    fits = {text: 0 < len(normalise(text)) <= limit for text in {text for e in examples for text in e[:2]}}
    return [example for example in examples if fits[example.first] and fits[example.second]]


def sample(examples: Sequence[Example], most: int) -> list[Example]:
    """A fixed random choice of at most so many, in random order."""
    return random.Random(0).sample(examples, len(examples))[:most]


class Bench:
    """Runs recipes on one task's usable pairs. Runs that read text alike share its reading and its encoding."""

    def __init__(self, data: Data, *, words: Words | None = None) -> None:
        self.data, self.words = data, words
        self._corpora: dict[tuple[object, ...], list[Corpus]] = {}

    def run(self, recipe: Recipe, *, resume_folder: Path | None = None, watch: Watch | None = None) -> Outcome:
        train = self.data.train[: max(1, round(recipe.share * len(self.data.train)))]
        if recipe.model in _FLOORS:
            return self._run_floor(recipe.model, train)
        device = hardware.training_device(recipe.settings.device)
        design = replace(recipe.design, **_READING.get(recipe.model, {}))
        inputs, network = build(design, self.data.tasks, train, seed=recipe.settings.seed, words=self.words)
        model = _model(recipe.model, inputs, network)
        parameters = sum(weight.numel() for weight in model.parameters())
        # A vocabulary from scratch depends on the training pairs; a pretrained one does not.
        reading = (design.encoder, design.start_from, design.fresh_head, design.segmenter)
        key = reading if design.pretrained else (*reading, design.min_count, design.lexicon, len(train))
        if key not in self._corpora:
            corpora = [Corpus.read(inputs, examples) for examples in (self.data.train, self.data.dev, self.data.test)]
            if design.fresh_head:
                corpora = [corpus.encoded_by(network.encoder.to(device)) for corpus in corpora]
            self._corpora = dict(list(self._corpora.items())[-1:]) | {key: corpora}
        whole, dev, test = (replace(corpus, inputs=inputs) for corpus in self._corpora[key])
        if design.fresh_head:
            del network.encoder  # Its work is done; the loop would copy and save it at every check.
        result = fit(model, _first(whole, len(train)), dev, recipe.settings, resume_folder=resume_folder, watch=watch)
        (task,) = result.tasks
        return self._outcome(
            decide(predict_probabilities(predict_logits(model, test), test, task), task),
            dev_accuracy=next(iter(result.dev.values()))["accuracy"],
            train_pairs=len(train),
            parameters=parameters,
            seconds=result.seconds,
            device=torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU",
            points=result.points,
        )

    def _run_floor(self, model: Model, train: list[Example]) -> Outcome:
        started = time.monotonic()
        floor = _FLOORS[model]([e[:2] for e in train], [e.label for e in train])
        seconds = time.monotonic() - started
        dev, test = (floor.predict([e[:2] for e in examples]) for examples in (self.data.dev, self.data.test))
        return self._outcome(
            test,
            dev_accuracy=float(np.mean(dev == [example.label for example in self.data.dev])),
            train_pairs=len(train),
            parameters=floor.parameters,
            seconds=seconds,
            device="CPU",
        )

    def _outcome(self, verdicts: NDArray[np.intp], **facts: Any) -> Outcome:
        truth = np.array([example.label for example in self.data.test])
        average = "binary" if self.data.tasks[0].two_way else "macro"
        return Outcome(
            accuracy=float(np.mean(truth == verdicts)),
            f1=float(f1_score(truth, verdicts, average=average, zero_division=0)),
            test_pairs=len(truth),
            bits=pack_bits(truth == verdicts),
            **facts,
        )


def _model(name: Model, inputs: Inputs, network: Network) -> nn.Module:
    match name:
        case "dssm":
            return DSSM(inputs.config)
        case "mwan":
            return MwAN(inputs.config)
        case "drcn":
            return DRCN(inputs.config, list(map(inputs.tokenizer.id_to_token, range(inputs.config.vocabulary_size))))
        case "cross-encoder":
            return CrossEncoder(network.encoder.transformer, inputs.config.classes)
    return network


def _first(corpus: Corpus, count: int) -> Corpus:
    parts = {name: getattr(corpus, name)[:count] for name in ("examples", "pairs", "targets", "columns")}
    return replace(corpus, **parts)
