"""Pairs made by editing real sentences."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from random import Random

from recipes.base.contrasts.dictionary import tagged_words
from recipes.base.contrasts.fillers import QUESTION
from recipes.base.contrasts.kinds import Pair
from recipes.base.contrasts.numerals import renumber
from recipes.base.contrasts.vocabulary import Vocabulary, data_lines
from thnet.knowledge.sources import modern_words
from thnet.text.normaliser import normalise
from thnet.text.segmenter import Segmenter

_USABLE = re.compile(r"[\u4e00-\u9fffa-z0-9,]{4,30}")
# These sentences are about their own wording, so no word in them has a synonym.
_QUOTING = re.compile("意思|义词|成语|组词|造句|拼音|歌|字|英[语文]|翻译|生肖|诗|谜|下一句|下联|网名|小说")
_YES_OR_NO = re.compile(r"[吗嘛吧]|(?<![什怎这那多])么|是否|能否|(\w)[不没]\1")
_NOUNS = ("n", "ns", "nr", "nz", "nt")
_OPENERS = ("", ",", "是", "有", "把", "从", "用", "在", "请问", "为什么", "怎么")  # None of them modifies a noun.
_LINKS = {
    "harmless_reorder": ("和", "与", "或", "或者", "以及", "及"),
    "role_swap": ("比", "飞", "转", "换", "兑换", "转到", "换成", "变成", "转换", "打败", "属于"),
}

Table = Mapping[str, Sequence[str]]
Rewrite = tuple[re.Pattern[str], list[str], list[str]]  # A pattern, its replacements, and the sentences it fits


class Edits:
    def __init__(self, sentences: Sequence[str], vocabulary: Vocabulary, rng: Random) -> None:
        self.vocabulary, self.rng = vocabulary, rng
        segmenter = Segmenter(words=[*modern_words(), *(word for word in vocabulary.concepts if len(word) > 2)])
        texts = (normalise(sentence).rstrip("?!。.~,") for sentence in sentences)
        self.words = {text: segmenter.cut(text) for text in texts if _USABLE.fullmatch(text)}
        self.texts = list(self.words)
        self.holding: dict[str, list[str]] = defaultdict(list)
        self._ending: dict[str, list[str]] = defaultdict(list)
        for text, words in self.words.items():
            self._ending[text[-3:]].append(text)
            for word in words:
                if text.count(word) == 1:
                    self.holding[word].append(text)
        self._numbered = [text for text in self.texts if re.search("[0-9二两三四五六七八九十]", text)]
        self._rewrites = self._match_rewrites()
        self._linked = {kind: self._exchange_around(links) for kind, links in _LINKS.items()}

    def sentence(self) -> str | None:
        return self.rng.choice(self.texts) if self.texts else None

    def rewrite(self, kind: str) -> Pair | None:
        """A sentence, and what one of the patterns of rewrites.tsv makes of it."""
        if not self._rewrites[kind]:
            return None
        pattern, replacements, texts = self.rng.choice(self._rewrites[kind])
        text = self.rng.choice(texts)
        return text, pattern.sub(self.rng.choice(replacements), text, count=1)

    def exchange(self, kind: str) -> Pair | None:
        return self.rng.choice(self._linked[kind]) if self._linked[kind] else None

    def renumber(self, *, same: bool) -> Pair | None:
        return renumber(self.rng.choice(self._numbered), self.rng, same=same) if self._numbered else None

    def reword(self, text: str, original: str) -> str:
        """`text`, an edit of the real sentence `original`, with one of their common words replaced by a synonym."""
        synonyms = self.vocabulary.synonyms
        words = [w for w in self.words.get(original, ()) if len(w) > 1 and synonyms.get(w) and text.count(w) == 1]
        if not words or _QUOTING.search(text):
            return text
        word = self.rng.choice(words)
        return text.replace(word, self.rng.choice(synonyms[word]))

    def unrelated(self) -> Pair | None:
        """Two sentences that share no word of substance; half of the time they end alike."""
        if not (text := self.sentence()):
            return None
        other = self.rng.choice(self._ending[text[-3:]] if self.rng.random() < 0.5 else self.texts)
        one, two = set(text[:-3]), set(other[:-3])
        return (text, other) if one and two and len(one & two) <= min(len(one), len(two)) // 4 else None

    def nouns(self) -> dict[str, list[str]]:
        """For each noun of the sentences, all those with its part of speech."""
        tags, groups = tagged_words(), defaultdict(list)
        for word in self.holding:
            if len(word) > 1 and (tag := tags.get(word, (0, ""))[1]) in _NOUNS:
                groups[tag].append(word)
        return {word: group for group in groups.values() for word in group}

    def _match_rewrites(self) -> dict[str, list[Rewrite]]:
        # "Can I" and "can't I" ask the same thing.
        negatable = [text for text in self.texts if not _YES_OR_NO.search(text)]
        single = [text for text in self.texts if len(QUESTION.findall(text)) <= 1 and "请问" not in text]
        found: dict[str, list[Rewrite]] = defaultdict(list)
        for kind, source, *replacements in (line.split("\t") for line in data_lines("rewrites.tsv")):
            pattern = re.compile(source.replace("W?", r"\w{0,12}").replace("W", r"\w{2,14}"))
            if texts := list(filter(pattern.search, negatable if kind == "negation" else single)):
                found[kind] += [(pattern, replacements, texts)] * round(len(texts) ** 0.5)
        return found

    def _exchange_around(self, links: Sequence[str]) -> list[Pair]:
        """The sentences in which two lone nouns stand either side of a link, before and after exchanging them."""
        tags, pairs = tagged_words(), []
        for link in links:
            for text in self.holding.get(link, ()):
                words = ["", "", *self.words[text], "", ""]
                at = words.index(link)
                is_noun = [tags.get(word, (0, ""))[1] in _NOUNS for word in words[at - 2 : at + 3]]
                lone = is_noun == [False, True, False, True, False] and words[at - 2] in _OPENERS
                if lone and not re.search("多远|距离|公里", text):
                    words[at - 1], words[at + 1] = words[at + 1], words[at - 1]
                    pairs.append((text, "".join(words)))
        return pairs


class WordSwap:
    """Replaces one word of a real sentence from a table. Rare words get more than their share of turns."""

    def __init__(self, edits: Edits, table: Table, *, same: bool) -> None:
        self.edits, self.table, self.same = edits, table, same
        self._words = [word for word in table if table[word] and word in edits.holding and (len(word) > 1 or not same)]
        self._weights = list(accumulate(min(len(edits.holding[word]), 200) ** 0.5 for word in self._words))

    def __call__(self) -> Pair | None:
        if not self._words:
            return None
        rng = self.edits.rng
        [word] = rng.choices(self._words, cum_weights=self._weights)
        text, other = rng.choice(self.edits.holding[word]), rng.choice(self.table[word])
        if other in text or (_QUOTING.search(text) if self.same else self.edits.vocabulary.alike(word, other)):
            return None
        return text, text.replace(word, other)
