import os

import pytest

from thnet.paths import atomic


def write_folder(draft, name):
    draft.mkdir()
    (draft / name).touch()


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    target = tmp_path / "new" / "out.csv"
    with atomic(target) as draft:
        draft.write_text("rows")
        assert not target.exists()
    assert list(target.parent.iterdir()) == [target]
    assert target.read_text() == "rows"


def test_a_folder_replaces_the_old_one_whole(tmp_path):
    write_folder(tmp_path / "model", "old")
    with atomic(tmp_path / "model") as draft:
        write_folder(draft, "new")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "new"]


def test_an_interrupted_write_leaves_the_old_folder_and_no_draft(tmp_path):
    write_folder(tmp_path / "model", "old")
    with pytest.raises(KeyboardInterrupt), atomic(tmp_path / "model") as draft:
        write_folder(draft, "new")
        raise KeyboardInterrupt
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "old"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_file_keeps_the_mode_of_the_one_that_it_replaces(tmp_path, mode):
    (target := tmp_path / "out.csv").touch()
    target.chmod(mode)
    with atomic(target) as draft:
        draft.write_text("rows")
        assert draft.stat().st_mode & 0o077 == 0
    assert target.stat().st_mode & 0o777 == mode
