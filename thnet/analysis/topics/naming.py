"""A topic's name: the words that many of its questions hold, and few of the others."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import islice
from statistics import fmean, mode

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import MultiLabelBinarizer

from thnet.analysis.topics.likeness import Rarity, membership
from thnet.text.spelling import Spelling

NAME_WORDS = 3
LEAST_MERIT = 0.25  # Of a further word, as a share of the first word's.
WITNESSES = 5  # Questions that say where a word comes and how it is spelt.
SEPARATOR = " · "


class Namer:
    def __init__(self, questions: Sequence[str], words: Sequence[tuple[str, ...]]) -> None:
        self._questions, self._words = questions, words
        binariser = MultiLabelBinarizer(sparse_output=True)
        self._holds = csr_array(binariser.fit_transform(words), dtype=np.float32)  # (questions, vocabulary)
        self._vocabulary: list[str] = binariser.classes_.tolist()
        self._holders = self._holds.sum(0)
        rarity = Rarity()
        # A single character says less than a word, and is often a piece of one that was cut wrongly.
        self._worth = np.array([rarity.weight(word) * min(len(word), 2) for word in self._vocabulary])
        self._spelling = cache(self._spell)

    def names(self, topics: np.ndarray, ranked: Sequence[np.ndarray]) -> list[str]:
        """A different name for each topic. topics: (questions,). ranked: each one's questions, most typical first."""
        counts = membership(topics) @ self._holds
        names: dict[str, None] = {}
        for topic, questions in enumerate(ranked):
            span = slice(counts.indptr[topic], counts.indptr[topic + 1])
            chosen = self._telling(counts.indices[span], counts.data[span], len(questions))
            name = self._phrase(chosen, questions)
            names[f"{name} ({topic + 1})" if name in names else name] = None
        return list(names)

    def _telling(self, held: np.ndarray, counts: np.ndarray, size: int) -> list[str]:
        """The best of the `held` words, which `counts` of a topic's `size` questions hold."""
        share = counts / size
        share_elsewhere = (self._holders[held] - counts + 0.5) / (len(self._words) - size + 1)
        merits = share * np.log1p(share / share_elsewhere) * self._worth[held]
        chosen: list[str] = []
        for place in np.lexsort((held, -merits)):
            word = self._vocabulary[held[place]]
            if len(chosen) == NAME_WORDS or merits[place] < LEAST_MERIT * merits.max():
                break
            if not any(word in other or other in word for other in chosen):
                chosen.append(word)
        return chosen

    def _phrase(self, chosen: list[str], questions: np.ndarray) -> str:
        """The words in the order, and the spelling, in which the most typical questions have them."""
        found = sorted(self._usage(word, questions) for word in chosen)
        return SEPARATOR.join(spelling for _, spelling in found)

    def _usage(self, word: str, questions: np.ndarray) -> tuple[float, str]:
        """How far into a question the word usually comes, from 0 to 1, and how it is usually spelt."""
        holders = (int(question) for question in questions if word in self._words[question])
        places = {question: self._words[question].index(word) for question in islice(holders, WITNESSES)}
        depth = fmean(place / len(self._words[question]) for question, place in places.items())
        return depth, mode(self._spelling(question)[place] for question, place in places.items())

    def _spell(self, question: int) -> list[str]:
        return Spelling(self._questions[question], self._words[question]).words()
