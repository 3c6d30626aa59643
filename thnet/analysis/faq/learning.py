"""Learning an FAQ, and keeping the result as plain arrays under a name that its content decides."""

from __future__ import annotations

import hashlib
import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from thnet.analysis.faq.calibration import PRIOR, Calibration
from thnet.analysis.faq.evidence import Evidence, Learnt
from thnet.analysis.faq.phrasings import EncodedPhrasings, Phrasings, WordVectors
from thnet.analysis.faq.trials import FOLDS, askable_rows, run_trials
from thnet.analysis.shortlist import Progress
from thnet.cache import cached
from thnet.inference.matcher import Matcher
from thnet.messages import Message

INSIDE_TRIALS, OUTSIDE_TRIALS = 400, 200  # Questions that the calibration asks, at most.
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


@dataclass(frozen=True)
class Lesson:
    """All that takes time to work out from an FAQ."""

    vectors: WordVectors
    learnt: Learnt
    calibration: Calibration


def learn(matcher: Matcher, phrasings: Phrasings, *, keep: Path | None, progress: Progress) -> Lesson:
    """keep: a folder that may hold the result already, and else gets it."""
    if keep is None:
        return _learn(matcher, phrasings, progress)

    def build() -> bytes:
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **dict(_flatten(_learn(matcher, phrasings, progress), "lesson")))
        return file.getvalue()

    with np.load(io.BytesIO(cached(_name(matcher, phrasings), build, folder=keep))) as arrays:
        return _assemble(Lesson, arrays, "lesson")


def can_calibrate(phrasings: EncodedPhrasings) -> bool:
    """Whether trials say anything. With few entries, those left out cannot stand for all else that is asked."""
    return bool(np.count_nonzero(phrasings.sizes) >= FOLDS and askable_rows(phrasings).any())


def _learn(matcher: Matcher, phrasings: Phrasings, progress: Progress) -> Lesson:
    vectors = WordVectors.encode(matcher, phrasings.written, progress)
    progress(0, None, Message("Learning the FAQ"))
    encoded = EncodedPhrasings(matcher, phrasings, vectors)
    calibration = PRIOR
    if can_calibrate(encoded):
        trials = list(run_trials(encoded, inside=INSIDE_TRIALS, outside=OUTSIDE_TRIALS, progress=progress))
        right = np.concatenate([trial.right for trial in trials])
        calibration = PRIOR.adapted(Evidence.join([trial.evidence for trial in trials]), right)
    return Lesson(vectors, Learnt.fit(encoded, np.arange(len(phrasings.texts))), calibration)


def _name(matcher: Matcher, phrasings: Phrasings) -> str:
    """It changes with the FAQ, the model, its task and words, and the code that learns."""
    code = [file.read_text(encoding="utf-8") for file in sorted(Path(__file__).parent.glob("*.py"))]
    described = json.dumps([matcher.fingerprint, code, phrasings.written, phrasings.owners, phrasings.numbers])
    return hashlib.sha256(described.encode()).hexdigest()[:32] + "-faq"


def _flatten(value: Any, path: str) -> Iterator[tuple[str, np.ndarray]]:
    """The arrays in a tree of dataclasses and sparse matrices, each by its path."""
    if isinstance(value, np.ndarray | tuple):
        yield path, np.asarray(value)
        return
    for name in [field.name for field in fields(value)] if is_dataclass(value) else _SPARSE_PARTS:
        yield from _flatten(getattr(value, name), f"{path}.{name}")


def _assemble(kind: Any, arrays: Mapping[str, np.ndarray], path: str) -> Any:
    if kind is np.ndarray:
        return arrays[path]
    if kind is csr_array:
        *parts, shape = (arrays[f"{path}.{name}"] for name in _SPARSE_PARTS)
        return csr_array(tuple(parts), shape=tuple(shape))
    return kind(**{name: _assemble(part, arrays, f"{path}.{name}") for name, part in get_type_hints(kind).items()})
