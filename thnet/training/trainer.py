"""From labelled pairs to a checkpoint folder."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from thnet.analysis.tuned_pairs import HISTORY_KEY, TunedPairs
from thnet.inference.checkpoint import require_replaceable, write_checkpoint
from thnet.inference.weights import pack_weights, unpack_weights
from thnet.knowledge.lexicon import Words
from thnet.messages import THNetError
from thnet.model.inputs import Inputs
from thnet.training import hardware
from thnet.training.building import build
from thnet.training.card import model_card
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.loop import Watch, fit
from thnet.training.settings import Design, Settings
from thnet.training.splits import Splits
from thnet.training.validation import measure, predict_logits


def train_model(
    data: Splits,
    design: Design,
    settings: Settings,
    folder: Path,
    *,
    words: Words | None = None,
    notes: str = "",
    replayed: Sequence[Example] = (),
    tuned: TunedPairs | None = None,
    watch: Watch | None = None,
) -> dict[str, Any]:
    """Train, write the checkpoint and return its history. After a kill, the same call goes on where it was.

    replayed: pairs that are trained on beside `data.train`, but are not the user's.
    tuned: the pairs that the model must never be tested on. A recipe for a shipped model records none.
    """
    require_replaceable(folder)
    if settings.loss == "cosent" and not all(task.two_way for task in data.tasks):
        raise THNetError("CoSENT and implied pairs need two classes; this data has three.")
    folder = folder.resolve()
    resume_folder = folder.with_name(f".{folder.name}.resume")
    device = hardware.training_device(settings.device)
    inputs, network = build(design, data.tasks, data.train, seed=settings.seed, words=words)
    train, dev, test = (Corpus.read(inputs, examples) for examples in ([*data.train, *replayed], data.dev, data.test))
    if not train or not dev:
        raise THNetError(
            "No pair is short enough: a sentence may have {limit} characters.", limit=inputs.config.max_length
        )
    if design.fresh_head:
        train, dev = (corpus.encoded_by(network.encoder.to(device)) for corpus in (train, dev))
    with hardware.process_group(device):
        result = fit(network, train, dev, settings, resume_folder=resume_folder, watch=watch)
        leader = hardware.rank() == 0
    weights = pack_weights(network)
    network.load_state_dict(unpack_weights(weights))  # Test what is stored.
    history = {
        "data": data.name,
        "pairs": len(train) - len(replayed),
        "replayed": len(replayed),
        "skipped": sum(corpus.skipped for corpus in (train, dev, test)),
        "design": asdict(design)
        | {key: _last_part(getattr(design, key)) for key in ("encoder", "start_from", "lexicon")},
        "settings": asdict(settings),
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "a CPU",
        "seconds": result.seconds,
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "gamma": network.gamma.item(),
        "dev": result.dev,
        "test": measure(predict_logits(network, test), test, result.tasks) if test else {},
        "points": result.points,
        HISTORY_KEY: (tuned or TunedPairs()).stored(),
    }
    if leader:
        inputs = Inputs(replace(inputs.config, tasks=result.tasks), inputs.segmenter, inputs.tokenizer, inputs.lexicon)
        write_checkpoint(folder, inputs, weights=weights, history=history, card=model_card(inputs, history, notes))
        shutil.rmtree(resume_folder, ignore_errors=True)
    return history


def _last_part(source: str | None) -> str | None:
    """A checkpoint gets passed on, so it names what it was made from without the user's folders."""
    return Path(source).name if source and Path(source).exists() else source
