import os
import time

import pytest

from thnet.cache import KEEP_DAYS, MOST_FILES, cached


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_bytes_are_built_once(folder):
    assert [cached("name", lambda: b"first"), cached("name", lambda: b"second")] == [b"first", b"first"]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:3], lambda b: b[:-1], lambda b: b[:-1] + b"?"])
def test_a_damaged_file_is_built_again(folder, damage):
    cached("name", lambda: b"first")
    (folder / "name.thnet").write_bytes(damage((folder / "name.thnet").read_bytes()))
    assert [cached("name", lambda: b"second"), cached("name", lambda: b"third")] == [b"second", b"second"]


def test_a_cache_that_cannot_be_written_is_no_error(folder):
    folder.write_text("a file where the folder should be")
    assert cached("name", lambda: b"built") == b"built"


def test_only_its_own_least_used_files_are_pruned(folder):
    for number in range(MOST_FILES):
        cached(str(number), lambda: b"first")
        os.utime(folder / f"{number}.thnet", (time.time() - 1000 + number,) * 2)
    (folder / "notes.txt").write_text("not ours")
    for name in ("notes.txt", "9.thnet"):
        os.utime(folder / name, (time.time() - (KEEP_DAYS + 1) * 86_400,) * 2)
    cached("0", lambda: b"second")
    cached("new", lambda: b"first"), cached("newer", lambda: b"first")
    left = {file.stem for file in folder.iterdir()}
    assert left == {"notes", "new", "newer", *map(str, range(MOST_FILES))} - {"1", "9"}
