"""From a file, gzipped or not, to bytes and lines."""

from __future__ import annotations

import codecs
import gzip
import io
import math
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

import charset_normalizer

from thnet.messages import THNetError

MAX_LINE = 2_000_000  # characters
_UNICODE, _GBK, _BIG5 = ["utf_16", "utf_8"], "gb18030", "cp950"
_HEAD_BYTES = 1 << 16
_SHORT_BYTES = 32  # Outside ASCII. So little GBK is often valid Big5 as well, and looks as tidy.
XLSX, XLS, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"  # How each format starts.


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
    """The bytes that tell a file's format."""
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


def list_encodings(head: bytes) -> list[charset_normalizer.CharsetMatch]:
    """The encodings in which the bytes are valid, the likeliest first."""
    encodings = [*_UNICODE, _GBK, _BIG5]
    return list(charset_normalizer.from_bytes(head, cp_isolation=encodings, threshold=1e9, preemptive_behaviour=False))


def find_encoding(head: bytes, name: str) -> str:
    """Bytes that are valid Unicode are Unicode. Else the tidier reading wins, but a few words are likelier GBK."""
    is_short = len(head) - len(head.decode("ascii", "ignore")) < _SHORT_BYTES
    handicaps = {_GBK: 0.0, _BIG5: 0.15 if is_short else 0.0}
    if matches := list_encodings(head):
        encoding = min(matches, key=lambda match: match.chaos + handicaps.get(match.encoding, -math.inf)).encoding
    elif head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf_16"
    else:  # The nearest encoding lets `read_lines` name the line that is damaged.
        encoding = min(("utf_8", _GBK, _BIG5), key=lambda each: head.decode(each, "replace").count("\ufffd"))
    nulls_allowed = max(2, len(head) // 100) if matches else 0
    if head.decode(encoding, "replace").count("\0") > nulls_allowed:
        raise THNetError(
            "{file} is not a table in a format or encoding that THNet reads. Save it as XLSX or as CSV in UTF-8.",
            file=name,
        )
    return encoding


def read_lines(path: Path, name: str, encoding: str) -> Generator[str]:
    """Each line with its line end."""
    try:
        yield from _lines(path, name, encoding, errors="strict")
    except UnicodeError:
        # Text is decoded a block at a time, so the error does not tell the line.
        lines = _lines(path, name, encoding, errors="replace")
        number = next((number for number, line in enumerate(lines, 1) if "\ufffd" in line), 1)
        raise THNetError(
            "Line {line} of {file} has bytes that are not text in the encoding of the other lines. "
            "Mend that line, or save the file again as UTF-8.",
            line=number,
            file=name,
        ) from None


def _lines(path: Path, name: str, encoding: str, *, errors: str) -> Generator[str]:
    with open_bytes(path, name) as stream, io.TextIOWrapper(stream, encoding, errors, newline="") as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE), ""), 1):
            if len(line) >= MAX_LINE:
                raise _too_long(name, number)
            yield line.lstrip("\ufeff") if number == 1 else line


def _too_long(name: str, line: int) -> THNetError:
    return THNetError(
        "Line {line} of {file} is over {limit:,} characters long. Put each row on a line of its own.",
        line=line,
        file=name,
        limit=MAX_LINE,
    )


def damaged(name: str) -> THNetError:
    return THNetError("{file} is damaged or cut short. Export or copy it again.", file=name)
