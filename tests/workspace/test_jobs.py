import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from thnet.messages import Message, THNetError
from thnet.workspace.jobs import job as job_module
from thnet.workspace.jobs import store
from thnet.workspace.jobs.kinds import KINDS

HELD, FAIL = "held", "fail"
TEST_KINDS = {HELD: "job_kinds:until_released", FAIL: "job_kinds:fail"}


@pytest.fixture(autouse=True)
def own_jobs(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_DATA", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    for name, function in TEST_KINDS.items():
        monkeypatch.setitem(KINDS, name, function)
    yield
    for folder in store.jobs_folder().glob("*/"):
        job_module.Job(folder).delete()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def running(job):
    until(lambda: job.status().done > 0)
    return job


def release(job):
    (job.folder / "go").touch()
    return job.wait(60)


def worker_of(job):
    return psutil.Process(int((job.folder / "pid").read_text()))


def test_a_job_reports_progress_and_its_result():
    job = store.submit(HELD, {"a": "甲"}, files={"input": b"cells"})
    until(lambda: job.status().rate)
    status = job.status()
    assert (status.state, status.stage, status.total) == ("running", Message("Scoring"), 10_000)
    assert status.seconds_left > 0
    result = release(job).result
    assert (result["echo"], result["note"]) == ({"a": "甲"}, Message("Row {row}", row=3))
    assert result["nice"] > 0
    assert (job.folder / "input").read_bytes() == b"cells"


def test_jobs_run_in_turn_but_short_ones_do_not_wait_for_long_ones():
    first, second, third = (store.submit(HELD, {}) for _ in range(3))
    running(first), running(store.submit(HELD, {}, queue="long"))
    assert [(job.status().state, store.jobs_ahead(job)) for job in (second, third)] == [("queued", 1), ("queued", 2)]
    release(first), running(second)
    third.cancel()
    assert third.wait(60).state == "cancelled" and not (third.folder / "runs").exists()
    assert second.status().state == "running"


@pytest.mark.parametrize("deaf", [False, True])
def test_cancel_stops_a_job_whether_or_not_it_listens(deaf):
    job = running(store.submit(HELD, {"deaf": deaf}))
    job.cancel()
    assert job.wait(60).state == "cancelled"


def test_a_killed_worker_frees_the_queue_and_its_job_resumes():
    killed, waiting = running(store.submit(HELD, {})), store.submit(HELD, {})
    worker_of(killed).kill()
    status = killed.wait(60)
    assert (status.state, status.error) == ("interrupted", job_module.INTERRUPTED)
    assert release(waiting).state == "done"
    killed.start(), killed.start()
    assert release(killed).state == "done" and (killed.folder / "runs").read_text() == "xx"


def test_pages_that_ask_at_once_never_take_each_other_for_the_worker():
    job = running(store.submit(HELD, {}))
    worker_of(job).kill()
    job.wait(60)
    with ThreadPoolExecutor(8) as pages:
        assert set(pages.map(lambda _: job.status().state, range(400))) == {"interrupted"}


def test_a_job_outlives_the_server_that_started_it():
    code = (
        f"from thnet.workspace.jobs import kinds, store; kinds.KINDS.update({TEST_KINDS!r});"
        f"print(store.submit({HELD!r}, {{}}).id, flush=True); import time; time.sleep(99)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as server:
        job = store.find_job(server.stdout.readline().strip())
        server.kill()
    assert release(running(job)).state == "done"


def test_a_worker_that_dies_before_it_checks_in_is_not_waited_for(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", str(store.jobs_folder()))  # Python cannot start.
    assert store.submit(HELD, {}).wait(20).state == "interrupted"


def test_files_that_are_cut_short_end_in_a_message():
    job = store.submit(HELD, {}, files={"go": b""})
    job.wait(60)
    job.status_file.write_bytes(job.status_file.read_bytes()[:20])
    assert job.wait(60).state == "interrupted"
    job.spec_file.write_bytes(job.spec_file.read_bytes()[:20])
    assert (job.status().state, job.status().error) == ("failed", job_module.DAMAGED)
    assert store.submit(HELD, {}, files={"go": b""}).wait(60).state == "done"


@pytest.mark.parametrize(
    ("how", "message"), [("user", "a.csv has no rows"), ("disk", "disk is full"), ("bug", "job.log")]
)
def test_a_failure_is_explained(how, message):
    if how == "disk" and not Path("/dev/full").exists():
        pytest.skip("needs a device that is always full")
    status = store.submit(FAIL, {"how": how}).wait(60)
    assert status.state == "failed" and message in str(status.error) and "secret" not in str(status.error)


def test_a_full_disk_leaves_no_half_made_job(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(THNetError, match="disk is full"):
        store.submit(HELD, {}, files={"input": b"cells"})
    assert not list(store.jobs_folder().iterdir())


def test_a_job_is_found_by_its_id_and_listed_for_its_owner_alone():
    job = store.submit(HELD, {}, owner="first", files={"go": b""})
    store.submit(HELD, {}, files={"go": b""})
    assert store.find_job(job.id) == job
    assert [store.find_job(text) for text in (None, "", "..", job.id[:-1], "0" * 32)] == [None] * 5
    assert store.list_jobs("first") == store.list_jobs("first", HELD) == [job]
    assert store.list_jobs("second") == store.list_jobs("") == store.list_jobs("first", FAIL) == []


def test_delete_stops_a_job_and_removes_its_files():
    job = running(store.submit(HELD, {}))
    worker = worker_of(job)
    job.delete()
    until(lambda: not worker.is_running())
    assert not job.folder.exists()


def test_only_old_finished_jobs_expire():
    old, new = (store.submit(HELD, {}, files={"go": b""}) for _ in range(2))
    busy = running(store.submit(HELD, {"deaf": True}))
    long_ago = time.time() - (store.KEEP_DAYS + 1) * 86_400
    for job in (old, busy):
        os.utime(job.status_file, (long_ago, long_ago))
    store.remove_expired()
    assert [job.folder.exists() for job in (old, new, busy)] == [False, True, True]
    release(busy)
