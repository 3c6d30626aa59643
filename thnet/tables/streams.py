"""From a file, gzipped or not, to bytes and lines."""

from __future__ import annotations

import gzip
import io
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import charset_normalizer

from thnet.messages import THNetError

MAX_LINE = 2_000_000  # characters
_UNICODE, _LEGACY = ["utf_16", "utf_8"], ["gb18030", "cp950"]  # The last is Big5, as Windows writes it.
_HEAD_BYTES = 1 << 16


@contextmanager
def open_bytes(path: Path, name: str) -> Iterator[IO[bytes]]:
    if not path.is_file():
        raise THNetError("There is no file {file}. Check the path.", file=name)
    with path.open("rb") as stream:
        if not stream.peek(2).startswith(b"\x1f\x8b"):
            yield stream
            return
        try:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream))
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise damaged(name) from None


def read_magic(path: Path, name: str) -> bytes:
    """The bytes that tell a file's format. Exports often carry the wrong extension."""
    with open_bytes(path, name) as stream:
        return stream.read(4)


def read_head(path: Path, name: str) -> bytes:
    """The first lines of a file, which end on a whole character in any encoding."""
    with open_bytes(path, name) as stream:
        head = stream.read(_HEAD_BYTES)
        if len(head) == _HEAD_BYTES:
            head += stream.readline(4 * MAX_LINE)
            head += stream.read(head.startswith(b"\xff\xfe") and len(head) % 2)
            if len(head) > 4 * MAX_LINE:
                raise _too_long(name, head.count(b"\n") + 1)
    return head


def find_encoding(head: bytes, name: str) -> str:
    # The matches come best first, but tables are untidy: bytes that happen to be valid Unicode are Unicode.
    found = charset_normalizer.from_bytes(
        head, cp_isolation=_UNICODE + _LEGACY, threshold=1e9, preemptive_behaviour=False
    )
    match = min(found, key=lambda match: match.encoding in _LEGACY, default=None)
    if match is None or str(match).count("\0") > max(2, len(head) // 100):
        raise THNetError(
            "{file} is not a table in a format or encoding that THNet reads. Save it as XLSX or as CSV in UTF-8.",
            file=name,
        )
    return match.encoding


def read_lines(path: Path, name: str, encoding: str) -> Generator[str]:
    """Each line with its line end."""
    with open_bytes(path, name) as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
        number = 1
        try:
            line = text.readline(MAX_LINE).lstrip("\ufeff")
            while line:
                if len(line) >= MAX_LINE - 1:
                    raise _too_long(name, number)
                yield line
                number += 1
                line = text.readline(MAX_LINE)
        except UnicodeError:
            raise THNetError(
                "{file} changes its encoding or is cut short soon after line {line}. Save it again as UTF-8.",
                file=name,
                line=number,
            ) from None


def _too_long(name: str, line: int) -> THNetError:
    return THNetError(
        "Line {line} of {file} is over {limit:,} characters long. Put each row on a line of its own.",
        line=line,
        file=name,
        limit=MAX_LINE,
    )


def damaged(name: str) -> THNetError:
    return THNetError("{file} is damaged or cut short. Export or copy it again.", file=name)
