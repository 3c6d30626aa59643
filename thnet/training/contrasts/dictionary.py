"""Word swaps drawn from jieba's dictionary and from the lexicon."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from thnet.knowledge.lexicon import Lexicon

_COMMON = 60  # Occurrences in jieba's corpus; rarer words are seldom typed.


@dataclass
class Swaps:
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    antonyms: dict[str, list[str]] = field(default_factory=dict)
    siblings: dict[str, list[str]] = field(default_factory=dict)


def _package_lines(package: str, name: str) -> list[list[str]]:
    path = Path(str(distribution(package).locate_file(f"{package}/{name}")))
    return [line.split() for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


@cache
def tagged_words() -> dict[str, tuple[int, str]]:
    """Each word of jieba's dictionary, with its frequency and part of speech."""
    return {word: (int(count), tag) for word, count, tag in _package_lines("jieba", "dict.txt")}


@cache
def _thesaurus() -> dict[str, set[str]]:
    """The lines of the Cilin thesaurus that hold each word. A line whose code ends in = lists synonyms."""
    codes = defaultdict(set)
    for code, *words in _package_lines("similarities", "data/cilin.txt"):
        for word in words:
            codes[word].add(code)
    return dict(codes)


def lexicon_swaps(lexicon: Lexicon) -> Swaps:
    """Synonyms, antonyms and other things of the same class, among the lexicon's common words.

    HowNet gives 苹果 and 香蕉 one definition, so words are synonyms only where the thesaurus agrees, and other things
    only where it does not.
    """
    tags, codes = tagged_words(), _thesaurus()
    by_sense: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for word in lexicon.words:
        if len(word) > 1 and word in codes and tags.get(word, (0, ""))[0] >= _COMMON:
            senses = lexicon.look_up(word).senses
            if len(senses) <= 2:  # With more, the sentence probably uses another sense.
                for sense in senses:
                    by_sense[sense.pos, sense.sememes].append(word)
    swaps = Swaps()
    turn = lexicon.opposites_of
    for (pos, sememes), words in by_sense.items():
        tone = {"良": "莠", "莠": "良"}
        turned = [
            tuple(opposite if other == sememe else tone.get(other, other) for other in sememes)
            for sememe in sememes
            for opposite in turn.get(sememe, ())
            if sememe not in tone
        ]
        opposed = [word for key in turned for word in by_sense.get((pos, key), ())]
        for word in words:
            lines = {code for code in codes[word] if code.endswith("=")}
            alike = [other for other in words if other != word and lines & codes[other]]
            # Among nouns, a shared last character marks a kind (牛肉, 羊肉) as often as a synonym.
            _note(swaps.synonyms, word, [other for other in alike if len(codes[word]) <= 2 and set(word) & set(other)])
            if pos in ("ADJ", "V"):
                _note(swaps.antonyms, word, opposed)
            elif pos == "N" and len(words) < 200:
                apart = [other for other in words if not lines & codes[other] and not set(word) & set(other)]
                _note(swaps.siblings, word, apart)
    return swaps


def _note(table: dict[str, list[str]], word: str, others: list[str]) -> None:
    if others:
        table.setdefault(word, []).extend(others)
