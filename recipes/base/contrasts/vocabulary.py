"""The word lists: classes of things, each thing with its names and its opposite."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

LOOSE = "loose"  # The class of words that have nothing in common.


class Concept(NamedTuple):
    names: tuple[str, ...]
    opposites: tuple[str, ...]
    group: str

    def turned(self) -> Concept:
        return Concept(self.opposites, self.names, self.group)


def data_lines(name: str) -> list[str]:
    """The lines of one of the data files, without its comments."""
    lines = (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


class Vocabulary:
    """The concepts of each class, and each word's synonyms and antonyms."""

    def __init__(self) -> None:
        self.classes: dict[str, list[Concept]] = {}
        self.includes: dict[str, list[str]] = {}
        for name in ("entities.txt", "antonyms.txt", "synonyms.txt"):
            for line in data_lines(name):
                self._read(line)
        self.synonyms: dict[str, list[str]] = defaultdict(list)
        self.antonyms: dict[str, list[str]] = defaultdict(list)
        self.concepts: dict[str, Concept] = {}
        for concepts in self.classes.values():
            for concept in concepts:
                for word in concept.names:
                    self.synonyms[word] += [other for other in concept.names if other != word]
                    self.antonyms[word] += concept.opposites
                    self.concepts.setdefault(word, concept)

    def _read(self, line: str) -> None:
        group, entries = line.split(": ")
        if entries.startswith("@"):
            self.includes[group] = entries.replace("@", "").split()
            return
        for entry in entries.split():
            names, _, opposites = entry.partition("/")
            concept = Concept(tuple(names.split("|")), tuple(opposites.split("|")) if opposites else (), group)
            self.classes.setdefault(group, []).extend([concept, concept.turned()] if opposites else [concept])

    def pick(self, group: str, rng: Random) -> Concept:
        return rng.choice(self.classes[rng.choice(self.includes.get(group, [group]))])

    def sibling(self, concept: Concept, rng: Random) -> Concept | None:
        """Another member of the concept's class, unless the one drawn is too close in meaning."""
        other = self.pick(concept.group, rng)
        return None if concept.group == LOOSE or self.alike(concept.names[0], other.names[0]) else other

    def alike(self, one: str, other: str) -> bool:
        return one in other or other in one or other in self.synonyms.get(one, ())
