"""An FAQ's phrasings as the model reads them, in flat arrays."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import cast

import numpy as np

from thnet.analysis.faq.space import Features
from thnet.analysis.shortlist import Progress, Text, check_size, encode, nothing_readable
from thnet.analysis.tuned_pairs import TunedPairs
from thnet.chunks import chunks
from thnet.inference.encoded import Encoded
from thnet.inference.matcher import Matcher
from thnet.messages import Message
from thnet.model.inputs import Sentence, acceptable

NAME = -1  # In place of a phrasing's number: the entry's name, which is learnt from but never shown as a phrasing.
_END_MARKS = "?？。.!！~～ \t\u3000"
_CODE = re.compile(r"[\W_]*(?:[a-z]*|.{2})[\W_]*\d[\d\W_]*|[a-z]", re.IGNORECASE)  # intent_7, 意图12, B


@dataclass(frozen=True)
class Phrasings:
    """The distinct, readable phrasings of each entry, one entry after the other. A row is one of them."""

    written: list[str]
    texts: list[str]  # As the model reads them: in their normal form, with own words replaced.
    owners: list[int]  # Each row's entry.
    numbers: list[int]  # Each row's position among its entry's phrasings, or NAME.
    notes: dict[tuple[int, int], Message]  # Why a phrasing has no row, by its entry and its number.

    @classmethod
    def read(cls, matcher: Matcher, entries: Sequence[Sequence[Text]], names: Sequence[str]) -> Phrasings:
        check_size([text for entry in entries for text in entry], matcher.max_length)
        phrasings = cls([], [], [], [], {})
        for entry, (texts, name) in enumerate(zip(entries, names, strict=True)):
            rows: dict[str, tuple[int, str]] = {}
            for number, text in enumerate(map(_trimmed, texts)):
                if isinstance(normal := _as_read(matcher, text), Message):
                    phrasings.notes[entry, number] = normal
                else:
                    rows.setdefault(normal, (number, str(text)))
            if rows and not _CODE.fullmatch(name) and isinstance(normal := _as_read(matcher, name), str):
                rows.setdefault(normal, (NAME, name))
            for normal, (number, written) in rows.items():
                phrasings.written.append(written)
                phrasings.texts.append(normal)
                phrasings.owners.append(entry)
                phrasings.numbers.append(number)
        if not phrasings.texts:
            raise nothing_readable(phrasings.notes.values())
        return phrasings


@dataclass(frozen=True)
class WordVectors:
    words: np.ndarray  # (words of all the rows, width)
    starts: np.ndarray  # (rows + 1,)

    @classmethod
    def encode(cls, matcher: Matcher, texts: list[str], progress: Progress) -> WordVectors:
        vectors: list[np.ndarray] = []
        for block in chunks(texts, 2_000):
            progress(len(vectors), len(texts), Message("Reading the sentences"))
            vectors += [cast(Encoded, found).word_vectors for found in matcher.encode(block)]
        return cls(np.concatenate(vectors), np.cumsum([0, *map(len, vectors)]))

    def __getitem__(self, row: int) -> np.ndarray:
        return self.words[self.starts[row] : self.starts[row + 1]]


class EncodedPhrasings:
    """The rows with their vectors. A row is cut into words only when it is first compared, so a kept FAQ opens fast."""

    def __init__(self, matcher: Matcher, phrasings: Phrasings, vectors: WordVectors) -> None:
        self.matcher = matcher
        self.texts = phrasings.texts
        self.owners, self.numbers = np.array(phrasings.owners), np.array(phrasings.numbers)
        self._written, self._vectors = phrasings.written, vectors
        self._starts = np.searchsorted(self.owners, np.arange(self.owners[-1] + 2)).tolist()
        self._read = cache(matcher.inputs.read)

    def __getitem__(self, row: int) -> Encoded:
        return Encoded(cast(Sentence, self._read(self._written[row])), self._vectors[row])

    @cached_property
    def features(self) -> Features:
        return Features.of([self._vectors[row] for row in range(len(self.texts))], self.texts)

    @cached_property
    def sizes(self) -> np.ndarray:
        """(entries,): how many distinct phrasings each has."""
        return np.bincount(self.owners[self.numbers != NAME])

    @cached_property
    def unseen(self) -> np.ndarray:
        """Which rows are phrasings that the model was not tuned on. Only these can test it."""
        return (self.numbers != NAME) & ~TunedPairs.of(self.matcher.checkpoint).holds(
            [(text,) for text in self._written]
        )

    def rows_of(self, entry: int) -> range:
        return range(self._starts[entry], self._starts[entry + 1])

    def likeness(self, sentences: Sequence[Encoded], rows: np.ndarray, *, exact_facts: bool) -> np.ndarray:
        """The probability that each sentence means the same as its row, with or without the rule about facts."""
        matcher = self.matcher.with_task(self.matcher.task.name)  # A copy.
        matcher.task = replace(matcher.task, exact_facts=exact_facts)
        return matcher.compare(sentences, [self[row] for row in rows])[:, matcher.task.positive]


def encode_questions(matcher: Matcher, texts: Sequence[Text]) -> list[Encoded | Message]:
    return encode(matcher, list(map(_trimmed, texts)))


def _trimmed(text: Text) -> Text:
    """An FAQ ends its questions with a mark and its users seldom do, which must not tell them apart."""
    return text if isinstance(text, Message) else text.rstrip(_END_MARKS) or text


def _as_read(matcher: Matcher, text: Text) -> Text:
    """Cutting a text into words is slow, and changes it only if an own word stands for another."""
    if isinstance(text, Message):
        return text
    if not matcher.lexicon.same_as:
        return acceptable(text, matcher.max_length)
    sentence = matcher.inputs.read(text)
    return sentence if isinstance(sentence, Message) else sentence.text
