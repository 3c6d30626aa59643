"""How a running job says how far it is, and learns that it was cancelled."""

from __future__ import annotations

import time
from contextlib import suppress

from thnet.messages import Message
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.records import Status

_SECONDS_BETWEEN_WRITES = 0.25


class Cancelled(BaseException):
    """Like KeyboardInterrupt, it passes through `except Exception`."""


class Progress:
    """Call it as often as is handy. It raises `Cancelled` once the user has cancelled the job."""

    def __init__(self, job: Job) -> None:
        self.status = Status(state="running")
        self._job = job
        self._began = time.monotonic()
        self._written = float("-inf")
        self._origin = (self._began, 0.0)  # When this stage was first reported, and how much of it was done.
        self._skipped = False

    def advance(self, amount: float) -> None:
        self(self.status.done + amount, self.status.total)

    def skip_rate(self) -> None:
        """The next report is of work from an earlier run, which says nothing about the rate."""
        self._skipped = True

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def __call__(self, done: float = 0, total: float | None = None, stage: Message | None = None) -> None:
        """stage: what is going on, until another is given. The rate is measured anew when `total` changes."""
        now, last = time.monotonic(), self.status
        stage = stage or last.stage
        if total != last.total or done < last.done or self._skipped:
            self._origin, self._skipped = (now, done), False
        since, done_then = self._origin
        rate = (done - done_then) / (now - since) if done > done_then and now > since else None
        self.status = Status(state="running", stage=stage, done=done, total=total, rate=rate, seconds=self.seconds)
        new_stage = stage is not None and (last.stage is None or stage.template != last.stage.template)
        if new_stage or done == total or now - self._written >= _SECONDS_BETWEEN_WRITES:
            self._written = now
            if not self._job.ticket.exists():
                raise Cancelled
            with suppress(OSError):  # A missed report is no reason to lose the work.
                self._job.save_status(self.status)
