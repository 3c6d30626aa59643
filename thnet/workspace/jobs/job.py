"""One job. Whether it is alive is read from a lock that its process holds, which no crash can leave behind."""

from __future__ import annotations

import errno
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from thnet.messages import Message, THNetError
from thnet.records import Record
from thnet.workspace.jobs.copies import with_copies
from thnet.workspace.jobs.kinds import KINDS
from thnet.workspace.jobs.records import Spec, Status
from thnet.workspace.model_setup import ModelSetup

START_SECONDS = 30  # A process that has not checked in after this long is taken to be dead.
EXIT_SECONDS = 15  # How long a process that was told to stop is waited for.
DAMAGED = Message("This job's record is damaged, or comes from another version of THNet. Delete it and start again.")
INTERRUPTED = Message("The job stopped before it finished: its process was ended, or memory or disk space ran out.")
DISK_FULL = Message("The disk is full. Free some space, then try again.")

# Out of reach of the server's Ctrl+C. A new session would do that too, but Linux ignores priority between sessions.
# Each system ignores the other's option.
_DETACHED: dict[str, Any] = {"process_group": 0, "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0)}

Parameters = TypeVar("Parameters", bound=Record)


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True)
class Job:
    folder: Path

    @property
    def id(self) -> str:
        """Unguessable. Whoever holds it can open the job."""
        return self.folder.name

    @property
    def spec_file(self) -> Path:
        return self.folder / "job.json"

    @property
    def status_file(self) -> Path:
        return self.folder / "job.status.json"

    @property
    def ticket(self) -> Path:
        """There while the job is wanted; its time is the job's place in the queue. Removing it needs no disk space."""
        return self.folder / "job.ticket"

    @property
    def lock_file(self) -> Path:
        return self.folder / "job.lock"

    @property
    def spec(self) -> Spec:
        spec = Spec.load_or_none(self.spec_file)
        if spec is None:
            raise THNetError(DAMAGED)
        return spec

    @property
    def kind(self) -> str:
        return self.spec.kind

    @property
    def parameters(self) -> dict[str, Any]:
        return self.spec.parameters

    def parameters_as(self, record: type[Parameters]) -> Parameters:
        """Parameters that name no format are of format 1."""
        return record.from_stored_fields({"format": 1, **self.parameters}, name=self.spec_file.name)

    @property
    def setups(self) -> list[ModelSetup]:
        """The models that the job was started with, whatever has been deleted or saved since."""
        return [with_copies(setup, self.copies_folder(index)) for index, setup in enumerate(self.spec.setups)]

    @property
    def setup(self) -> ModelSetup:
        return self.setups[0]

    def copies_folder(self, index: int) -> Path:
        return self.folder / f"job.setup-{index}"

    @property
    def readable(self) -> bool:
        return Spec.load_or_none(self.spec_file) is not None

    @property
    def title(self) -> str | Message:
        return self.spec.title if self.readable else ""

    def queued_at(self) -> float | None:
        try:
            return self.ticket.stat().st_mtime
        except FileNotFoundError:
            return None

    def status(self) -> Status:
        if not self.readable:
            return Status(state="failed", error=DAMAGED)
        alive = self._alive()  # Asked first: a process that ends in between has written its last status by then.
        status = Status.load_or_none(self.status_file)
        if status and not status.active:
            return status
        queued_at = self.queued_at()
        starting = queued_at is not None and not self.status_file.exists() and time.time() - queued_at < START_SECONDS
        last = status or Status(state="queued")
        if alive or starting:
            return last
        return last.ended("cancelled") if queued_at is None else last.ended("interrupted", error=INTERRUPTED)

    def save_status(self, status: Status) -> None:
        self.save_record(self.status_file.name, status)

    def save_record(self, name: str, record: Record) -> None:
        if not self.folder.is_dir():  # Writing must not bring a deleted job back.
            raise FileNotFoundError(self.folder)
        record.save(self.folder / name)

    def start(self) -> None:
        """Queue the job, unless it is queued or running. A job that ran before finds its folder as it left it."""
        with FileLock(self.folder / "job.start.lock"):
            if self.status().active:
                return
            self._wait_for_exit()
            self.status_file.unlink(missing_ok=True)
            self.ticket.touch()
            with (self.folder / "job.log").open("ab") as log:
                command = [sys.executable, "-m", "thnet.workspace.jobs.worker", KINDS[self.kind], str(self.folder)]
                process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **_DETACHED)
        threading.Thread(target=self._reap, args=(process, self.queued_at()), daemon=True).start()

    def _reap(self, process: subprocess.Popen[bytes], queued_at: float | None) -> None:
        """Leave no zombie, and stop waiting for a process that crashed before it checked in."""
        if process.wait() and not self.status_file.exists() and self.queued_at() == queued_at:
            with suppress(OSError):
                os.utime(self.ticket, (1, 1))

    def cancel(self) -> None:
        self.ticket.unlink(missing_ok=True)

    def delete(self) -> None:
        """Stop the job, and remove its input and results."""
        self.cancel()
        self._wait_for_exit()
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)

    def wait(self, timeout: float = float("inf")) -> Status:
        """The status once the job has ended, or once `timeout` seconds have passed."""
        deadline = time.monotonic() + timeout
        while (status := self.status()).active and time.monotonic() < deadline:
            time.sleep(0.05)
        return status

    def _alive(self) -> bool:
        """Trying the lock holds it for a moment. So probes take turns, or one would take another for the process."""
        if not self.lock_file.exists():
            return False
        with FileLock(self.folder.parent / "probe.lock", poll_interval=0.002):
            try:
                with FileLock(self.lock_file, blocking=False):
                    return False
            except Timeout:
                return True

    def _wait_for_exit(self) -> None:
        deadline = time.monotonic() + EXIT_SECONDS
        while self._alive() and time.monotonic() < deadline:
            time.sleep(0.05)
