"""From text to the arrays that the network reads. Training and scoring both use it, and it needs no torch."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from thnet.knowledge.lexicon import Lexicon, Words
from thnet.knowledge.matrix import SememeMatrix, equal_items
from thnet.knowledge.own_words import checked_words
from thnet.knowledge.senses import SenseRelations
from thnet.messages import Message
from thnet.model.config import NetworkConfig
from thnet.text.facts.fact import Fact
from thnet.text.facts.reading import find_facts
from thnet.text.normaliser import normalise
from thnet.text.numbers import word_numbers
from thnet.text.segmenter import Segmenter
from thnet.text.spelling import word_spans

# The channels of `relations`. The first two come from the lexicon; the paper's head reads only M.
M, OPPOSITION, IDENTICAL, SAME_NUMBER, OTHER_NUMBER = range(5)
KNOWLEDGE = slice(M, OPPOSITION + 1)

Item = TypeVar("Item")

EMPTY = Message("A sentence is empty.")
_RAW_ALLOWANCE = 20  # Text this many times the limit is refused unread; short of that, padding may shrink away.


class Sentence(NamedTuple):
    text: str  # The normal form, with any own word replaced by the one that it means the same as
    words: tuple[str, ...]
    tokens: tuple[tuple[int, ...], ...]  # Of each word
    numbers: tuple[str, ...]  # Of each word
    written: tuple[str, ...]  # The words before any was replaced
    facts: tuple[Fact, ...]

    def without(self, position: int) -> Sentence:
        """The sentence with one word left out."""

        def rest(items: tuple[Item, ...]) -> tuple[Item, ...]:
            return items[:position] + items[position + 1 :]

        text = normalise(" ".join(words := rest(self.words)))
        return Sentence(text, words, rest(self.tokens), rest(self.numbers), rest(self.written), find_facts(text))

    @property
    def token_count(self) -> int:
        return sum(map(len, self.tokens))


def acceptable(text: str, limit: int) -> str | Message:
    """The text's normal form, or why a model that takes `limit` characters cannot take it."""
    if len(text) <= _RAW_ALLOWANCE * limit:
        text = normalise(text)
    if len(text) > limit:
        return Message(
            "A sentence has {length} characters; this model takes at most {limit}. Shorten or split it.",
            length=len(text),
            limit=limit,
        )
    return text or EMPTY


class Inputs:
    """One network's way of reading: its segmenter, vocabulary and lexicon."""

    def __init__(self, config: NetworkConfig, segmenter: Segmenter, tokenizer: Tokenizer, lexicon: Lexicon) -> None:
        self.config = config
        self.segmenter = segmenter
        self.tokenizer = tokenizer
        self.lexicon = lexicon
        self._matrix = SememeMatrix(lexicon, graded=config.knowledge == "graded")
        self.senses = SenseRelations(lexicon)
        self._tokens = lru_cache(maxsize=100_000)(self._word_tokens)
        probe = tokenizer.encode("中")
        self._opening = probe.ids[: probe.special_tokens_mask.index(0)]  # Such as [CLS]
        self._closing = probe.ids[len(probe.ids) - probe.special_tokens_mask[::-1].index(0) :]

    def with_words(self, words: Words) -> Inputs:
        """These inputs with the user's own words in the lexicon and the segmenter."""
        lexicon = self.lexicon.with_words(checked_words(words, self.lexicon))
        # A word and the one that it is read as must both stay whole, or their sentences would be cut differently.
        named = [word for word in lexicon.same_as.values() if self.segmenter.cut(word) != [word]]
        segmenter = Segmenter(self.segmenter.name, [*self.segmenter.words, *lexicon.own, *lexicon.same_as, *named])
        return Inputs(self.config, segmenter, self.tokenizer, lexicon)

    def __reduce__(self) -> tuple[type[Inputs], tuple[NetworkConfig, Segmenter, Tokenizer, Lexicon]]:
        return Inputs, (self.config, self.segmenter, self.tokenizer, self.lexicon)

    def read(self, text: str) -> Sentence | Message:
        """The sentence, or why the model cannot take it."""
        normal = acceptable(text, self.config.max_length)
        if isinstance(normal, Message):
            return normal
        written = words = tuple(self.segmenter.cut(normal))
        if not self.lexicon.same_as.keys().isdisjoint(written):
            words = tuple(self.lexicon.same_as.get(word, word) for word in written)
            for (start, end), old, new in zip(
                word_spans(normal, written)[::-1], written[::-1], words[::-1], strict=True
            ):
                normal = normal if new == old else normal[:start] + new + normal[end:]
        return self.sentence(normal, words, written)

    def sentence(self, text: str, words: tuple[str, ...], written: tuple[str, ...]) -> Sentence:
        """Of a normal form that is already cut into `words`."""
        tokens = tuple(map(self._tokens, words))
        return Sentence(text, words, tokens, word_numbers(text, words), written, find_facts(text))

    def tokens(self, sentences: Sequence[Sentence]) -> tuple[NDArray[np.int64], NDArray[np.bool_], NDArray[np.bool_]]:
        """Token ids (batch, t), which of them are real (batch, t), and each word's tokens (batch, n, t)."""
        lengths = np.array([len(self._opening) + s.token_count + len(self._closing) for s in sentences])
        real = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(real.shape, np.int64)
        ids[real] = list(chain.from_iterable(chain(self._opening, *s.tokens, self._closing) for s in sentences))
        counts = np.array([len(s.words) for s in sentences])
        sizes = np.zeros((len(sentences), counts.max()), np.int16)
        sizes[np.arange(counts.max()) < counts[:, None]] = [len(word) for s in sentences for word in s.tokens]
        ends = sizes.cumsum(1, dtype=np.int16)[..., None]
        places = np.arange(real.shape[1], dtype=np.int16) - len(self._opening)
        return ids, real, (ends - sizes[..., None] <= places) & (places < ends)

    def relations(
        self, firsts: Sequence[Sentence], seconds: Sequence[Sentence], *, knowledge: bool = True
    ) -> NDArray[np.float32]:
        """How word i of each first sentence relates to word j of its second: (pairs, relations, n, n).

        Without `knowledge`, the lexicon says nothing.
        """
        size = max(len(sentence.words) for sentence in chain(firsts, seconds))
        shape = (size, size)
        result = np.zeros((len(firsts), self.config.relations, *shape), np.float32)
        words = [s.words for s in firsts], [s.words for s in seconds]
        if knowledge and self.config.knowledge != "none":
            result[:, KNOWLEDGE] = self._matrix(*words, shape)[: self.config.relations].swapaxes(0, 1)
        if self.config.compares_words:
            result[:, IDENTICAL] = equal_items(*words, shape)
            numbers = [s.numbers for s in firsts], [s.numbers for s in seconds]
            same, numeric = equal_items(*numbers, shape), [_filled(side, size) for side in numbers]
            both = numeric[0][:, :, None] & numeric[1][:, None, :]
            result[:, SAME_NUMBER], result[:, OTHER_NUMBER] = both & same, both & ~same
        return result

    def _word_tokens(self, word: str) -> tuple[int, ...]:
        # Words are tokenised one by one, so no token spans two. SentencePiece opens each with a bare space mark.
        encoding = self.tokenizer.encode(word, add_special_tokens=False)
        ids = [id_ for id_, token in zip(encoding.ids, encoding.tokens, strict=True) if token != "▁"]
        return tuple(ids or self.tokenizer.encode("\U00030edd", add_special_tokens=False).ids[-1:])  # Unknown


def _filled(sentences: Sequence[tuple[str, ...]], size: int) -> NDArray[np.bool_]:
    return np.array([[*map(bool, items), *[False] * (size - len(items))] for items in sentences])


def stack_words(vectors: Sequence[NDArray[np.floating]]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Stored word vectors as one zero-padded array (batch, n, width), and which words are real (batch, n)."""
    counts = np.array([len(words) for words in vectors])
    real = np.arange(counts.max()) < counts[:, None]
    stacked = np.zeros((*real.shape, vectors[0].shape[1]), np.float32)
    stacked[real] = np.concatenate(vectors)
    return stacked, real
