"""Starting the page's jobs, each with its own copies of the files."""

from __future__ import annotations

import filecmp
from contextlib import suppress
from pathlib import Path

import numpy as np

from thnet.analysis.lists import SentenceList
from thnet.messages import Message
from thnet.tables.faq import FaqTable
from thnet.ui import visitor
from thnet.ui.job_view import start_job
from thnet.workspace.jobs import store
from thnet.workspace.jobs.grouping import GroupRequest
from thnet.workspace.jobs.lists import FAQ, LEARNT, QUESTIONS, SENTENCES, StoredFaq, StoredList, learnt_folder
from thnet.workspace.jobs.matching import CheckRequest, MatchRequest
from thnet.workspace.jobs.topics import POSITIONS, TopicRequest
from thnet.workspace.model_setup import ModelSetup

KINDS = ("match", "faq-check", "topics", "dedupe")


def start_match(
    setup: ModelSetup, questions: SentenceList, faq: FaqTable, *, top: int, threshold: float, right_column: int | None
) -> None:
    request = MatchRequest(
        questions=StoredList.of(questions),
        faq=StoredFaq.of(faq),
        learnt_before=learnt_before(faq),
        top=top,
        threshold=threshold,
        right_column=right_column,
    )
    files = {QUESTIONS: questions.table.path, FAQ: faq.table.path}
    start_job("match", request, setups=[setup], files=files, title=f"{questions.table.name} → {faq.table.name}")


def start_check(setup: ModelSetup, faq: FaqTable, threshold: float) -> None:
    request = CheckRequest(faq=StoredFaq.of(faq), learnt_before=learnt_before(faq), threshold=threshold)
    title = Message("Check of {faq}", faq=faq.table.name)
    start_job("faq-check", request, setups=[setup], files={FAQ: faq.table.path}, title=title)


def start_topics(
    setup: ModelSetup, questions: SentenceList, faq: FaqTable | None, unanswered: tuple[np.ndarray, float] | None = None
) -> None:
    """unanswered: the only questions that are meant, and the threshold that they missed."""
    files: dict[str, Path | bytes] = {QUESTIONS: questions.table.path}
    title, threshold = Message("Topics of {questions}", questions=questions.table.name), None
    if faq:
        files[FAQ] = faq.table.path
    if unanswered:
        positions, threshold = unanswered
        files[POSITIONS] = positions.astype(np.int32).tobytes()
        title = Message("Unanswered topics of {questions}", questions=questions.table.name)
    request = TopicRequest(
        questions=StoredList.of(questions),
        faq=StoredFaq.of(faq) if faq else None,
        learnt_before=learnt_before(faq) if faq else [],
        unanswered_at=threshold,
    )
    start_job("topics", request, setups=[setup], files=files, title=title)


def start_grouping(setup: ModelSetup, sentences: SentenceList, threshold: float) -> None:
    request = GroupRequest(sentences=StoredList.of(sentences), threshold=threshold)
    title = Message("Duplicates in {file}", file=sentences.table.name)
    start_job("dedupe", request, setups=[setup], files={SENTENCES: sentences.table.path}, title=title)


def learnt_before(faq: FaqTable) -> list[Path]:
    """Where this FAQ may have been learnt already: on this page, or in the visitor's latest job with the same file."""
    folders = [learnt_folder(faq)]
    for job in store.list_jobs(visitor.identity(), *KINDS):
        with suppress(OSError):  # Another tab may be deleting the job.
            if (job.folder / LEARNT).is_dir() and filecmp.cmp(job.folder / FAQ, faq.table.path, shallow=False):
                return [*folders, job.folder / LEARNT]
    return folders
