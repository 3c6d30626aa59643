"""Examples read into sentences once, and dealt out as length-sorted batches."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import DataLoader

from thnet.chunks import chunks
from thnet.inference.runtime import core_count
from thnet.model.encoders import WordEncoder
from thnet.model.inputs import Inputs, Sentence, stack_words
from thnet.model.network import Batch
from thnet.training.examples import Example

Item = TypeVar("Item")
Result = TypeVar("Result")
Rows = NDArray[np.intp]

_POOL = 50  # Batches are sorted by length within pools of this many, so that their make-up still varies.


class LabelledBatch(NamedTuple):
    """A batch with its answers. The last three are (pairs, classes of all the tasks)."""

    batch: Batch
    targets: Tensor
    columns: Tensor  # True at the pair's own task
    same: Tensor  # True at "same" of a two-way task

    def to(self, device: torch.device) -> LabelledBatch:
        def move(tensor: Any) -> Any:
            return None if tensor is None else tensor.to(device, non_blocking=True)

        return LabelledBatch(Batch(*map(move, self.batch)), *map(move, self[1:]))


@dataclass(frozen=True)
class Corpus:
    inputs: Inputs
    examples: list[Example]  # Those that the model can take
    skipped: int  # How many it cannot: they have an empty or too long sentence.
    sentences: list[Sentence]
    pairs: Rows  # (examples, 2), into `sentences`
    targets: NDArray[np.float32]  # (examples, classes of all the tasks)
    columns: NDArray[np.bool_]
    stored_words: list[NDArray[np.float16]] | None = None  # Of each sentence

    @classmethod
    def read(cls, inputs: Inputs, examples: Sequence[Example]) -> Corpus:
        texts = list(dict.fromkeys(text for example in examples for text in example[:2]))
        parts = in_workers(lambda part: list(map(inputs.read, part)), list(chunks(texts, 5000)), most=16)
        found = dict(zip(texts, (sentence for part in parts for sentence in part), strict=True))
        sentences = {text: sentence for text, sentence in found.items() if isinstance(sentence, Sentence)}
        index = {text: position for position, text in enumerate(sentences)}
        kept = [example for example in examples if example.first in index and example.second in index]
        skipped = len(examples) - len(kept)
        pairs = np.array([(index[e.first], index[e.second]) for e in kept], np.intp).reshape(-1, 2)
        return cls(inputs, kept, skipped, list(sentences.values()), pairs, *_targets(inputs, kept))

    def __len__(self) -> int:
        return len(self.examples)

    def encoded_by(self, encoder: WordEncoder) -> Corpus:
        """This corpus with a frozen encoder's word vectors stored, so that training runs the head alone."""
        stored: list[Any] = [None] * len(self.sentences)
        device = next(encoder.eval().parameters()).device
        for batch in chunks(np.argsort([sentence.token_count for sentence in self.sentences]).tolist(), 128):
            arrays = self.inputs.tokens([self.sentences[k] for k in batch])
            tokens, real, word_tokens = (torch.from_numpy(array).to(device) for array in arrays)
            with torch.inference_mode():
                vectors = encoder(tokens, word_tokens, real).half().cpu().numpy()
            for k, words in zip(batch, vectors, strict=True):
                stored[k] = words[: len(self.sentences[k].words)].copy()
        return replace(self, stored_words=stored)

    def batches(self, size: int, rng: np.random.Generator | None = None) -> list[Rows]:
        """The rows in batches of like length; shuffled if `rng` is given."""
        lengths = np.array([sentence.token_count for sentence in self.sentences])[self.pairs].max(1)
        order = np.arange(len(self)) if rng is None else rng.permutation(len(self))
        pools = [order] if rng is None else np.split(order, range(size * _POOL, len(order), size * _POOL))
        order = np.concatenate([pool[np.argsort(lengths[pool], kind="stable")] for pool in pools])
        batches = np.split(order, range(size, len(order), size))
        return batches if rng is None else [batches[k] for k in rng.permutation(len(batches))]

    def lesson(self, rows: Rows, *, mirror: bool = False) -> LabelledBatch:
        """`mirror` swaps the two sentences of the two-way pairs."""
        same = np.zeros_like(self.columns[rows])
        for task in self.inputs.config.tasks:
            same[:, self.inputs.config.columns[task.name].start + task.positive] = task.two_way
        same &= self.columns[rows]
        pairs = np.where(same.any(1, keepdims=True) & mirror, self.pairs[rows, ::-1], self.pairs[rows])
        sides = pairs.T.ravel().tolist()
        sentences = [self.sentences[k] for k in sides]
        arrays: list[Any] = list(self.inputs.tokens(sentences))
        arrays.append(self.inputs.relations(sentences[: len(rows)], sentences[len(rows) :]))
        if self.stored_words is not None:
            arrays.append(stack_words([self.stored_words[k] for k in sides])[0])
        answers = map(torch.from_numpy, (self.targets[rows], self.columns[rows], same))
        return LabelledBatch(Batch(*map(torch.from_numpy, arrays)), *answers)


def in_workers(function: Callable[[Item], Result], items: Sequence[Item], *, most: int = 4) -> Iterable[Result]:
    """`map`, run ahead in other processes if that pays: there is a GPU to feed, cores to spare, and enough to do."""
    spare = torch.cuda.is_available() and len(items) >= 32 and "fork" in multiprocessing.get_all_start_methods()
    if not spare or core_count() < 3:
        return map(function, items)
    return DataLoader(
        items,  # type: ignore[arg-type]
        batch_size=None,
        collate_fn=function,  # type: ignore[arg-type]
        num_workers=min(most, core_count() - 1),
        multiprocessing_context="fork",
        generator=torch.Generator(),  # Else the loader would draw from the stream that seeds the run.
    )


def _targets(inputs: Inputs, examples: Sequence[Example]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    targets = np.zeros((len(examples), inputs.config.classes), np.float32)
    columns = np.zeros(targets.shape, bool)
    for name, span in inputs.config.columns.items():
        one_hot = np.eye(span.stop - span.start).tolist()
        if rows := [row for row, example in enumerate(examples) if example.task == name]:
            targets[rows, span] = [examples[row].soft or one_hot[examples[row].label] for row in rows]
            columns[rows, span] = True
    return targets, columns
