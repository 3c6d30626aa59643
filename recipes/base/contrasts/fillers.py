"""Greetings, particles and punctuation, which never change what a sentence means."""

from __future__ import annotations

import re
from random import Random

from recipes.base.contrasts.vocabulary import data_lines

QUESTION = re.compile(r"[吗么呢哪谁啥咋几?？]|怎样|如何|多少|多久|多长|为何|何时|是否|能否|还是|(\w)[不没]\1")


class Fillers:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self._choices = {place: words for place, *words in (line.split("\t") for line in data_lines("fillers.tsv"))}

    def add(self, text: str) -> str:
        """`text` with something before it, after it, or both."""
        rng = self.rng
        mood = "question" if QUESTION.search(text) else "statement"
        before, particle, after = (rng.random() < rate for rate in (0.5, 0.3, 0.5))
        if particle and text[-1] not in "吗么呢啊呀吧啦嘛":
            text += self._pick("particle", mood)
        if before:
            text = self._pick("before", mood) + text
        if (after or not (before or particle)) and text[-1] != "？":
            text += self._pick("after", mood)
        return text

    def _pick(self, place: str, mood: str) -> str:
        return self.rng.choice(self._choices.get(place, []) + self._choices.get(f"{place} {mood}", []) * 2)
