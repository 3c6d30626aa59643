"""The lists and FAQs that a job of the Match page keeps in its folder, and what was learnt from an FAQ."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thnet.analysis.lists import SentenceList
from thnet.analysis.retrieval import Faq
from thnet.analysis.shortlist import Progress
from thnet.inference.matcher import Matcher
from thnet.messages import Message, THNetError
from thnet.paths import SAMPLES, cache_folder
from thnet.tables.faq import FaqTable, read_faq
from thnet.tables.faq_layout import FaqLayout
from thnet.tables.reader import Table, open_table
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.result_files import DAMAGED

# In a job's folder
QUESTIONS, SENTENCES, FAQ, LEARNT, RESULTS = "questions", "sentences", "faq", "learnt", "results.npz"


@dataclass(frozen=True)
class StoredTable:
    options: dict[str, Any]  # Of `open_table`.
    size: int  # In bytes. A copy that was cut short would otherwise read as a shorter table.

    def open_table(self, path: Path) -> Table:
        if not path.is_file() or path.stat().st_size != self.size:
            raise THNetError(DAMAGED)
        return open_table(path, **self.options)


@dataclass(frozen=True)
class StoredList(StoredTable):
    column: int

    @classmethod
    def of(cls, sentences: SentenceList) -> StoredList:
        return cls(sentences.table.options, sentences.table.path.stat().st_size, sentences.column)

    def open(self, path: Path) -> SentenceList:
        return SentenceList(self.open_table(path), self.column)


@dataclass(frozen=True)
class StoredFaq(StoredTable):
    layout: FaqLayout

    @classmethod
    def of(cls, faq: FaqTable) -> StoredFaq:
        return cls(faq.table.options, faq.table.path.stat().st_size, faq.layout)

    def open(self, path: Path) -> FaqTable:
        return read_faq(self.open_table(path), self.layout)


def load_matcher(job: Job, progress: Progress) -> Matcher:
    progress(0, None, Message("Loading the model…"))
    return job.setup.load()


def learnt_folder(faq: FaqTable) -> Path:
    """What is learnt from a visitor's FAQ lies beside it, and so is deleted with the upload or the job."""
    folder = faq.table.path.parent
    return cache_folder() / "faqs" / "sample" if folder == SAMPLES else folder / LEARNT


def learn(matcher: Matcher, faq: FaqTable, earlier: Iterable[Path], progress: Progress) -> Faq:
    """earlier: other `learnt_folder`s. If one holds this FAQ as this model learnt it, it is not learnt again."""
    folder = learnt_folder(faq)
    for source in set(earlier) - {folder}:
        with suppress(OSError):  # It may have been deleted since.
            shutil.copytree(source, folder, dirs_exist_ok=True)
    return Faq.from_table(matcher, faq, keep=folder, progress=progress)
