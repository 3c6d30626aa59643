"""The JSON files in a job's folder."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from thnet.messages import Message
from thnet.paths import atomic

FORMAT = 1

State = Literal["queued", "running", "done", "failed", "cancelled", "interrupted"]


@dataclass(frozen=True)
class Spec:
    """What was asked for. It is written once."""

    kind: str  # module:function
    parameters: dict[str, Any]
    title: str | Message
    queue: str
    owner: str  # A digest, so that the folder does not give away the visitor's identity.
    created: float


@dataclass(frozen=True)
class Status:
    state: State
    stage: Message | None = None
    done: float = 0
    total: float | None = None
    rate: float | None = None  # Units of `done` a second, in this stage.
    seconds: float = 0  # Spent running.
    error: Message | None = None
    result: dict[str, Any] = field(default_factory=dict)  # What the job's function returned.

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def seconds_left(self) -> float | None:
        return max(self.total - self.done, 0) / self.rate if self.total and self.rate else None


_Record = TypeVar("_Record", Spec, Status)


def write_record(path: Path, record: Spec | Status) -> None:
    text = to_json({"format": FORMAT, **vars(record)})
    if not path.parent.is_dir():  # Writing must not bring a deleted job back.
        raise FileNotFoundError(path)
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def read_record(path: Path, kind: type[_Record]) -> _Record | None:
    """None if the file is missing, cut short or in another version's format."""
    try:
        fields = from_json(path.read_text(encoding="utf-8"))
        return kind(**fields) if fields.pop("format") == FORMAT else None
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return None


def to_json(value: Any) -> str:
    """JSON that keeps each `Message` translatable."""
    return json.dumps(value, default=_encode)


def from_json(text: str) -> Any:
    return json.loads(text, object_hook=_decode)


def _encode(value: Any) -> Any:
    if isinstance(value, Message):
        return {"$message": value.template, "$values": value.values}
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _decode(item: dict[str, Any]) -> Any:
    return Message(item["$message"], **item["$values"]) if item.keys() == {"$message", "$values"} else item
