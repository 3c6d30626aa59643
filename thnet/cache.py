"""Slow-to-build bytes, kept in the cache folder."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from contextlib import suppress

from thnet.paths import atomic, cache_folder


def cached(name: str, build: Callable[[], bytes]) -> bytes:
    """What `build` returns, from the cache if it is there whole. `name` must change whenever the result would."""
    path = cache_folder() / name
    with suppress(OSError), path.open("rb") as file:
        check, content = file.read(4), file.read()
        if check == _check(content):
            return content
    content = build()
    with suppress(OSError), atomic(path) as draft:  # A full or read-only disk only makes the next start slower.
        draft.write_bytes(_check(content) + content)
    return content


def _check(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
