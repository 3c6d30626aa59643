"""A job's results as a NumPy archive: its arrays, and one record for the rest."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from thnet.messages import Message, THNetError
from thnet.paths import atomic
from thnet.records import Record

DAMAGED = Message("This job's results are damaged, or come from another version of THNet. Run it again.")


Details = TypeVar("Details", bound=Record)


def save_archive(path: Path, details: Record, **arrays: Any) -> None:
    with atomic(path) as draft, draft.open("wb") as stream:
        np.savez(stream, details=np.bytes_(details.to_json().encode()), **arrays)


@contextmanager
def open_archive(path: Path, record: type[Details]) -> Iterator[tuple[Details, Any]]:
    """The record, and the arrays by name, which can be read until the block ends."""
    try:
        with path.open("rb") as stream, np.load(stream) as arrays:
            yield record.from_json(arrays["details"].item(), name=path.name), arrays
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile):
        raise THNetError(DAMAGED) from None
