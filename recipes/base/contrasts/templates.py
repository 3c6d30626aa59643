"""Pairs from families of frames that all say the same thing.

In a frame, (a|b) is a free choice of words, [yes/no] is where a negation goes and <a/b> is a choice of opposites.
{city} is a slot for a class of the vocabulary or for a quantity. Exchanging {city1} and {city2} changes the meaning,
exchanging {cityA} and {cityB} does not, and {city3} and {city4} are never exchanged.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from recipes.base.contrasts.kinds import Pair
from recipes.base.contrasts.numerals import QUANTITIES
from recipes.base.contrasts.vocabulary import Concept, Vocabulary, data_lines

_PART = re.compile(r"(\{\w+\}|\(.*?\)|\[.*?\]|<.*?>)")
_MODEL_SERIES = ("", "A", "X", "S", "P", "K", "G", "Mate", "Note", "Pro", "iPhone")


def slot_class(slot: str) -> str:
    return slot.rstrip("1234AB")


class Family:
    def __init__(self, line: str) -> None:
        self.frames = [[part for part in _PART.split(frame) if part] for frame in line.split(" = ")]
        self.slots = list(dict.fromkeys(re.findall(r"\{(\w+)\}", line)))
        self.numbers = [slot for slot in self.slots if slot_class(slot) in QUANTITIES]
        self.words = [slot for slot in self.slots if slot not in self.numbers]
        self.directed = [slot for slot in self.slots if slot[-1] in "12"]
        self.symmetric = [slot for slot in self.slots if slot[-1] in "AB"]
        self.negatable = "[" in line
        self.opposable = "<" in line


def _families(name: str) -> list[Family]:
    return [Family(line) for line in data_lines(name)]


@dataclass(frozen=True)
class Meaning:
    """What a sentence says: every wording of one Meaning is the same."""

    fillers: dict[str, Concept | int]
    negated: bool
    opposed: bool

    def with_fillers(self, fillers: dict[str, Concept | int]) -> Meaning:
        return replace(self, fillers=self.fillers | fillers)

    def exchanged(self, slots: list[str]) -> Meaning:
        one, other = slots
        return self.with_fillers({one: self.fillers[other], other: self.fillers[one]})


class Templates:
    def __init__(self, vocabulary: Vocabulary, rng: Random) -> None:
        self.vocabulary, self.rng = vocabulary, rng
        reorderings, questions = _families("reorderings.txt"), _families("questions.txt")
        paraphrases = _families("paraphrases.txt") + questions
        self.families = reorderings + paraphrases + _families("quantities.txt")
        # Slotless questions are listed by topic, so the nearest lines are the easiest to confuse.
        self._rival_questions = [
            (one, other)
            for (i, one), (j, other) in combinations(enumerate(questions), 2)
            if set(one.slots) == set(other.slots) and not one.directed and (one.slots or j - i < 8)
        ]
        counting = [family for family in self.families if family.numbers]
        opposed = {name for name, concepts in vocabulary.classes.items() if concepts[0].opposites}
        self._for_kind = {
            "synonym": paraphrases,
            "harmless_reorder": [family for family in reorderings if len(family.frames) > 1 or family.symmetric],
            "same_number": counting,
            "number": counting,
            "negation": [family for family in self.families if family.negatable],
            "antonym": [f for f in self.families if f.opposable or opposed & set(map(slot_class, f.words))],
            "role_swap": [family for family in self.families if family.directed],
        }

    def pair(self, kind: str) -> Pair | None:
        """Two sentences that differ as `kind` says, and often in harmless ways too."""
        rng = self.rng
        family = rng.choice(self._for_kind.get(kind, self.families))
        meaning = self._draw(family)
        other = meaning and self._change(family, meaning, kind)
        if not meaning or not other:
            return None
        frame = other_frame = rng.choice(family.frames)
        reframing = {"synonym": 0.8, "role_swap": 0.5, "harmless_reorder": 0.3 if family.symmetric else 1}
        if rng.random() < reframing.get(kind, 0.3):
            other_frame = rng.choice([choice for choice in family.frames if choice is not frame] or [frame])
        if family.symmetric and rng.random() < (0.9 if kind == "harmless_reorder" else 0.3):
            other = other.exchanged(family.symmetric)
        rewording = 0.9 if kind == "synonym" else rng.choice((0, 0, 0.6))
        respelling = 1 if kind == "same_number" else rng.choice((0, 1))
        chosen: dict[object, str] = {}
        first = self._word(frame, meaning, chosen, 0, 0)
        return first, self._word(other_frame, other, chosen, rewording, respelling)

    def same_frame(self) -> Pair | None:
        """Two sentences that share their frame and nothing else."""
        family = self.rng.choice(self.families)
        one, other = self._draw(family), self._draw(family)
        if not one or not other or not family.slots or set(one.fillers.values()) & set(other.fillers.values()):
            return None
        frame = self.rng.choice(family.frames)
        return self._word(frame, one, {}, 0, 0), self._word(frame, other, {}, 0, 0)

    def other_question(self) -> Pair | None:
        """Two different questions about the same things."""
        one, other = self.rng.choice(self._rival_questions)
        if not (meaning := self._draw(one)):
            return None
        chosen: dict[object, str] = {}
        first, second = (self._word(self.rng.choice(family.frames), meaning, chosen, 0.3, 0) for family in (one, other))
        return first, second

    def sentence(self) -> str | None:
        pair = self.pair("filler")
        return pair[0] if pair else None

    def _draw(self, family: Family) -> Meaning | None:
        rng = self.rng
        fillers: dict[str, Concept | int] = {slot: self.vocabulary.pick(slot_class(slot), rng) for slot in family.words}
        fillers |= {slot: QUANTITIES[slot_class(slot)].draw(rng) for slot in family.numbers}
        if len(set(fillers.values())) < len(fillers):
            return None
        return Meaning(fillers, rng.random() < 0.35, rng.random() < 0.5)

    def _change(self, family: Family, meaning: Meaning, kind: str) -> Meaning | None:
        rng = self.rng
        concepts = [(slot, filler) for slot, filler in meaning.fillers.items() if isinstance(filler, Concept)]
        new: Concept | int | None
        match kind:
            case "negation":
                return replace(meaning, negated=not meaning.negated)
            case "role_swap":
                return meaning.exchanged(family.directed)
            case "antonym" if family.opposable:
                return replace(meaning, opposed=not meaning.opposed)
            case "antonym" if opposed := [(slot, concept) for slot, concept in concepts if concept.opposites]:
                slot, concept = rng.choice(opposed)
                new = concept.turned()
            case "entity" if concepts:
                slot, concept = rng.choice(concepts)
                new = self.vocabulary.sibling(concept, rng)
            case "number":
                slot = rng.choice(family.numbers)
                value = meaning.fillers[slot]
                new = QUANTITIES[slot_class(slot)].rival(value, rng) if isinstance(value, int) else None
            case "antonym" | "entity":
                return None
            case _:
                return meaning
        return None if new is None or new in meaning.fillers.values() else meaning.with_fillers({slot: new})

    def _word(
        self, frame: list[str], meaning: Meaning, chosen: dict[object, str], rewording: float, respelling: float
    ) -> str:
        """One wording. It departs from the words in `chosen` at the rate `rewording`; for numbers, `respelling`."""
        words = []
        for part in frame:
            options, rate = self._options(part, meaning), rewording
            if part[0] == "{" and isinstance(meaning.fillers[part[1:-1]], int):
                rate = respelling
                if not rate and part in chosen:  # Another number, in the same style.
                    options = options[int(chosen[part]) % len(options) :][:1]
            word = chosen.get(options)
            if word is None or self.rng.random() < rate:
                word = chosen[options] = self.rng.choice([option for option in options if option != word] or options)
            chosen[part] = str(options.index(word))
            if part == "{model}":
                word = chosen.setdefault("series", self.rng.choice(_MODEL_SERIES)) + word
            words.append(word)
        return "".join(words)

    @staticmethod
    def _options(part: str, meaning: Meaning) -> tuple[str, ...]:
        inside = part[1:-1]
        match part[0]:
            case "{":
                filler = meaning.fillers[inside]
                return tuple(QUANTITIES[slot_class(inside)].spell(filler)) if isinstance(filler, int) else filler.names
            case "[":
                inside = inside.split("/")[meaning.negated]
            case "<":
                inside = inside.split("/")[meaning.opposed]
            case "(":
                pass
            case _:
                return (part,)
        return tuple(inside.split("|"))
