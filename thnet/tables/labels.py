"""The ways in which people write labels."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

TWO_WAY = ("different", "same")
THREE_WAY = ("entailment", "neutral", "contradiction")
UNLABELLED = ""

_SPELLINGS = {
    "same": "1 true t yes y same similar match duplicate paraphrase positive "
    "是 相似 相同 同义 匹配 一致 重复 对 真 √ ✓",
    "different": "0 false f no n different dissimilar mismatch negative "
    "否 不是 不相似 不同 不相同 不同义 不匹配 不一致 不重复 错 假 × ✗",
    "entailment": "entailment 蕴含 蕴涵 蘊含 蘊涵",
    "neutral": "neutral 中立 中性",
    "contradiction": "contradiction 矛盾",
    UNLABELLED: "- -- — / ? na n/a #n/a nan null none \\n unknown unsure 不确定 未知 待定 未标注",
}
_MEANINGS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings.split()}


@lru_cache(maxsize=1024)
def parse_label(text: str) -> str | None:
    """The label that a cell spells, `UNLABELLED` if it says that there is none, or None if it is something else."""
    plain = re.sub(r"[\s\u200b-\u200d\ufeff']", "", unicodedata.normalize("NFKC", text).lower())
    plain = re.sub(r"^\+?0*([01])(?:[.,]0*)?(?:e[-+]?0+)?$", r"\1", plain)  # 1.0, 1,00 and NumPy's 1.000e+00
    return _MEANINGS.get(plain) if plain else UNLABELLED
