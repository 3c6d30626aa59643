"""The job that finds the topics of an uploaded log, or of the questions that a match left unanswered."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from thnet.analysis.retrieval import Hits
from thnet.analysis.topics.finding import find_topics
from thnet.analysis.topics.listing import TopicListing, match_spots
from thnet.analysis.topics.tree import TopicTree
from thnet.messages import Message
from thnet.records import Record
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.lists import FAQ, QUESTIONS, RESULTS, StoredFaq, StoredList, learn, load_matcher
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.jobs.result_files import open_archive, save_archive

POSITIONS = "positions"  # A file of int32: the unanswered questions. As a parameter it would slow every list of jobs.
_TREE_ARRAYS = ("places", "vectors", "spots", "merges", "coordinates")
_HIT_ARRAYS = ("entries", "probabilities", "phrasings")


class TopicRequest(Record):
    questions: StoredList
    faq: StoredFaq | None
    learnt_before: list[Path]
    unanswered_at: float | None  # If only the questions in POSITIONS are meant: the threshold that they missed.


class TopicTexts(Record):
    notes: list[tuple[int, Message]]
    questions: list[str]
    words: list[tuple[str, ...]]
    best_count: int


def find_upload_topics(job: Job, progress: Progress) -> None:
    request = job.parameters_as(TopicRequest)
    texts = request.questions.open(job.folder / QUESTIONS).texts()
    everything = request.unanswered_at is None
    positions = np.arange(len(texts)) if everything else np.fromfile(job.folder / POSITIONS, np.int32)
    matcher = load_matcher(job, progress)
    tree = find_topics(matcher, [texts[position] for position in positions], with_map=True, progress=progress)
    arrays = {name: getattr(tree, name) for name in _TREE_ARRAYS}
    if request.faq:
        faq = learn(matcher, request.faq.open(job.folder / FAQ), request.learnt_before, progress)
        hits = match_spots(tree, faq, progress=progress)
        arrays |= {name: getattr(hits, name) for name in _HIT_ARRAYS}
    stored = TopicTexts(
        notes=list(tree.notes.items()), questions=tree.questions, words=tree.words, best_count=tree.best_count
    )
    save_archive(job.folder / RESULTS, stored, positions=positions, **arrays)


def load_topics(job: Job) -> TopicListing:
    request = job.parameters_as(TopicRequest)
    questions = request.questions.open(job.folder / QUESTIONS)
    faq = request.faq.open(job.folder / FAQ) if request.faq else None
    with open_archive(job.folder / RESULTS, TopicTexts) as (stored, arrays):
        tree = TopicTree(
            notes=dict(stored.notes),
            questions=stored.questions,
            words=stored.words,
            best_count=stored.best_count,
            **{name: arrays[name] for name in _TREE_ARRAYS},
        )
        hits = Hits(**{name: arrays[name] for name in _HIT_ARRAYS}, notes={}) if faq else None
        return TopicListing(questions, arrays["positions"], tree, faq, hits)
