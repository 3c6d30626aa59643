"""Idioms beside the plain words that the Cilin thesaurus lists with them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection
from random import Random

from recipes.base.contrasts.dictionary import tagged_words, thesaurus
from recipes.base.finishing.written import Block

_PLAIN = 150  # Occurrences in jieba's corpus
_CHAPTERS = "EFGHIJ"  # Qualities, actions and states; the others hold nouns and particles.
_FRAMES = ("_", "他_", "她总是_", "真是_", "大家都_", "这件事_", "他们_了", "老张这回_", "显得_", "说他_")


def idiom_blocks(banned: Collection[str]) -> Callable[[Random], Block]:
    """Two lines in one frame. They come from one chapter of the thesaurus, but not from one section of it."""
    idioms, plain = defaultdict(list), defaultdict(list)
    for word, listed in thesaurus().items():
        count = tagged_words().get(word, (0, ""))[0]
        for code in sorted(code for code in listed if code.endswith("=") and word not in banned):
            if len(word) >= 4 and count:
                idioms[code].append(word)
            elif len(word) > 1 and count >= _PLAIN and len(listed) <= 2:
                plain[code].append(word)
    codes = [code for code in idioms if code[0] in _CHAPTERS and len(idioms[code] + plain[code]) > 1]
    entries = [(code, idiom) for code in codes for idiom in idioms[code]]
    chapters = defaultdict(list)
    for entry in entries:
        chapters[entry[0][0]].append(entry)

    def line(code: str, idiom: str, frame: str, rng: Random) -> list[str]:
        partner = rng.choice(plain[code] or [other for other in idioms[code] if other != idiom])
        return [frame.replace("_", word) for word in rng.sample([idiom, partner], 2)]

    def draw(rng: Random) -> Block:
        one, frame = rng.choice(entries), rng.choice(_FRAMES)
        other = rng.choice(chapters[one[0][0]])
        return [line(*entry, frame, rng) for entry in ([one] if one[0][:4] == other[0][:4] else [one, other])]

    return draw
