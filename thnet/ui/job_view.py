"""A job on a page: its progress, and cancel, resume and delete. Its id lives in the address, so a reload keeps it."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

import streamlit as st

from thnet.language import t
from thnet.records import Record
from thnet.reports.wording import model_title
from thnet.ui import visitor
from thnet.ui.display import guard, plain, show_error
from thnet.workspace.jobs import store
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.records import State, Status

PARAMETER = "job"


def start_job(kind: str, parameters: Record | Mapping[str, Any], **options: Any) -> None:
    """Submit a job for this visitor and open it. `options` are those of `store.submit`."""
    open_job(store.submit(kind, parameters, owner=visitor.identity(), **options))
    st.rerun()


def open_job(job: Job | None) -> None:
    if job:
        st.query_params[PARAMETER] = job.id
    else:
        st.query_params.pop(PARAMETER, None)


def current_job(*kinds: str) -> Job | None:
    """The job in the page's address, if it is of one of these kinds."""
    wanted = st.query_params.get(PARAMETER)
    job = store.find_job(wanted)
    if wanted and not (job and store.is_of_kind(job, *kinds)):
        st.info(t("That job is not here. Jobs are deleted {days} days after they end.", days=store.KEEP_DAYS))
        open_job(None)
        return None
    return job


def show_job(job: Job, *, live: Callable[[], None] | None = None, resumable: bool = True) -> Status:
    """Draw the job's title, buttons and progress. The page is run again when the job ends.

    live: draws under the progress bar each second, for results so far.
    """
    status = job.status()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(t("Back"), icon=":material/arrow_back:", key="job_back", on_click=open_job, args=(None,))
        st.subheader(plain(job.title), anchor=False, width="stretch")
        with st.popover(t("Delete"), icon=":material/delete:"):
            st.text(t("This deletes the job with its uploaded file and its results."))
            if st.button(t("Delete for good"), type="primary", key="job_delete"):
                job.delete()
                open_job(None)
                st.rerun()
    if status.active:
        _follow(job, live)
    elif status.state != "done":
        if status.error:
            show_error(status.error)
        else:
            st.info(t("The job was cancelled."))
        if resumable and job.readable and st.button(t("Resume"), icon=":material/play_arrow:", key="job_resume"):
            job.start()
            st.rerun()
    return status


def show_recent_jobs(*kinds: str) -> None:
    """This visitor's own jobs, each a click away."""
    jobs = store.list_jobs(visitor.identity(), *kinds)
    if not jobs:
        return
    st.subheader(t("Your jobs"), anchor=False)
    with st.container(gap="xxsmall", height="content" if len(jobs) < 9 else 320):
        for job in jobs:
            look: dict[str, Any] = {"type": "tertiary", "icon": ":material/history:"}
            st.button(_listing(job), key=f"job_{job.id}", on_click=open_job, args=(job,), **look)
    st.caption(t("Only this browser lists them. Each is deleted {days} days after it ends.", days=store.KEEP_DAYS))


def _listing(job: Job) -> str:
    """Markdown that tells one job from another of the same file."""
    spec = job.spec
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(spec.created))
    models = " + ".join(
        setup.line() if setup.lexicon else model_title(setup.model, setup.task) for setup in spec.setups
    )
    parts = [when, plain(spec.title), plain(models), state_title(job.status().state)]
    return " · ".join(filter(None, parts))


def state_title(state: State) -> str:
    titles = {"queued": t("Queued"), "running": t("Running"), "done": t("Done"), "failed": t("Failed")}
    return (titles | {"cancelled": t("Cancelled"), "interrupted": t("Interrupted")})[state]


@st.fragment(run_every=0.7)
@guard()
def _follow(job: Job, live: Callable[[], None] | None) -> None:
    status = job.status()
    if not status.active:
        st.rerun()
    cancelling = job.queued_at() is None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        share = min(status.done / status.total, 1.0) if status.total else 0.0
        st.progress(share, plain(t("Cancelling…") if cancelling else _describe(job, status)))
        st.button(t("Cancel"), key="job_cancel", on_click=job.cancel, disabled=cancelling)
    st.caption(t("You can leave or reload this page. The job goes on."))
    if live:
        live()


def _describe(job: Job, status: Status) -> str:
    if status.state == "queued":
        ahead = store.jobs_ahead(job)
        return t("Waiting. Jobs ahead of this one: {count}", count=ahead) if ahead else t("Starting…")
    parts = [t(status.stage) if status.stage else t("Running")]
    if status.total and status.total > 1:
        parts.append(t("{done:,.0f} of {total:,.0f}", done=status.done, total=status.total))
        if status.rate and status.rate >= 1:
            parts.append(t("{rate:,.0f} a second", rate=status.rate))
    if status.seconds_left:
        parts.append(t("{time} left", time=timedelta(seconds=round(status.seconds_left))))
    return " · ".join(parts)
