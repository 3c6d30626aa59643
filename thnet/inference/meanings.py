"""The lexicon's senses in the encoder's space: which one a word has in its sentence, and which words lie near another.

A ridge regression from the sememes of common words to their vectors gives each sememe a direction. A sense is then the
sum of its sememes' directions.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from scipy.sparse import csr_array

from thnet.cache import cached
from thnet.chunks import chunks
from thnet.inference.checkpoint import Checkpoint
from thnet.inference.encoded import Encoded
from thnet.inference.runtime import cache_name
from thnet.knowledge.lexicon import Entry, Lexicon, Sense
from thnet.knowledge.senses import SenseRelations, is_surname
from thnet.model.inputs import Inputs, Sentence
from thnet.text.segmenter import word_frequencies

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]  # A unit vector for each word, read alone

COMMON_WORDS = 20_000
_SUGGESTIONS = 8
_FADING = 0.2  # How fast a word's say in another's sense falls with their distance
_CONTEXT_WEIGHT = _SHIFT_WEIGHT = 0.5  # Beside the word's own vector
_PARTNER_WEIGHT = 2.0


class _Space(NamedTuple):
    centre: Vectors  # (width,)
    whitening: Vectors  # (width, width). A few directions would otherwise make all words alike.
    sememes: Vectors  # (the lexicon's sememes, width), whitened
    words: NDArray[np.float16]  # (common words, width), whitened
    names: NDArray[np.uint8]  # Those words in UTF-8, a line each

    def place(self, vectors: Vectors) -> Vectors:
        return _unit((vectors - self.centre) @ self.whitening)


class Meanings:
    """It takes some seconds to build, once for each checkpoint and lexicon."""

    def __init__(self, checkpoint: Checkpoint, lexicon: Lexicon, embed: Embed) -> None:
        self._checkpoint, self._lexicon, self._embed = checkpoint, lexicon, embed
        self._columns = {sememe: column for column, sememe in enumerate(lexicon.sememes)}
        self._lock = threading.Lock()
        self._built: _Space | None = None

    def entries(
        self, first: Encoded, second: Encoded, joined: Sequence[tuple[int, int]], inputs: Inputs
    ) -> tuple[list[Entry], list[Entry]]:
        """Each word's entry, with its likely sense first. joined: different words that stand in each other's place.

        Binary M knows no senses, so under it they keep their order.
        """
        entries1, entries2 = (_look_up(side.sentence, inputs.lexicon) for side in (first, second))
        if inputs.config.knowledge == "binary":
            return entries1, entries2
        relations = inputs.senses
        entries1 = self._ordered(
            first, entries1, {i: relations.everyday_senses(second.words[j]) for i, j in joined}, relations
        )
        return entries1, self._ordered(second, entries2, {j: entries1[i].senses[:1] for i, j in joined}, relations)

    def fits(self, sentence: Encoded, entries: Sequence[Entry]) -> list[Vectors]:
        """For each word, how well each of its senses suits the sentence.

        The evidence is the word's vector, how the sentence shifted that, and the other words' vectors and sememes.
        """
        space, vectors = self._space(), _unit(sentence.word_vectors.astype(np.float32))
        own, shift = space.place(vectors), _unit((vectors - self._embed(sentence.words)) @ space.whitening)
        distances = np.abs(np.arange(len(entries))[:, None] - np.arange(len(entries)))
        say = np.where(distances > 0, 1 / (1 + _FADING * distances), 0).astype(np.float32)
        evidence = own + _SHIFT_WEIGHT * shift + _CONTEXT_WEIGHT * _unit(say @ own)
        nearby_sememes = _unit(say @ self._bags([entry.sememes for entry in entries]).toarray())
        senses = self._bags([sense.sememes for entry in entries for sense in entry.senses]).toarray()
        counts = [len(entry.senses) for entry in entries]
        owners = np.repeat(np.arange(len(entries)), counts)
        fits = (_unit(senses @ space.sememes) * evidence[owners]).sum(1) + (senses * nearby_sememes[owners]).sum(1)
        return np.split(fits, np.cumsum(counts)[:-1])

    def nearest(self, word: str) -> list[str]:
        """The common words that the encoder finds most like it. A compound's last character says what it is."""
        space = self._space()
        names = space.names.tobytes().decode().split("\n")
        cosines = space.words.astype(np.float32) @ space.place(self._embed([word, word[-1]])).mean(0)
        same_head = np.array([word[-1] in name for name in names])
        ranked = (names[k] for k in np.argsort(-(cosines + 0.1 * same_head))[: 4 * _SUGGESTIONS])
        return [name for name in ranked if name != word and len(name) > 1][:_SUGGESTIONS]

    def _ordered(
        self, sentence: Encoded, entries: list[Entry], partners: dict[int, tuple[Sense, ...]], relations: SenseRelations
    ) -> list[Entry]:
        """partners: the senses of the word that each is aligned with, which are evidence too. A surname comes last."""

        def rank(sense: Sense, fit: float, partner: tuple[Sense, ...]) -> tuple[bool, float]:
            link = relations.closest([sense], partner)
            return is_surname(sense), -(fit + _PARTNER_WEIGHT * link.strength)

        ordered = []
        for k, (entry, fits) in enumerate(zip(entries, self.fits(sentence, entries), strict=True)):
            ranks = {
                sense: rank(sense, fit, partners.get(k, ())) for sense, fit in zip(entry.senses, fits, strict=True)
            }
            senses = relations.everyday_senses(entry.word) if entry.parts else sorted(ranks, key=ranks.__getitem__)
            ordered.append(replace(entry, senses=tuple(senses)))
        return ordered

    def _space(self) -> _Space:
        with self._lock:
            if self._built is None:
                name = cache_name(self._checkpoint, f"meanings-{self._lexicon.checksum[:12]}")
                self._built = _Space(**safetensors.numpy.load(cached(name, self._build)))
            return self._built

    def _build(self) -> bytes:
        source, frequencies = replace(self._lexicon, added={}, own={}, same_as={}), word_frequencies()
        words = sorted(filter(None, source.packed), key=lambda word: -frequencies.get(word, 0))[:COMMON_WORDS]
        vectors = np.concatenate([self._embed(part) for part in chunks(words, 2_000)])
        centre = vectors.mean(0)
        targets = _unit(vectors - centre)
        variances, directions = np.linalg.eigh(targets.T @ targets / len(words))
        whitening = (directions / np.sqrt(variances + 0.1 * variances.mean() + 1e-6)).astype(np.float32)
        bags = self._bags([source.look_up(word).sememes for word in words])
        ridge = (bags.T @ bags).toarray() + np.eye(len(self._columns), dtype=np.float32)
        sememes = np.linalg.solve(ridge, bags.T @ targets) @ whitening
        names = np.frombuffer("\n".join(words).encode(), np.uint8)
        space = _Space(centre, whitening, sememes, _unit(targets @ whitening).astype(np.float16), names)
        return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in space._asdict().items()})

    def _bags(self, senses: Sequence[Collection[str]]) -> csr_array:
        """(senses, the lexicon's sememes), with rare sememes weighing more."""
        vectors = [self._lexicon.unit_vector(s for s in sense if s in self._columns) for sense in senses]
        weights = np.array([weight for vector in vectors for weight in vector.values()], np.float32)
        columns = np.array([self._columns[sememe] for vector in vectors for sememe in vector], np.int32)
        bounds = np.cumsum([0, *map(len, vectors)])
        return csr_array((weights, columns, bounds), shape=(len(senses), len(self._columns)))


def _look_up(sentence: Sentence, lexicon: Lexicon) -> list[Entry]:
    pairs = zip(sentence.written, sentence.words, strict=True)
    return [replace(lexicon.look_up(written), same_as="" if word == written else word) for written, word in pairs]


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
