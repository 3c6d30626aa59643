"""The job that groups the duplicates of an uploaded list."""

from __future__ import annotations

from thnet.analysis.duplicates import SentenceGroups, group_sentences
from thnet.analysis.lists import SentenceList
from thnet.messages import Message
from thnet.records import Record
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.lists import RESULTS, SENTENCES, StoredList, load_matcher
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.jobs.result_files import open_archive, save_archive

_ARRAYS = ("groups", "representatives", "probabilities")


class GroupRequest(Record):
    sentences: StoredList
    threshold: float


class GroupNotes(Record):
    notes: list[tuple[int, Message]]


def group_upload(job: Job, progress: Progress) -> None:
    request = job.parameters_as(GroupRequest)
    texts = request.sentences.open(job.folder / SENTENCES).texts()
    grouping = group_sentences(load_matcher(job, progress), texts, threshold=request.threshold, progress=progress)
    arrays = {name: getattr(grouping, name) for name in _ARRAYS}
    save_archive(job.folder / RESULTS, GroupNotes(notes=list(grouping.notes.items())), **arrays)


def load_grouped(job: Job) -> tuple[SentenceList, SentenceGroups]:
    sentences = job.parameters_as(GroupRequest).sentences.open(job.folder / SENTENCES)
    with open_archive(job.folder / RESULTS, GroupNotes) as (stored, arrays):
        return sentences, SentenceGroups(**{name: arrays[name] for name in _ARRAYS}, notes=dict(stored.notes))
