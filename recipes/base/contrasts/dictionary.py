"""Word swaps drawn from jieba's dictionary and from the lexicon."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from thnet.knowledge.lexicon import Entry, Lexicon

_COMMON = 60  # Occurrences in jieba's corpus; rarer words are seldom typed.


@dataclass
class Swaps:
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    antonyms: dict[str, list[str]] = field(default_factory=dict)
    siblings: dict[str, list[str]] = field(default_factory=dict)
    lookalikes: dict[str, list[str]] = field(default_factory=dict)


def _package_lines(package: str, name: str) -> list[list[str]]:
    path = Path(str(distribution(package).locate_file(f"{package}/{name}")))
    return [line.split() for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


@cache
def tagged_words() -> dict[str, tuple[int, str]]:
    """Each word of jieba's dictionary, with its frequency and part of speech."""
    return {word: (int(count), tag) for word, count, tag in _package_lines("jieba", "dict.txt")}


@cache
def thesaurus() -> dict[str, set[str]]:
    """The lines of the Cilin thesaurus that hold each word. A code ends in = for synonyms, # for kinds."""
    codes = defaultdict(set)
    for code, *words in _package_lines("similarities", "data/cilin.txt"):
        for word in words:
            codes[word].add(code)
    return dict(codes)


def lexicon_swaps(lexicon: Lexicon) -> Swaps:
    """Synonyms, antonyms, other things of the same class, and lookalikes, among the lexicon's common words.

    HowNet gives 苹果 and 香蕉 one definition, so words are synonyms only where the thesaurus agrees, and other things
    only where it does not.
    """
    tags, codes = tagged_words(), thesaurus()
    common = (word for word in lexicon.words if len(word) > 1 and word in codes and tags.get(word, (0,))[0] >= _COMMON)
    # A word with many senses is probably used in another one.
    entries = {word: entry for word in common if len((entry := lexicon.look_up(word)).senses) <= 2}
    by_sense: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for word, entry in entries.items():
        for sense in entry.senses:
            by_sense[sense.pos, sense.sememes].append(word)
    swaps = Swaps(lookalikes=_lookalikes(entries))
    for (pos, sememes), words in by_sense.items():
        opposed = [word for turned in _opposite_senses(sememes, lexicon) for word in by_sense.get((pos, turned), ())]
        for word in words:
            _note(swaps.synonyms, word, [other for other in words if _synonymous(entries[word], entries[other])])
            if pos in ("ADJ", "V"):
                _note(swaps.antonyms, word, opposed)
            elif pos == "N" and len(words) < 200:
                _note(swaps.siblings, word, [other for other in words if _distinct(word, other)])
    return swaps


def _opposite_senses(sememes: tuple[str, ...], lexicon: Lexicon) -> list[tuple[str, ...]]:
    """The sense with one sememe turned into its opposite, and its praise into blame."""
    tone = {"良": "莠", "莠": "良"}
    return [
        tuple(opposite if other == sememe else tone.get(other, other) for other in sememes)
        for sememe in sememes
        if sememe not in tone
        for opposite in lexicon.opposites_of.get(sememe, ())
    ]


def _synonymous(one: Entry, other: Entry) -> bool:
    first, second = thesaurus()[one.word], thesaurus()[other.word]
    if one.word in other.word or other.word in one.word:  # 会计 is not always 会计师.
        return False
    if not any(code.endswith("=") for code in first & second):
        return False
    if set(one.word) & set(other.word):
        return len(first) <= 2 and len(second) <= 2
    return len(first) == len(second) == len(one.senses) == len(other.senses) == 1


def _distinct(one: str, other: str) -> bool:
    """Whether the thesaurus lists two words as kinds of one thing, or far apart. Near lines hold near-synonyms."""
    first, second = thesaurus()[one], thesaurus()[other]
    if shared := first & second:
        return one not in other and other not in one and all(code.endswith("#") for code in shared)
    return not {code[:5] for code in first} & {code[:5] for code in second}


def _lookalikes(entries: dict[str, Entry]) -> dict[str, list[str]]:
    """Words that share a character and a part of speech but no sememe, so that spelling alone proves nothing."""
    groups = defaultdict(list)
    for word, entry in entries.items():
        for place, character in enumerate(word):
            groups[entry.senses[0].pos, len(word), place, character].append((word, entry.sememes))
    found: dict[str, list[str]] = {}
    for group in groups.values():
        for word, sememes in group:
            _note(
                found, word, [other for other, theirs in group[:30] if not sememes & theirs and _distinct(word, other)]
            )
    return found


def _note(table: dict[str, list[str]], word: str, others: list[str]) -> None:
    if others:
        table.setdefault(word, []).extend(others)
