"""Where THNet reads its own files and keeps the user's, and how it writes them."""

from __future__ import annotations

import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent

# Holds app.py, pages/ and checkpoints/: a folder inside the package in a wheel, else the checkout.
BUNDLE = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
SAMPLES = _PACKAGE / "samples"
SAMPLE_PAIRS = SAMPLES / "pairs.csv"


def data_folder() -> Path:
    """The user's jobs and trained models."""
    return Path(os.environ.get("THNET_DATA") or platformdirs.user_data_dir("thnet", appauthor=False))


def cache_folder() -> Path:
    """Files that THNet can build again."""
    return Path(os.environ.get("THNET_CACHE") or platformdirs.user_cache_dir("thnet", appauthor=False))


def content_of(write: Callable[[Path], object], name: str) -> bytes:
    """What `write` would put into a file of this name, for a download."""
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, name))
        return Path(folder, name).read_bytes()


def readable_name(path: str | Path) -> str:
    """A file's name as text. Archives from Chinese Windows leave names in GBK, which no UTF-8 output would take."""
    raw = str(path).encode(errors="surrogateescape")
    return "/".join(map(_decoded, raw.split(b"/")))


def _decoded(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeError:
        return name.decode("gb18030", errors="backslashreplace")


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at. It becomes `target` only if the block succeeds.

    What it replaces passes its permissions on.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex[:12]}.{target.name}")
    try:
        if target.is_file():
            draft.touch(mode=0o600)  # The old file may be private.
        yield draft
        with suppress(OSError):  # There is no old file, or its file system has no modes.
            shutil.copymode(target, draft)
        if draft.is_dir() and target.is_dir():
            # No system replaces a full folder in one step, so the old one stays until the new one is in place.
            old = target.rename(draft.with_name(draft.name + ".old"))
            draft.rename(target)
            shutil.rmtree(old)
        else:
            draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)
