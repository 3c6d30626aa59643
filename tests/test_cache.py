import pytest

from thnet.cache import cached


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_bytes_are_built_once(folder):
    assert [cached("name", lambda: b"first"), cached("name", lambda: b"second")] == [b"first", b"first"]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:3], lambda b: b[:-1], lambda b: b[:-1] + b"?"])
def test_a_damaged_file_is_built_again(folder, damage):
    cached("name", lambda: b"first")
    (folder / "name").write_bytes(damage((folder / "name").read_bytes()))
    assert [cached("name", lambda: b"second"), cached("name", lambda: b"third")] == [b"second", b"second"]


def test_a_cache_that_cannot_be_written_is_no_error(folder):
    folder.write_text("a file where the folder should be")
    assert cached("name", lambda: b"built") == b"built"
