"""The ways in which people write labels."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

TWO_WAY = ("different", "same")
THREE_WAY = ("entailment", "neutral", "contradiction")
UNLABELLED = ""
_MOST = 0.9  # A few mistyped cells do not change what a column holds.

_SPELLINGS = {
    "same": "1 true t yes y same similar match duplicate paraphrase positive "
    "是 相似 相同 同义 匹配 一致 一样 重复 对 真 正例 正样本 √ ✓ ✔ ✅",
    "different": "0 false f no n different dissimilar mismatch negative "
    "否 不是 不相似 不同 不相同 不同义 不匹配 不一致 不一样 不重复 错 假 负例 負例 负样本 反例 × ✗ ✘ ✕ ✖ ❌",
    "entailment": "entailment 蕴含 蕴涵 蘊含 蘊涵",
    "neutral": "neutral 中立 中性",
    "contradiction": "contradiction 矛盾",
    UNLABELLED: "- -- — / ? na n/a #n/a nan null none \\n unknown unsure 不确定 未知 待定 未标注",
}
_MEANINGS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings.split()}


@lru_cache(maxsize=1024)
def parse_label(text: str) -> str | None:
    """The label that a cell spells, `UNLABELLED` if it says that there is none, or None if it is something else."""
    plain = re.sub(r"[\s\u200b-\u200d\ufe0f\ufeff']", "", unicodedata.normalize("NFKC", text).lower())
    plain = re.sub(r"^\+?0*([01])(?:[.,]0*)?(?:e[-+]?0+)?$", r"\1", plain)  # 1.0, 1,00 and NumPy's 1.000e+00
    return _MEANINGS.get(plain) if plain else UNLABELLED


def is_value(text: str) -> bool:
    """Whether a cell is a number, a date or a label."""
    return bool(re.fullmatch(r"[-+]?\d[\d.,:/ -]*", text)) or parse_label(text) is not None


def holds_values(column: list[str]) -> bool:
    """column: the cells that are not blank."""
    return bool(column) and sum(map(is_value, column)) >= _MOST * len(column)


def holds_labels(column: list[str]) -> bool:
    labels = [parse_label(text) for text in column]
    return any(labels) and sum(label is not None for label in labels) >= _MOST * len(labels)
