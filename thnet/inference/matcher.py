"""The Matcher: a loaded checkpoint that scores and explains pairs of sentences."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors.numpy
from cachetools import LRUCache
from numpy.typing import NDArray

from thnet import __version__
from thnet.chunks import chunks
from thnet.inference import fact_rule
from thnet.inference.alignment import Alignment, align_batch
from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import WEIGHTS, Checkpoint
from thnet.inference.differences import Difference, find_differences
from thnet.inference.encoded import Encoded
from thnet.inference.explanation import Explanation, NetworkOutputs, build_explanation
from thnet.inference.meanings import Meanings
from thnet.inference.probabilities import calibrated, decide
from thnet.inference.reasons import KEPT, reason
from thnet.inference.respelling import in_one_spelling
from thnet.inference.runtime import Array, Runtime, in_parallel, open_runtime
from thnet.knowledge.lexicon import Entry, Lexicon, Words
from thnet.messages import Message, THNetError, Wording
from thnet.model.config import Task
from thnet.model.inputs import Inputs, Sentence, stack_words
from thnet.tables.words import read_words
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
    note: Wording | None = None
    differences: tuple[Difference, ...] = ()  # The weightiest few, whatever the verdict

    @property
    def reason(self) -> Wording | None:
        """One plain line on why."""
        return None if self.prediction is None else Wording.of(reason(self.differences, self.prediction))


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
        self.meanings = Meanings(checkpoint, inputs.lexicon, self._embed)

    def __reduce__(self) -> tuple[Any, ...]:
        """For a process pool. The weights do not travel: each process reads them from the checkpoint's folder."""
        return Matcher, (self.checkpoint, self.inputs, self._runtime), {"task": self.task}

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
            words = read_words(Path(words))
        return matcher.with_task(task or matcher.task.name).with_words(words or {})

    @property
    def lexicon(self) -> Lexicon:
        return self.inputs.lexicon

    @property
    def fingerprint(self) -> str:
        """Differs between Matchers that could answer differently."""
        lexicon = self.lexicon
        parts = (__version__, self.checkpoint.checksums, self.task, lexicon.checksum, lexicon.own, lexicon.same_as)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]

    def with_task(self, name: str) -> Matcher:
        other = self._copy()
        other.task = self.checkpoint.task(name)
        return other

    def with_labels(self, labels: Sequence[str]) -> Matcher:
        """This Matcher or, if only another of its tasks answers with these labels, one with that task."""
        task = self.checkpoint.config.task_for(labels, preferred=self.task.name)
        return self if task is None or task.name == self.task.name else self.with_task(task.name)

    def with_threshold(self, threshold: float) -> Matcher:
        other = self._copy()
        other.task = replace(self.task, threshold=threshold)
        return other

    def with_words(self, words: Words) -> Matcher:
        """Own words reach the segmenter and M of the Matcher that is returned, and of no other."""
        if not words:
            return self
        other = self._copy()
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
        (a,), (b,) = self._in_one_spelling([a], [b])
        relations = self.inputs.relations([a.sentence], [b.sentence])
        words, real = stack_words([a.word_vectors, b.word_vectors])
        _, before, after = self._runtime.compare(words, real, relations, gamma)
        (alignment,) = align_batch(words, real, before, after)
        outputs = NetworkOutputs(
            gamma,
            relations[0],
            before[0],
            after[0],
            alignment,
            self.compare([a], [b], gamma=gamma)[0],
            without_knowledge=self.compare([a], [b], knowledge=False)[0],
            without_word1=self.compare(cut := self._shortened(a), [b] * len(cut), gamma=gamma),
            without_word2=self.compare([a] * len(cut := self._shortened(b)), cut, gamma=gamma),
        )
        return build_explanation((first, second), (a, b), outputs, self.inputs, self.meanings, self.task)

    def suggest(self, word: str) -> list[Entry]:
        """Known words that may mean the same as `word`."""
        return [self.lexicon.look_up(name) for name in self.meanings.nearest(_required(self.encode([word])[0]).text)]

    def conflicts(self, firsts: Sequence[Encoded], seconds: Sequence[Encoded]) -> NDArray[np.bool_]:
        """Whether each pair's facts conflict, in a task that asks for the same facts."""
        if not self.task.exact_facts:
            return np.zeros(len(firsts), bool)
        return fact_rule.conflicts([a.sentence for a in firsts], [b.sentence for b in seconds])

    def encode(self, texts: Sequence[str]) -> list[Encoded | Message]:
        """Each text after the encoder, or why the model cannot take it. A repeated text is encoded once."""
        found = self._recall(texts, self.inputs.read)
        return [found[text] for text in texts]

    def encode_words(self, sentences: Sequence[Sequence[str]]) -> list[Encoded]:
        """As `encode`, for sentences that are already cut into normal words."""
        return self._encoded([self.inputs.sentence(" ".join(words), words, words) for words in map(tuple, sentences)])

    def compare(
        self,
        firsts: Sequence[Encoded],
        seconds: Sequence[Encoded],
        *,
        gamma: float | None = None,
        knowledge: bool = True,
    ) -> NDArray[np.float64]:
        """Calibrated probabilities (pairs, classes), with the columns in the order of `task.labels`."""
        return self._run(*self._in_one_spelling(firsts, seconds), gamma=gamma, knowledge=knowledge)

    def _run(
        self,
        firsts: Sequence[Encoded],
        seconds: Sequence[Encoded],
        *,
        gamma: float | None = None,
        knowledge: bool = True,
        on_aligned: Callable[[int, Alignment], None] | None = None,
    ) -> NDArray[np.float64]:
        """on_aligned: gets each pair's place and alignment, in a thread that runs beside the network."""
        columns = self.checkpoint.config.columns[self.task.name]
        sentences1, sentences2 = [a.sentence for a in firsts], [b.sentence for b in seconds]
        logits = np.zeros((len(firsts), len(self.task.labels)))

        def run(batch: list[int]) -> None:
            left, right = [sentences1[k] for k in batch], [sentences2[k] for k in batch]
            relations = self.inputs.relations(left, right, knowledge=knowledge)
            words, real = stack_words([side[k].word_vectors for side in (firsts, seconds) for k in batch])
            found, *scores = self._runtime.compare(words, real, relations, self.gamma if gamma is None else gamma)
            logits[batch] = found[:, columns]
            if on_aligned:
                for k, alignment in zip(batch, align_batch(words, real, *scores), strict=True):
                    on_aligned(k, alignment)

        sizes = [max(len(a.words), len(b.words)) for a, b in zip(sentences1, sentences2, strict=True)]
        in_parallel(run, self._batches(sizes))
        identical = [a.text == b.text for a, b in zip(sentences1, sentences2, strict=True)]
        probabilities = calibrated(logits, self.task, identical=identical)
        return fact_rule.with_facts(probabilities, self.task, sentences1, sentences2)

    def _embed(self, words: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each word of a normal form, read alone and uncut."""
        return np.stack([encoded.vector for encoded in self.encode_words([[word] for word in words])])

    def _shortened(self, encoded: Encoded) -> list[Encoded]:
        """The sentence without each of its words in turn."""
        sentence = encoded.sentence
        return self._encoded([sentence.without(k) for k in range(len(sentence.words)) if len(sentence.words) > 1])

    def _in_one_spelling(
        self, firsts: Sequence[Encoded], seconds: Sequence[Encoded]
    ) -> tuple[list[Encoded], list[Encoded]]:
        """The pairs as a task that asks for the same facts reads them. Few change, and only those are encoded again."""
        firsts, seconds = list(firsts), list(seconds)
        if self.task.exact_facts:
            pairs = enumerate(zip(firsts, seconds, strict=True))
            changed = {k: new for k, (a, b) in pairs if (new := in_one_spelling(a.sentence, b.sentence, self.inputs))}
            encoded = iter(self._encoded([sentence for pair in changed.values() for sentence in pair]))
            for k in changed:
                firsts[k], seconds[k] = next(encoded), next(encoded)
        return firsts, seconds

    def _encoded(self, sentences: Sequence[Sentence]) -> list[Encoded]:
        found = self._recall(sentences, lambda sentence: sentence)
        return [_required(found[sentence]) for sentence in sentences]

    def _copy(self) -> Matcher:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def _score(self, pairs: Sequence[Sequence[str]]) -> list[Score]:
        if not all(_is_pair(pair) for pair in pairs):
            raise THNetError("Give a list of pairs, each of two sentences: [(a, b), (c, d)].")
        texts = [(_text(first), _text(second)) for first, second in pairs]
        encoded = self.encode([text for pair in texts for text in pair])
        scores: dict[int, Score] = {}
        good: dict[int, tuple[Encoded, Encoded]] = {}
        for k, (a, b) in enumerate(zip(encoded[::2], encoded[1::2], strict=True)):
            if isinstance(a, Message) or isinstance(b, Message):
                scores[k] = Score(
                    None, None, {}, Wording.of(next(side for side in (a, b) if isinstance(side, Message)))
                )
            else:
                good[k] = a, b
        firsts, seconds = self._in_one_spelling([a for a, _ in good.values()], [b for _, b in good.values()])
        places, differences = list(good), dict[int, tuple[Difference, ...]]()

        def describe(place: int, alignment: Alignment) -> None:
            k, sentences = places[place], (firsts[place].sentence, seconds[place].sentence)
            differences[k] = tuple(find_differences(texts[k], sentences, alignment, self.inputs.senses)[:KEPT])

        probabilities = self._run(firsts, seconds, on_aligned=describe)
        labels, positive = self.task.labels, self.task.positive
        for k, verdict, row in zip(
            places, decide(probabilities, self.task).tolist(), probabilities.tolist(), strict=True
        ):
            scores[k] = Score(labels[verdict], row[positive], dict(zip(labels, row, strict=True)), None, differences[k])
        return [scores[k] for k in range(len(pairs))]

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
