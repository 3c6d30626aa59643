"""The process that runs one job: `python -m thnet.workspace.jobs.worker MODULE:FUNCTION FOLDER`."""

from __future__ import annotations

import os
import pkgutil
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from thnet.messages import Message, THNetError
from thnet.workspace.jobs.job import DISK_FULL, Job, is_disk_full
from thnet.workspace.jobs.progress import Cancelled, Progress
from thnet.workspace.jobs.records import Status
from thnet.workspace.jobs.store import jobs_ahead

GRACE_SECONDS = 3  # How long a cancelled job may take to notice and tidy up.


def work(job: Job, function: str) -> None:
    if not job.ticket.exists():
        return
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 15))
    reserve = job.folder / "job.reserve"  # Room for the last status, should the job fill the disk.
    with FileLock(job.lock_file, timeout=10):
        if job.status_file.exists():  # Cancelled and resumed before this process began: another took the job.
            return
        threading.Thread(target=_enforce_cancel, args=(job,), daemon=True).start()
        job.save_status(Status(state="queued"))
        reserve.write_bytes(os.urandom(1 << 15))
        while job.ticket.exists() and jobs_ahead(job):
            time.sleep(0.3)
        with FileLock(job.folder.parent / f"{job.spec.queue}.lock"):
            status = _run(job, function)
            reserve.unlink(missing_ok=True)
            _write_last(job, status)


def _run(job: Job, function: str) -> Status:
    progress = Progress(job)
    try:
        progress()
        result = pkgutil.resolve_name(function)(job, progress)
    except Cancelled:
        return progress.status.ended("cancelled")
    except Exception as error:
        with suppress(OSError):
            traceback.print_exc()
        return progress.status.ended("failed", error=_explain(error))
    return progress.status.ended("done", seconds=progress.seconds, result=result or {})


def _write_last(job: Job, status: Status) -> None:
    # Windows refuses to replace a file while a page is reading it.
    for _ in range(20):
        with suppress(PermissionError):
            job.save_status(status)
            return
        time.sleep(0.05)


def _explain(error: Exception) -> Message:
    if isinstance(error, THNetError):
        return error.message
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, MemoryError):
        return Message("Memory ran out. Close other programs, or try a smaller file.")
    reason = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    return Message("The job failed ({reason}). The file job.log in its folder has the details.", reason=reason)


def _enforce_cancel(job: Job) -> None:
    while job.ticket.exists():
        time.sleep(0.2)
    time.sleep(GRACE_SECONDS)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)


if __name__ == "__main__":
    work(Job(Path(sys.argv[2])), sys.argv[1])
