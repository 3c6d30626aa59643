"""An FAQ's phrasings as the model reads them, in flat arrays."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import cast

import numpy as np

from thnet.analysis.faq.space import Features
from thnet.analysis.shortlist import Progress, Text, check_size, encode, nothing_readable
from thnet.analysis.tuned_pairs import TunedPairs
from thnet.chunks import chunks
from thnet.inference.matcher import Encoded, Matcher
from thnet.messages import Message
from thnet.model.inputs import Sentence, acceptable

NAME = -1  # In place of a phrasing's number: the entry's name, which is learnt from but never shown as a phrasing.
_END_MARKS = "?？。.!！~～ \t\u3000"
_CODE = re.compile(r"[\W_]*(?:[a-z]*|.{2})[\W_]*\d[\d\W_]*|[a-z]", re.IGNORECASE)  # intent_7, 意图12, B


@dataclass(frozen=True)
class Phrasings:
    """The distinct, readable phrasings of each entry, one entry after the other. A row is one of them."""

    texts: list[str]  # In their normal form.
    owners: list[int]  # Each row's entry.
    numbers: list[int]  # Each row's position among its entry's phrasings, or NAME.
    notes: dict[tuple[int, int], Message]  # Why a phrasing has no row, by its entry and its number.

    @classmethod
    def read(cls, entries: Sequence[Sequence[Text]], names: Sequence[str], max_length: int) -> Phrasings:
        def normal_form(text: Text) -> Text:
            return acceptable(_trimmed(text), max_length) if isinstance(text, str) else text

        check_size([text for entry in entries for text in entry], max_length)
        phrasings = cls([], [], [], {})
        for entry, (texts, name) in enumerate(zip(entries, names, strict=True)):
            numbers: dict[str, int] = {}
            for number, normal in enumerate(map(normal_form, texts)):
                if isinstance(normal, Message):
                    phrasings.notes[entry, number] = normal
                else:
                    numbers.setdefault(normal, number)
            if numbers and not _CODE.fullmatch(name) and isinstance(normal := normal_form(name), str):
                numbers.setdefault(normal, NAME)
            phrasings.texts.extend(numbers)
            phrasings.numbers.extend(numbers.values())
            phrasings.owners.extend([entry] * len(numbers))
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
        self._vectors = vectors
        self._read = cache(matcher.inputs.read)

    def __getitem__(self, row: int) -> Encoded:
        return Encoded(cast(Sentence, self._read(self.texts[row])), self._vectors[row])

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
        return (self.numbers != NAME) & ~TunedPairs.of(self.matcher.checkpoint).holds([(text,) for text in self.texts])

    def rows_of(self, entry: int) -> range:
        return range(*np.searchsorted(self.owners, [entry, entry + 1]))

    def same_as(self, sentences: Sequence[Encoded], rows: np.ndarray) -> np.ndarray:
        """The pair network's probability that each sentence means the same as its row."""
        return self.matcher.compare(sentences, [self[row] for row in rows])[:, self.matcher.task.positive]


def encode_questions(matcher: Matcher, texts: Sequence[Text]) -> list[Encoded | Message]:
    return encode(matcher, [_trimmed(text) if isinstance(text, str) else text for text in texts])


def _trimmed(text: str) -> str:
    """An FAQ ends its questions with a mark and its users seldom do, which must not tell them apart."""
    return text.rstrip(_END_MARKS) or text
