"""The jobs that match uploaded questions against an FAQ, and that group an uploaded list."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thnet.analysis.duplicates import SentenceGroups, group_sentences
from thnet.analysis.lists import SentenceList
from thnet.analysis.retrieval import Faq, Hits
from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Words
from thnet.messages import Message, THNetError
from thnet.tables.reader import open_table
from thnet.workspace.jobs.progress import Progress
from thnet.workspace.jobs.result_files import DAMAGED, open_archive, save_archive

RESULTS = "results.npz"


@dataclass(frozen=True)
class Matched:
    questions: SentenceList
    faq: SentenceList
    hits: Hits
    faq_notes: dict[int, Message]  # The entries that were left out.


@dataclass(frozen=True)
class Grouped:
    sentences: SentenceList
    grouping: SentenceGroups


def describe(matcher: Matcher, words: Words, lists: dict[str, SentenceList], **settings: float) -> dict[str, Any]:
    """The `parameters`, `files` and `title` to submit a job with.

    lists: "questions" and "faq" for `match_upload`, "sentences" for `group_upload`.
    settings: `threshold`, and `top` for `match_upload`.
    """
    tables = {
        role: {"options": each.table.options, "column": each.column, "size": each.table.path.stat().st_size}
        for role, each in lists.items()
    }
    return {
        "parameters": {"model": matcher.name, "task": matcher.task.name, "words": words, **tables, **settings},
        "files": {role: each.table.path for role, each in lists.items()},
        "title": " → ".join(each.table.name for each in lists.values()),
    }


def match_upload(folder: Path, parameters: dict[str, Any], progress: Progress) -> None:
    questions, entries = (_open_list(folder, parameters, role).texts() for role in ("questions", "faq"))
    faq = Faq(_load_matcher(parameters, progress), entries, progress=progress)
    hits = faq.search(questions, top=parameters["top"], progress=progress)
    notes = {"notes": list(hits.notes.items()), "faq_notes": list(faq.notes.items())}
    save_archive(folder / RESULTS, notes, entries=hits.entries, probabilities=hits.probabilities)


def load_matched(folder: Path, parameters: dict[str, Any]) -> Matched:
    questions, faq = (_open_list(folder, parameters, role) for role in ("questions", "faq"))
    with open_archive(folder / RESULTS) as (details, arrays):
        hits = Hits(arrays["entries"], arrays["probabilities"], dict(details["notes"]))
        return Matched(questions, faq, hits, dict(details["faq_notes"]))


def group_upload(folder: Path, parameters: dict[str, Any], progress: Progress) -> None:
    texts = _open_list(folder, parameters, "sentences").texts()
    matcher = _load_matcher(parameters, progress)
    arrays = dict(vars(group_sentences(matcher, texts, threshold=parameters["threshold"], progress=progress)))
    save_archive(folder / RESULTS, {"notes": list(arrays.pop("notes").items())}, **arrays)


def load_grouped(folder: Path, parameters: dict[str, Any]) -> Grouped:
    sentences = _open_list(folder, parameters, "sentences")
    with open_archive(folder / RESULTS) as (details, arrays):
        found = SentenceGroups(
            arrays["groups"], arrays["representatives"], arrays["probabilities"], dict(details["notes"])
        )
        return Grouped(sentences, found)


def _load_matcher(parameters: dict[str, Any], progress: Progress) -> Matcher:
    progress(stage=Message("Loading the model…"))
    return Matcher.load(parameters["model"], task=parameters["task"], words=parameters["words"])


def _open_list(folder: Path, parameters: dict[str, Any], role: str) -> SentenceList:
    path, stored = folder / role, parameters[role]
    if not path.is_file() or path.stat().st_size != stored["size"]:
        raise THNetError(DAMAGED)
    return SentenceList(open_table(path, **stored["options"]), stored["column"])
