"""The topics of a table's questions, their nearest FAQ entries, and the tables that are written from them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from thnet.analysis.lists import SentenceList
from thnet.analysis.retrieval import Faq, Hits
from thnet.analysis.shortlist import Progress, quiet
from thnet.analysis.topics.tree import TopicLevel, TopicTree
from thnet.analysis.verdicts import DECIMALS
from thnet.messages import Message
from thnet.tables.cells import Cell
from thnet.tables.faq import FaqTable, write_entries
from thnet.tables.reader import Row
from thnet.tables.writer import extend_header, write_table

TYPICAL_QUESTIONS = 3
NEW_PHRASINGS = 10  # Of a new entry, unless another number is asked for.


class NearestEntry(NamedTuple):
    question: str
    probability: float  # That the entry is right, as a mean over the topic's rows. A low one marks a gap in the FAQ.


@dataclass(frozen=True)
class TopicListing:
    """A tree with the table that it was found in. A "row" is a position in the tree's rows."""

    sentences: SentenceList
    positions: np.ndarray  # (rows,): where each lies in `sentences`, which may have more.
    tree: TopicTree
    faq: FaqTable | None = None
    spot_hits: Hits | None = None  # From `match_spots`, if there is an FAQ.

    def row(self, row: int) -> Row:
        return self.sentences.rows[self.positions[row]]

    def warnings(self) -> list[Message]:
        unread = {int(self.positions[row]): note for row, note in self.tree.notes.items()}
        return [self.sentences.unread(unread)] if unread else []

    def nearest_entries(self, level: TopicLevel) -> list[NearestEntry]:
        """For each topic, the entry that is likeliest to answer its questions. Empty without an FAQ."""
        if self.faq is None or self.spot_hits is None:
            return []
        hits = self.spot_hits
        # The floor keeps the entries that came closest ahead of those that were never found.
        votes = hits.probabilities.clip(min=1e-12) * self.tree.spot_sizes[:, None]
        topics = np.repeat(level.of_spots, hits.entries.shape[1])
        totals = csr_array((votes.ravel(), (topics, hits.entries.ravel())))  # (topics, entries)
        best = zip(level.topics, totals.argmax(axis=1), totals.max(axis=1).toarray().tolist(), strict=True)
        return [NearestEntry(self.faq.entries[entry].question, total / topic.size) for topic, entry, total in best]

    def write_rows(self, path: Path, level: TopicLevel, rows: np.ndarray | None = None) -> None:
        """These rows, or all, with `topic` and `topic_name`. If any row could not be read, `note` says why."""
        own, notes = self.sentences.header("question"), self.tree.notes
        header = extend_header(own, ["topic", "topic_name", "note"] if notes else ["topic", "topic_name"])

        def cells(row: int) -> list[Cell]:
            if row in notes:
                return [*self.row(row).cells, None, None, str(notes[row])]
            topic = int(level.of_rows[row])
            return [*self.row(row).cells, topic + 1, level.topics[topic].name, None][: len(header)]

        chosen = range(len(self.positions)) if rows is None else rows.tolist()
        write_table(path, header, map(cells, chosen), like=self.sentences.table, numeric=[header[len(own)]])

    def write_summary(self, path: Path, level: TopicLevel) -> None:
        """A row for each topic, largest first."""
        nearest = self.nearest_entries(level)
        header = ["topic", "topic_name", "size", *(f"typical_{k + 1}" for k in range(TYPICAL_QUESTIONS))]
        header += ["nearest_entry", "probability"] if nearest else []

        def cells() -> Iterator[list[Cell]]:
            for number, topic in enumerate(level.topics):
                typical = [*topic.questions, *[""] * TYPICAL_QUESTIONS][:TYPICAL_QUESTIONS]
                entry = [nearest[number].question, round(nearest[number].probability, DECIMALS)] if nearest else []
                yield [number + 1, topic.name, topic.size, *typical, *entry]

        write_table(path, header, cells(), numeric=["topic", "size", "probability"])

    def write_new_entries(self, path: Path, level: TopicLevel, rows: np.ndarray, most: int = NEW_PHRASINGS) -> None:
        """An entry for each topic among `rows`, with up to `most` of those rows' questions, the most typical first.

        They are laid out like the FAQ, or without one as the columns `question` and `intent`.
        """
        by_topic: dict[int, dict[str, None]] = {}
        for row in level.ranked(rows):
            by_topic.setdefault(level.of_rows[row], {})[self.tree.questions[self.tree.places[row]]] = None
        entries = [(level.topics[topic].name, list(questions)[:most]) for topic, questions in by_topic.items()]
        if self.faq:
            write_entries(path, self.faq, entries)
        else:
            write_table(path, ["question", "intent"], ([text, name] for name, texts in entries for text in texts))


def match_spots(tree: TopicTree, faq: Faq, *, progress: Progress = quiet) -> Hits:
    """The hits of each spot's most typical question, from which every level gets its nearest entries."""
    return faq.search([tree.questions[question] for question in tree.spot_questions], progress=progress)
