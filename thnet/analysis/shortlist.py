"""A list of sentences, each encoded once, that can name its likeliest partners for any sentence."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from thnet.chunks import chunks
from thnet.inference.encoded import Encoded
from thnet.inference.matcher import Matcher
from thnet.inference.runtime import in_parallel
from thnet.messages import Message, THNetError
from thnet.model.inputs import EMPTY
from thnet.tables.cells import as_text

MAX_SENTENCES, MAX_CHARACTERS = 100_000, 5_000_000  # Every word's vector is held in memory.
OVERLAP_WEIGHT = 0.15  # Of shared characters in the similarity; the sentence vectors have the rest.
UNREAD = -1
_CELLS = 2**22  # Similarities that a thread holds at once.

Text = str | Message  # A sentence, or why a row has none.
Progress = Callable[[float, float | None, Message | None], object]  # Done, total, stage


def quiet(done: float, total: float | None, stage: Message | None) -> None:
    """The `Progress` that reports nothing."""


class Index:
    """Texts with the same normal form share one of `sentences`."""

    def __init__(self, matcher: Matcher, texts: Sequence[Text], *, progress: Progress = quiet) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        check_task(matcher)
        check_size(texts, matcher.max_length)
        self.matcher = matcher
        self.sentences: list[Encoded] = []
        self.places = np.full(len(texts), UNREAD)  # Each text's position in `sentences`.
        self.notes: dict[int, Message] = {}  # Why a text is UNREAD.
        seen: dict[str, int] = {}
        for positions in chunks(range(len(texts)), 2_000):
            progress(positions[0], len(texts), Message("Reading the sentences"))
            for position, found in zip(positions, encode(matcher, [texts[k] for k in positions]), strict=True):
                if isinstance(found, Message):
                    self.notes[position] = found
                    continue
                if found.text not in seen:
                    seen[found.text] = len(self.sentences)
                    self.sentences.append(found)
                self.places[position] = seen[found.text]
        if not seen:
            raise nothing_readable(self.notes.values())
        self.vectors = np.stack([sentence.vector for sentence in self.sentences])
        self._grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32)
        self._holders = self._grams.fit_transform(seen).T.tocsr()  # (grams, sentences)

    def nearest(self, queries: Sequence[Encoded], count: int, *, among: np.ndarray | None = None) -> np.ndarray:
        """Each query's most similar sentences, in no order: (queries, count or fewer).

        among: the only sentences that may be chosen.
        """

        def search(block: list[Encoded]) -> np.ndarray:
            blend = self._similarity(block) if among is None else self._similarity(block)[:, among]
            kept = min(count, blend.shape[1])
            best = blend.argpartition(-kept, axis=1)[:, -kept:].copy()  # A view would keep the whole block alive.
            return best if among is None else among[best]

        return np.concatenate(in_parallel(search, chunks(queries, max(1, _CELLS // len(self.sentences)))))

    def _similarity(self, queries: Sequence[Encoded]) -> np.ndarray:
        """(queries, sentences): a blend of the cosines of the sentence vectors and of the characters' TF-IDF."""
        overlap = OVERLAP_WEIGHT * self._grams.transform([query.text for query in queries]) @ self._holders
        blend = (1 - OVERLAP_WEIGHT) * np.stack([query.vector for query in queries]) @ self.vectors.T
        blend += overlap.toarray()
        return blend


def as_texts(values: Iterable[object]) -> list[Text]:
    """A caller's sentences by position, whatever holds them. None and NaN, a data frame's blanks, are empty."""
    return [value if isinstance(value, Message) else as_text(value) for value in as_list(values)]


def as_list(values: Iterable[object]) -> list[object]:
    """The items of a list, array or Series. A string or a whole table would give characters or column names."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable) or hasattr(values, "columns"):
        raise THNetError("Give a list of sentences, such as [a, b], or one column of a table.")
    return [None if value is pd.NA else value for value in values]


def encode(matcher: Matcher, texts: Sequence[Text]) -> list[Encoded | Message]:
    encoded = iter(matcher.encode([text for text in texts if not isinstance(text, Message)]))
    return [text if isinstance(text, Message) else next(encoded) for text in texts]


def check_task(matcher: Matcher) -> None:
    if not matcher.task.two_way:
        raise THNetError(
            "The task {task} does not say whether two sentences are the same. Choose a task that does.",
            task=matcher.task.name,
        )


def choose_threshold(matcher: Matcher, threshold: float | None) -> float:
    """`threshold`, or else the task's own."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise THNetError("The threshold is a probability: give a number from 0 to 1.")
    return matcher.task.threshold if threshold is None else threshold


def nothing_readable(notes: Iterable[Message]) -> THNetError:
    reason = next(iter(notes), EMPTY)
    return THNetError("The list has no sentence that the model can read. Check its column. {reason}", reason=reason)


def check_size(texts: Sequence[Text], max_length: int) -> None:
    characters = sum(min(len(text), max_length) for text in texts if isinstance(text, str))
    if len(texts) > MAX_SENTENCES or characters > MAX_CHARACTERS:
        raise THNetError(
            "An FAQ or a list to group holds at most {rows:,} sentences and {characters:,} characters. "
            "Split it, for example by topic.",
            rows=MAX_SENTENCES,
            characters=MAX_CHARACTERS,
        )
