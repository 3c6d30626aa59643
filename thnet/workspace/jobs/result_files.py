"""A job's results as a NumPy archive: its arrays, and one record for the rest."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from thnet.messages import Message, THNetError
from thnet.paths import atomic
from thnet.records import Record, from_json, to_json

DAMAGED = Message("This job's results are damaged, or come from another version of THNet. Run it again.")


def save_archive(path: Path, details: Any, **arrays: Any) -> None:
    details = details.stored_fields() if isinstance(details, Record) else {"format": 1, **details}
    with atomic(path) as draft, draft.open("wb") as stream:
        np.savez(stream, details=np.bytes_(to_json(details).encode()), **arrays)


@contextmanager
def open_archive(path: Path, record: Any = None) -> Iterator[tuple[Any, Any]]:
    try:
        with path.open("rb") as stream, np.load(stream) as arrays:
            details = from_json(arrays["details"].item())
            yield record.from_stored_fields(details, name=path.name) if record else details, arrays
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile):
        raise THNetError(DAMAGED) from None
