"""The pairs that a model and its ancestors were tuned on. A checkpoint keeps them as hashes, never as text."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from thnet.inference.catalogue import SHIPPED, find_model
from thnet.inference.checkpoint import Checkpoint
from thnet.messages import Message
from thnet.text.normaliser import normalise

HISTORY_KEY = "tuned_pairs"
TUNED_ON = Message("a pair that the model was tuned on")
UNRECORDED = Message(
    "This model comes from training by THNet 1.1 or earlier, which kept no record of its pairs. If some of them are "
    "among these, they are not held out and the figures run high. To be sure, measure on newer pairs, or tune base "
    "again on all of yours."
)

# A mark between two digits stays: 3.5 is not 35.
_PUNCTUATION = regex.compile(r"(?<!\d)[\p{P}\s~]|[\p{P}\s~](?!\d)")
_STORED_HASH = np.dtype("<u8")


def bare_form(text: str) -> str:
    """The normal form without punctuation and spaces."""
    return _PUNCTUATION.sub("", normalise(text))


def pair_hash(bare_forms: Iterable[str], *, salt: str = "") -> int:
    """64 bits that are the same for either order, on every machine. Checkpoints store them, so they must not change."""
    content = "\n".join(sorted(bare_forms)).encode()
    return int.from_bytes(hashlib.blake2b(content, digest_size=8, salt=salt.encode()).digest())


@dataclass(frozen=True)
class TunedPairs:
    trained: frozenset[int] = frozenset()
    dev: frozenset[int] = frozenset()  # These chose an epoch and a calibration.
    complete: bool = True  # False if a model in the line has no record

    @classmethod
    def of(cls, *checkpoints: Checkpoint) -> TunedPairs:
        """What any of these models was tuned on. The shipped ones have seen none of a user's pairs."""
        found = cls()
        for checkpoint in checkpoints:
            if stored := checkpoint.history().get(HISTORY_KEY):
                found |= cls(_unpack(stored["trained"]), _unpack(stored["dev"]), stored["complete"])
            elif not _is_shipped(checkpoint):
                found |= cls(complete=False)
        return found

    def __or__(self, other: TunedPairs) -> TunedPairs:
        return TunedPairs(self.trained | other.trained, self.dev | other.dev, self.complete and other.complete)

    def holds(self, pairs: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
        """For each pair of sentences, whether it must stay out of the model's figures."""
        if not self.trained:
            return np.zeros(len(pairs), bool)
        hashes = (pair_hash(map(bare_form, pair)) for pair in pairs)
        return np.array([found in self.trained or found in self.dev for found in hashes], bool)

    @property
    def caution(self) -> Message | None:
        """What to say beside the model's figures, if anything."""
        return None if self.complete else UNRECORDED

    def stored(self) -> dict[str, Any]:
        """For the checkpoint's history, under `HISTORY_KEY`."""
        return {"trained": _pack(self.trained), "dev": _pack(self.dev), "complete": self.complete}


def _is_shipped(checkpoint: Checkpoint) -> bool:
    return any(Checkpoint.open(find_model(name)).checksums == checkpoint.checksums for name in SHIPPED)


def _pack(hashes: frozenset[int]) -> str:
    return base64.b64encode(np.array(sorted(hashes), _STORED_HASH).tobytes()).decode()


def _unpack(text: str) -> frozenset[int]:
    return frozenset(np.frombuffer(base64.b64decode(text), _STORED_HASH).tolist())
