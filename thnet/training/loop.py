"""The one training loop, for any module that turns a `Batch` into an `Output`."""

from __future__ import annotations

import copy
import hashlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from thnet.messages import THNetError
from thnet.model.config import Task
from thnet.paths import atomic
from thnet.training import hardware
from thnet.training.corpus import Corpus
from thnet.training.course import Course, PairCourse, corpus_digest
from thnet.training.settings import Settings
from thnet.training.validation import Figures, calibrate, measure, predict_logits

# step, epoch, loss, learning_rate and gamma; after a check on dev also dev_accuracy, dev_f1 and dev_loss.
Point = dict[str, float]
Watch = Callable[[int, int, list[Point]], None]  # Steps done, steps planned, and the curves so far

_MILESTONES = (20, 50, 80, 100, 150)  # The paper halves the rate here, read as parts of a run of 200 (Fig. 4).
_WARM_UP = 0.06  # Of a linear schedule
_WARM_UP_STEPS = 30  # Of a constant one
_POINTS = 100
_SAVE_SECONDS = 60


@dataclass
class LoopState:
    """How far a run has come."""

    step: int = 0
    seconds: float = 0.0
    stale_checks: int = 0
    best: tuple[float, float] = (-1.0, 0.0)  # Dev accuracy, and the negated loss to break ties
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    points: list[Point] = field(default_factory=list)


@dataclass(frozen=True)
class Fit:
    tasks: tuple[Task, ...]  # Calibrated on dev
    dev: Figures
    points: list[Point]
    seconds: float


def fit(
    model: nn.Module,
    train: Corpus | Course,
    dev: Corpus,
    settings: Settings,
    *,
    resume_folder: Path | None = None,
    watch: Watch | None = None,
) -> Fit:
    """Train `model` and leave it with the weights that did best on dev.

    The run's state is kept in `resume_folder`, and the same call picks it up. A module with a true `pretrained`
    attribute has its `transformer` trained at the lower rate.
    """
    device = hardware.training_device(settings.device)
    course = PairCourse(train, settings) if isinstance(train, Corpus) else train
    run = _Run(model.to(device), course, dev, settings, device)
    state_file = resume_folder / f"{run.fingerprint()}.pt" if resume_folder else None
    if state := hardware.from_leader(_read_state(state_file)):
        run.restore(state)
    saved = time.monotonic()
    for checked in run.steps():
        if state_file and hardware.rank() == 0 and (checked or time.monotonic() - saved > _SAVE_SECONDS):
            with atomic(state_file) as draft, draft.open("wb") as file:
                torch.save(run.state(), file)
            saved = time.monotonic()
        if watch:
            watch(run.record.step, run.planned, run.record.points)
    model.load_state_dict(run.record.best_weights)
    logits = predict_logits(model, dev)
    tasks = calibrate(logits, dev)
    return Fit(tasks, measure(logits, dev, tasks), run.record.points, run.record.seconds)


def rate_factor(schedule: str, step: int, steps: int) -> float:
    """The share of the full learning rate at a step, counted from 0."""
    if schedule == "constant":
        return min((step + 1) / _WARM_UP_STEPS, 1)
    if schedule == "multistep":
        return 0.5 ** sum(200 * step >= milestone * steps for milestone in _MILESTONES)
    return min((step + 1) / (_WARM_UP * steps + 1), (steps - step) / ((1 - _WARM_UP) * steps))


class _Run:
    def __init__(self, model: nn.Module, course: Course, dev: Corpus, settings: Settings, device: torch.device) -> None:
        self.model, self.course, self.dev, self.settings, self.device = model, course, dev, settings, device
        if device.type == "cpu":
            for transformer in _pretrained(model):  # On short sentences, the fused kernel's backward pass is slower.
                transformer.set_attn_implementation("eager")
        self.per_epoch = course.steps_per_epoch
        self.planned = self.per_epoch * settings.epochs
        self.record = LoopState()
        self.averaged = copy.deepcopy(model)
        self.trained, self.means = ([p for p in m.parameters() if p.requires_grad] for m in (model, self.averaged))
        self.optimizer = torch.optim.AdamW(_parameter_groups(model, settings), fused=True)
        self.scaler = torch.GradScaler(device.type, enabled=hardware.precision(device) == torch.float16)
        self.forward = model
        if hardware.world_size() > 1:
            self.forward = nn.parallel.DistributedDataParallel(model, find_unused_parameters=True)

    def steps(self) -> Iterator[bool]:
        """Take the remaining steps; after each, yield whether dev was checked."""
        record, settings = self.record, self.settings
        recent: list[Tensor] = []
        checks = set(np.linspace(0, self.planned, settings.epochs * settings.checks_per_epoch + 1).round().tolist())
        clock = time.monotonic()
        for lesson in self._lessons():
            if record.stale_checks >= settings.patience:
                return
            recent.append(self._learn(lesson))
            record.step += 1
            checked = record.step in checks
            if checked or record.step % max(1, self.planned // _POINTS) == 0:
                record.points.append(self._point(recent) | (self._check() if checked else {}))
                recent = []
            now = time.monotonic()
            record.seconds += now - clock
            clock = now
            yield checked

    def _lessons(self) -> Iterator[Any]:
        first_epoch, done = divmod(self.record.step, self.per_epoch)
        for epoch in range(first_epoch, self.settings.epochs):
            yield from self.course.lessons(epoch, skip=done if epoch == first_epoch else 0)

    def _learn(self, lesson: Any) -> Tensor:
        step, settings = self.record.step, self.settings
        # Seeding each step lets a resumed run repeat the dropout of an unbroken one.
        torch.manual_seed(hash((settings.seed, step, hardware.rank())) % 2**63)
        for group in self.optimizer.param_groups:
            group["lr"] = group["full_lr"] * rate_factor(settings.schedule, step, self.planned)
        if not self.model.training:
            self.forward.train()
        loss = self.course.loss(self.forward, lesson, self.device)
        self.optimizer.zero_grad()
        self.scaler.scale(loss).backward()
        self.scaler.unscale_(self.optimizer)
        nn.utils.clip_grad_norm_(self.trained, 1.0, foreach=True)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        window = max(1.0, min(settings.averaging * self.planned, (step + 1) / 5))
        get_ema_multi_avg_fn(1 - 1 / window)(self.means, self.trained, None)
        return loss.detach()

    def _point(self, recent: list[Tensor]) -> Point:
        point = {
            "step": self.record.step,
            "epoch": self.record.step / self.per_epoch,
            "loss": torch.stack(recent).mean().item(),
            "learning_rate": self.optimizer.param_groups[0]["lr"],
        }
        if not np.isfinite(point["loss"]):
            raise THNetError("Training diverged: the loss is no longer a number. Use a lower learning rate.")
        gamma = getattr(self.model, "gamma", None)
        return point if gamma is None else point | {"gamma": gamma.item()}

    def _check(self) -> Point:
        for mean, buffer in zip(self.averaged.buffers(), self.model.buffers(), strict=True):
            mean.copy_(buffer)
        logits = predict_logits(self.averaged, self.dev)
        figures = hardware.from_leader(measure(logits, self.dev, calibrate(logits, self.dev))).values()
        point = {f"dev_{name}": fmean(source[name] for source in figures) for name in ("accuracy", "f1", "loss")}
        self.record.stale_checks += 1
        if (score := (point["dev_accuracy"], -point["dev_loss"])) > self.record.best:
            self.record.best, self.record.stale_checks = score, 0
            self.record.best_weights = copy.deepcopy(self.averaged.state_dict())
        return point

    def fingerprint(self) -> str:
        """Differs between runs whose states must not be mixed."""
        inputs = self.dev.inputs
        own_words = (inputs.lexicon.own, inputs.lexicon.same_as)
        recipe = (replace(self.settings, device=""), inputs.config, inputs.lexicon, own_words, self.model)
        digest = hashlib.sha256(repr(recipe).encode())
        digest.update(self.course.digest() + corpus_digest(self.dev))
        for weight in self.model.parameters():  # Tells one starting checkpoint from another.
            digest.update(weight.detach().flatten()[:8].cpu().numpy().tobytes())
        return digest.hexdigest()[:16]

    def _parts(self) -> dict[str, Any]:
        return {"model": self.model, "averaged": self.averaged, "optimizer": self.optimizer, "scaler": self.scaler}

    def state(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts().items()} | {"record": vars(self.record)}

    def restore(self, state: dict[str, Any]) -> None:
        self.record = LoopState(**state["record"])
        for name, part in self._parts().items():
            if state[name]:
                part.load_state_dict(state[name])


def _read_state(file: Path | None) -> dict[str, Any] | None:
    if file is None or not file.is_file():
        return None
    try:
        return dict(torch.load(file, map_location="cpu", weights_only=True))
    except Exception:  # A garbled state raises many kinds of error. It costs the progress, not the run.
        return None


def _pretrained(model: nn.Module) -> list[Any]:
    return [module.transformer for module in model.modules() if getattr(module, "pretrained", False)]


def _parameter_groups(model: nn.Module, settings: Settings) -> list[dict[str, Any]]:
    """The first group has the main learning rate."""
    pretrained = {id(weight) for transformer in _pretrained(model) for weight in transformer.parameters()}
    groups: dict[tuple[float, float], list[nn.Parameter]] = {(settings.learning_rate, settings.weight_decay): []}
    for name, weight in model.named_parameters():
        rate = settings.pretrained_learning_rate if id(weight) in pretrained else settings.learning_rate
        key = (settings.gamma_learning_rate if name == "gamma" else rate, settings.weight_decay * (weight.ndim > 1))
        if weight.requires_grad:
            groups.setdefault(key, []).append(weight)
    return [{"params": weights, "full_lr": rate, "weight_decay": decay} for (rate, decay), weights in groups.items()]
