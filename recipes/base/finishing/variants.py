"""Generated variants of written sentences: typos, which keep the meaning, and near names, which do not."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import lru_cache
from random import Random

from pypinyin import lazy_pinyin

from recipes.base.contrasts.dictionary import tagged_words
from recipes.base.finishing.written import Block, Line
from thnet.text.normaliser import normalise
from thnet.text.segmenter import Segmenter

_COMMON_CHARACTERS = 2500
_COMMON_WORD = 100  # Occurrences in jieba's corpus
_NAME_TAGS = ("nr", "ns", "nt", "nz", "nrt", "nrfg", "m", "mq", "t")
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁"
_GIVEN = "伟芳娜敏静丽强磊军洋勇杰涛明华玉萍红玲芬燕彬鹏辉宇浩凯婷雪琳晨欣怡轩涵梓睿博文志国海晓思佳嘉俊峰锋薇玮炜"
_BRAND = "华宏鸿恒衡盛胜泰达通瑞锐鑫信新金锦隆龙源远安康丰博创德利力嘉佳海汇惠天中正永勇联科"
_FIRMS = ("公司", "科技", "贸易", "物流", "集团", "大厦", "小区", "路", "酒店", "超市", "医院", "中学")


class Variants:
    def __init__(self, segmenter: Segmenter) -> None:
        self._cut = lru_cache(maxsize=100_000)(lambda text: segmenter.cut(normalise(text)))
        self._words = tagged_words()
        uses: Counter[str] = Counter()
        for word, (count, _) in self._words.items():
            for character in word:
                uses[character] += count
        ranked = [character for character, _ in uses.most_common() if normalise(character) == character]
        self._rare = ranked[_COMMON_CHARACTERS:]
        self._sound = {character: lazy_pinyin(character)[0] for character in ranked[:_COMMON_CHARACTERS]}
        self._homophones = defaultdict(list)
        for character, sound in self._sound.items():
            self._homophones[sound].append(character)

    def typo(self, text: str, rng: Random) -> str:
        """The text with a homophone in a common word, where that makes no other word. Unchanged if there is none."""
        words = list(self._cut(text))
        places = [place for place, word in enumerate(words) if self._is_common(word)]
        for place in rng.sample(places, len(places)):
            word = words[place]
            at = rng.randrange(len(word))
            likeliest = self._homophones[self._sound.get(word[at], "")][:5]
            wrong = [word[:at] + character + word[at + 1 :] for character in likeliest]
            if non_words := [spelling for spelling in wrong if spelling not in self._words]:
                words[place] = rng.choice(non_words)
                return "".join(words)
        return text

    def near_names(self, line: Line, rng: Random) -> Block:
        """Two copies of a line, in which a word of all its wordings gives way to names one character apart."""
        shared = [word for word in self._cut(line[0]) if all(word in self._cut(text) for text in line)]
        people = [word for word in shared if word in ("他", "她")]
        things = [word for word in shared if len(word) > 1 and self._words.get(word, (0, ""))[1] in ("n", "ns")]
        if people:
            word, names = people[0], _one_apart([_SURNAMES, *[_GIVEN] * rng.choice((1, 2, 2))], "", rng)
        elif things and rng.random() < 0.3:
            word, names = rng.choice(things), _one_apart([_BRAND, _BRAND], rng.choice(_FIRMS), rng)
        elif things:
            word = rng.choice(things)
            rare = "".join(rng.sample(self._rare, 3))
            names = _one_apart([rare] * rng.choice((1, 1, 2)), rng.choice((word[-1], word[-1], "")), rng)
        else:
            return []
        return [[normalise(text).replace(word, name) for text in line] for name in names]

    def _is_common(self, word: str) -> bool:
        count, tag = self._words.get(word, (0, ""))
        return len(word) > 1 and count >= _COMMON_WORD and tag not in _NAME_TAGS


def _one_apart(alphabets: list[str], ending: str, rng: Random) -> tuple[str, str]:
    """Two names with a character from each alphabet, which differ in one place."""
    one = [rng.choice(alphabet) for alphabet in alphabets]
    other, at = list(one), rng.randrange(len(one))
    other[at] = rng.choice(alphabets[at].replace(one[at], ""))
    return "".join(one) + ending, "".join(other) + ending
