"""Starting, finding and expiring jobs."""

from __future__ import annotations

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from thnet.messages import Message, THNetError
from thnet.paths import data_folder
from thnet.records import Record
from thnet.workspace.jobs.copies import keep_copies, mark_model_deleted
from thnet.workspace.jobs.job import DISK_FULL, Job, is_disk_full
from thnet.workspace.jobs.records import Spec
from thnet.workspace.model_setup import ModelSetup

KEEP_DAYS = 30
_ID = re.compile("[0-9a-f]{32}")


def jobs_folder() -> Path:
    return data_folder().absolute() / "jobs"


def submit(
    kind: str,
    parameters: Record | Mapping[str, Any],
    *,
    setups: Sequence[ModelSetup] = (),
    title: str | Message = "",
    files: Mapping[str, Path | bytes] | None = None,
    owner: str = "",
    queue: Literal["short", "long", "downloads"] = "short",
) -> Job:
    """Queue a job of one of `kinds.KINDS`, to run in a process of its own.

    setups: the models that it uses. It reads them back from `Job.setups`.
    files: copied into the job's folder first, under these names.
    queue: each runs one job at a time, so that scoring a file does not wait for hours of training.
    """
    remove_expired()
    job = Job(jobs_folder() / secrets.token_hex(16))
    try:
        job.folder.mkdir(mode=0o700, parents=True)
        for name, content in (files or {}).items():
            if isinstance(content, Path):
                shutil.copyfile(content, job.folder / name)
            else:
                (job.folder / name).write_bytes(content)
        Spec(
            kind=kind,
            parameters=parameters.stored_fields() if isinstance(parameters, Record) else dict(parameters),
            setups=[keep_copies(setup, job.copies_folder(index)) for index, setup in enumerate(setups)],
            title=title,
            queue=queue,
            owner=_digest(owner),
            created=time.time(),
        ).save(job.spec_file)
        job.start()
    except Exception as error:
        shutil.rmtree(job.folder, ignore_errors=True)
        if is_disk_full(error):
            raise THNetError(DISK_FULL) from None
        raise
    return job


def find_job(job_id: str | None) -> Job | None:
    if not job_id or not _ID.fullmatch(job_id) or not (jobs_folder() / job_id).is_dir():
        return None
    return Job(jobs_folder() / job_id)


def list_jobs(owner: str, *kinds: str) -> list[Job]:
    """One visitor's jobs, of these kinds if any are given, newest first."""
    remove_expired()
    own = [(job, spec) for job, spec in _with_specs() if owner and spec.owner == _digest(owner)]
    own.sort(key=lambda item: -item[1].created)
    return [job for job, _ in own if is_of_kind(job, *kinds)]


def is_of_kind(job: Job, *kinds: str) -> bool:
    """A damaged job is of every kind, so that any page can say so and delete it."""
    return not kinds or not job.readable or job.kind in kinds


def jobs_ahead(job: Job) -> int:
    """How many jobs will run before this one."""
    queue, place = job.spec.queue, (job.queued_at() or 0, job.id)
    return sum(
        spec.queue == queue and (other.queued_at() or float("inf"), other.id) < place and other.status().active
        for other, spec in _with_specs()
    )


def detach_model(name: str) -> None:
    """Before a model's name is freed or taken: jobs of format 1 know their model only by name, and get a copy now."""
    for job, _ in _with_specs():
        for index, setup in enumerate(job.setups):
            if setup.model == name:
                try:
                    keep_copies(setup, job.copies_folder(index))
                except THNetError:
                    mark_model_deleted(job.copies_folder(index))


def remove_expired() -> None:
    for job in _all_jobs():
        with suppress(OSError):  # Another visitor's page may be removing it too.
            last_run = (job.status_file if job.status_file.exists() else job.folder).stat().st_mtime
            if time.time() - last_run > KEEP_DAYS * 86_400 and not job.status().active:
                job.delete()


def _all_jobs() -> list[Job]:
    return [Job(folder) for folder in jobs_folder().glob("*") if _ID.fullmatch(folder.name)]


def _with_specs() -> list[tuple[Job, Spec]]:
    return [(job, spec) for job in _all_jobs() if (spec := Spec.load_or_none(job.spec_file))]


def _digest(owner: str) -> str:
    return hashlib.sha256(owner.encode()).hexdigest()
