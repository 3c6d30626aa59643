"""Slow-to-build bytes, kept in the cache folder."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from thnet.paths import atomic, cache_folder

KEEP_DAYS, MOST_FILES = 30, 24  # A model has two files, of about 20 MB together.
_SUFFIX = ".thnet"  # The folder may be one that the user keeps other files in.


def cached(name: str, build: Callable[[], bytes], *, folder: Path | None = None) -> bytes:
    """What `build` returns, from the cache if it is there whole. `name` must change whenever the result would.

    folder: another place than the cache folder, which is pruned on its own.
    """
    path = (folder or cache_folder()) / (name + _SUFFIX)
    with suppress(OSError), path.open("rb") as file:
        check, content = file.read(4), file.read()
        if check == _check(content):
            with suppress(OSError):
                os.utime(path)
            return content
    content = build()
    with suppress(OSError), atomic(path) as draft:  # A full or read-only disk only makes the next start slower.
        draft.write_bytes(_check(content) + content)
    _prune(path.parent)
    return content


def remove(prefix: str) -> None:
    """Remove the files whose names start so."""
    for file in cache_folder().glob(f"{prefix}*{_SUFFIX}"):
        file.unlink(missing_ok=True)


def _prune(folder: Path) -> None:
    """Remove what has lain unused for longest. Every model that was ever tried would otherwise leave its copy."""
    with suppress(OSError):  # Another process may be pruning too.
        used = sorted(((file.stat().st_mtime, file) for file in folder.glob(f"*{_SUFFIX}")), reverse=True)
        for place, (when, file) in enumerate(used):
            if place >= MOST_FILES or time.time() - when > KEEP_DAYS * 86_400:
                file.unlink()


def _check(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
