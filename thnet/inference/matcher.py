"""The Matcher: a loaded checkpoint that scores and explains pairs of sentences."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import safetensors.numpy
from cachetools import LRUCache
from numpy.typing import NDArray

from thnet.chunks import chunks
from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import WEIGHTS, Checkpoint
from thnet.inference.explanation import Explanation, build_explanation
from thnet.inference.probabilities import calibrated, decide
from thnet.inference.runtime import Array, Runtime, in_parallel, open_runtime
from thnet.knowledge.lexicon import Lexicon, Words
from thnet.messages import Message, THNetError
from thnet.model.config import Task
from thnet.model.inputs import Inputs, Sentence, stack_words
from thnet.text.normaliser import normalise

_CACHE_BYTES = 64 * 2**20
_CHUNK = 5000  # Pairs whose word vectors are held at once.
_PART = 1024  # Sentences that are segmented, and sorted into batches, at a time.

Key = TypeVar("Key", str, Sentence)


@dataclass(frozen=True, slots=True)
class Score:
    """A pair's verdict. If it could not be scored, `prediction` and `probability` are None and `note` says why."""

    prediction: str | None
    probability: float | None  # Of "same", or of "entailment"
    probabilities: dict[str, float]
    note: Message | None = None


class Encoded(NamedTuple):
    """A sentence after the encoder, ready to be compared with any number of others."""

    sentence: Sentence
    word_vectors: NDArray[np.float16]  # (n, width)

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def words(self) -> tuple[str, ...]:
        return self.sentence.words

    @property
    def vector(self) -> NDArray[np.float32]:
        """One unit vector for the sentence, for shortlisting by cosine."""
        total = self.word_vectors.sum(0, dtype=np.float32)
        return total / np.linalg.norm(total)


class Matcher:
    """Safe to share between threads. The `with_` methods give a new Matcher on the same weights."""

    def __init__(self, checkpoint: Checkpoint, inputs: Inputs, runtime: Runtime) -> None:
        self.checkpoint = checkpoint
        self.folder = checkpoint.folder
        self.name = checkpoint.name
        self.max_length = checkpoint.config.max_length
        self.tasks = {task.name: task for task in checkpoint.config.tasks}
        self.task: Task = checkpoint.config.tasks[0]
        self.gamma = float(safetensors.numpy.load(checkpoint.read(WEIGHTS))["gamma"])
        self.inputs = inputs
        self._runtime = runtime
        self._lock = threading.Lock()
        self._cache = _new_cache()

    @classmethod
    def load(
        cls,
        model: str | Path = "base",
        *,
        task: str | None = None,
        words: Words | Path | str | None = None,
        lexicon: str | Path | None = None,
        device: str = "auto",
    ) -> Matcher:
        """Load "base", "paper", a model saved in the app, or a checkpoint folder.

        words: your own words with their sememes, or a table of them. lexicon: another one than the model's own.
        """
        checkpoint = Checkpoint.open(find_model(model))
        matcher = cls(checkpoint, checkpoint.inputs(lexicon=lexicon), open_runtime(checkpoint, device))
        if isinstance(words, Path | str):
            from thnet.tables.words import read_words

            words = read_words(Path(words))
        return matcher.with_task(task or matcher.task.name).with_words(words or {})

    @property
    def lexicon(self) -> Lexicon:
        return self.inputs.lexicon

    def with_task(self, name: str) -> Matcher:
        other = copy.copy(self)
        other.task = self.checkpoint.task(name)
        return other

    def with_labels(self, labels: Sequence[str]) -> Matcher:
        """This Matcher or, if only another of its tasks answers with these labels, one with that task."""
        task = self.checkpoint.config.task_for(labels, preferred=self.task.name)
        return self if task is None or task.name == self.task.name else self.with_task(task.name)

    def with_threshold(self, threshold: float) -> Matcher:
        other = copy.copy(self)
        other.task = replace(self.task, threshold=threshold)
        return other

    def with_words(self, words: Words) -> Matcher:
        """Own words reach the segmenter and M of the Matcher that is returned, and of no other."""
        if not words:
            return self
        other = copy.copy(self)
        other.inputs, other._cache = self.inputs.with_words(words), _new_cache()
        return other

    def words(self, text: str) -> list[str]:
        """The normalised words of a text."""
        return self.inputs.segmenter.cut(normalise(text))

    def score(self, pairs: Iterable[Sequence[str]]) -> list[Score]:
        """A Score for each pair, in order."""
        return [score for chunk in chunks(pairs, _CHUNK) for score in self._score(chunk)]

    def explain(self, first: str, second: str, *, gamma: float | None = None) -> Explanation:
        """A pair's verdict with the evidence behind it. `gamma` reruns the network with another weight for M."""
        gamma = self.gamma if gamma is None else gamma
        if not abs(gamma) <= 1000:
            raise THNetError("γ must be a number between -1000 and 1000.")
        first, second = _text(first), _text(second)
        a, b = (_required(found) for found in self.encode([first, second]))
        relations = self.inputs.relations([a.sentence], [b.sentence])
        _, before, after = self._runtime.compare(*stack_words([a.word_vectors, b.word_vectors]), relations, gamma)
        shorter = [[s.without(k) for k in range(len(s.words)) if len(s.words) > 1] for s in (a.sentence, b.sentence)]
        found = self._recall(shorter[0] + shorter[1], lambda sentence: sentence)
        cut = [_required(found[sentence]) for sentence in shorter[0] + shorter[1]]
        split = len(shorter[0])
        left_out = self.compare(cut[:split] + [a] * len(shorter[1]), [b] * split + cut[split:], gamma=gamma)
        return build_explanation(
            (first, second),
            (a.sentence, b.sentence),
            inputs=self.inputs,
            task=self.task,
            gamma=gamma,
            relations=relations[0],
            scores=(before[0], after[0]),
            probabilities=self.compare([a], [b], gamma=gamma)[0],
            without_knowledge=self.compare([a], [b], knowledge=False)[0],
            without_word=(left_out[:split], left_out[split:]),
        )

    def encode(self, texts: Sequence[str]) -> list[Encoded | Message]:
        """Each text after the encoder, or why the model cannot take it. A repeated text is encoded once."""
        found = self._recall(texts, self.inputs.read)
        return [found[text] for text in texts]

    def compare(
        self,
        firsts: Sequence[Encoded],
        seconds: Sequence[Encoded],
        *,
        gamma: float | None = None,
        knowledge: bool = True,
    ) -> NDArray[np.float64]:
        """Calibrated probabilities (pairs, classes), with the columns in the order of `task.labels`."""
        columns = self.checkpoint.config.columns[self.task.name]
        logits = np.zeros((len(firsts), len(self.task.labels)))

        def run(batch: list[int]) -> None:
            left, right = [firsts[k] for k in batch], [seconds[k] for k in batch]
            relations = self.inputs.relations(
                [a.sentence for a in left], [b.sentence for b in right], knowledge=knowledge
            )
            words, real = stack_words([encoded.word_vectors for encoded in left + right])
            results = self._runtime.compare(words, real, relations, self.gamma if gamma is None else gamma)
            logits[batch] = results[0][:, columns]

        sizes = [max(len(a.word_vectors), len(b.word_vectors)) for a, b in zip(firsts, seconds, strict=True)]
        in_parallel(run, self._batches(sizes))
        return calibrated(logits, self.task, identical=[a.text == b.text for a, b in zip(firsts, seconds, strict=True)])

    def _score(self, pairs: Sequence[Sequence[str]]) -> list[Score]:
        if not all(_is_pair(pair) for pair in pairs):
            raise THNetError("Give a list of pairs, each of two sentences: [(a, b), (c, d)].")
        encoded = self.encode([_text(text) for pair in pairs for text in pair])
        sides = list(zip(encoded[::2], encoded[1::2], strict=True))
        good = [(a, b) for a, b in sides if isinstance(a, Encoded) and isinstance(b, Encoded)]
        probabilities = self.compare([a for a, _ in good], [b for _, b in good])
        labels, positive = self.task.labels, self.task.positive
        scored = (
            Score(labels[verdict], row[positive], dict(zip(labels, row, strict=True)))
            for verdict, row in zip(decide(probabilities, self.task).tolist(), probabilities.tolist(), strict=True)
        )
        notes = (a if isinstance(a, Message) else b if isinstance(b, Message) else None for a, b in sides)
        return [Score(None, None, {}, note) if note else next(scored) for note in notes]

    def _recall(self, keys: Sequence[Key], read: Callable[[Key], Sentence | Message]) -> dict[Key, Encoded | Message]:
        """Each key's sentence from the cache, or else read, encoded and cached."""
        distinct = dict.fromkeys(keys)
        with self._lock:
            found: dict[Key, Encoded | Message] = {key: self._cache[key] for key in distinct if key in self._cache}
        fresh: dict[Key, Encoded] = {}

        def batches() -> Iterator[tuple[list[tuple[Key, Sentence]], Sequence[Array]]]:
            # Lazy, so that the encoder runs on one part while this thread segments the next.
            for part in chunks([key for key in distinct if key not in found], _PART):
                results = [(key, read(key)) for key in part]
                found.update((key, result) for key, result in results if isinstance(result, Message))
                good = [(key, result) for key, result in results if isinstance(result, Sentence)]
                for batch in self._batches([sentence.token_count for _, sentence in good]):
                    yield [good[k] for k in batch], self.inputs.tokens([good[k][1] for k in batch])

        def run(prepared: tuple[list[tuple[Key, Sentence]], Sequence[Array]]) -> None:
            batch, (tokens, _, word_tokens) = prepared
            vectors = self._runtime.encode(tokens, word_tokens).astype(np.float16)
            for (key, sentence), words in zip(batch, vectors, strict=True):
                fresh[key] = Encoded(sentence, words[: len(sentence.words)].copy())

        in_parallel(run, batches())
        with self._lock:
            self._cache.update(fresh.items())
        return found | fresh

    def _batches(self, sizes: Sequence[int]) -> Iterator[list[int]]:
        """Batches of equal size. With no padding, rounding is the same whatever else a batch holds."""
        order = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)
        for size, group in groupby(order, key=sizes.__getitem__):
            yield from chunks(group, max(1, self._runtime.words_per_batch // size))


def _new_cache() -> LRUCache[str | Sentence, Encoded]:
    return LRUCache(_CACHE_BYTES, getsizeof=lambda encoded: encoded.word_vectors.nbytes + 1024)


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list | np.ndarray) and len(value) == 2


def _text(value: object) -> str:
    """None and NaN, a data frame's blanks, are empty sentences rather than the words "None" and "nan"."""
    if isinstance(value, str):
        return value
    return str(value) if isinstance(value, int | float | np.number) and value == value else ""


def _required(found: Encoded | Message) -> Encoded:
    if isinstance(found, Message):
        raise THNetError(found)
    return found
