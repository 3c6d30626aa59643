"""Versioned records: the one way in which THNet keeps structured data in a file."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict

from thnet.messages import Message, THNetError
from thnet.paths import atomic


class Record(BaseModel):
    """Checked fields, stored as JSON beside the number of their format.

    A field may be, or hold, a dataclass or a `Message`, which comes back translatable. A new field with a default needs
    no new format. For any other change, raise `FORMAT` and write `upgrade`.
    """

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)

    FORMAT: ClassVar[int] = 1

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        """The fields of `stored_format` as the next format has them. It is called for each step up to `FORMAT`."""
        return fields

    def stored_fields(self) -> dict[str, Any]:
        return {"format": self.FORMAT, **self.model_dump()}

    @classmethod
    def from_stored_fields(cls, stored: Mapping[str, Any], *, name: str) -> Self:
        """name: what an error calls the file."""
        try:
            fields = dict(stored)
            # Studies of format 1 call the number `format_version`.
            stored_format = fields.pop("format" if "format" in fields else "format_version")
            if stored_format > cls.FORMAT:
                raise THNetError("{file} comes from a newer THNet. Upgrade THNet to open it.", file=name)
            for step in range(max(stored_format, 1), cls.FORMAT):
                fields = cls.upgrade(fields, step)
            return cls.model_validate(fields)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise _damaged(name) from error

    def to_json(self, *, indent: int | None = None) -> str:
        return to_json(self.stored_fields(), indent=indent)

    @classmethod
    def from_json(cls, text: str | bytes, *, name: str) -> Self:
        try:
            stored = from_json(text)
        except (ValueError, TypeError) as error:
            raise _damaged(name) from error
        return cls.from_stored_fields(stored, name=name)

    def save(self, path: Path) -> None:
        """A reader finds the old file or the new one, never a part of either."""
        with atomic(path) as draft:
            draft.write_bytes(self.to_json().encode())

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            content = path.read_bytes()
        except OSError as error:
            raise THNetError("{file} cannot be read: {why}", file=str(path), why=error.strerror) from error
        return cls.from_json(content, name=str(path))

    @classmethod
    def load_or_none(cls, path: Path) -> Self | None:
        """For a record that can be made again: None if it is missing, damaged or of a newer format."""
        try:
            return cls.load(path)
        except THNetError:
            return None


def to_json(value: Any, *, indent: int | None = None) -> str:
    """JSON that keeps each `Message` translatable."""
    text = json.dumps(value, default=_encode, ensure_ascii=False, indent=indent)
    # A file name that is not UTF-8 holds lone surrogates, which become JSON's own escapes here.
    return text.encode(errors="backslashreplace").decode()


def from_json(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_decode)


def _encode(value: Any) -> Any:
    if isinstance(value, Message):
        return {"$message": value.template, "$values": value.values}
    return value.tolist() if hasattr(value, "tolist") else str(value)  # NumPy's values; paths and dates


def _decode(item: dict[str, Any]) -> Any:
    return Message(item["$message"], **item["$values"]) if item.keys() == {"$message", "$values"} else item


def _damaged(name: str) -> THNetError:
    return THNetError("{file} is damaged. Restore it or delete it.", file=name)
