"""What people call their columns, in English and Chinese."""

from __future__ import annotations

import re
import unicodedata

_STEM = "(?:sentence|sent|sen|text|query|question|title|q|s|句子|问题|問題|文本|问句|语句|句|标题)"

# Each pair of patterns names the first and the second sentence. An earlier pair wins.
PAIRS = [
    (f"{_STEM}[1a一甲]|firstsentence|第一句", f"{_STEM}[2b二乙]|secondsentence|第二句"),
    (f"{_STEM}left", f"{_STEM}right"),
    ("premise|前提", "hypothesis|假设"),
    ("标准问题?", "(?:相似|扩展)问[题法]?"),
    ("原句|原文", "改写句?"),
]
LABEL = (
    "(?:gold|true)?labels?|is(?:duplicate|same|similar|match)|"
    "(?:人工)?(?:标签|标注)|標籤|是否(?:相似|相同|同义|匹配|一致|重复)"
)
TEXT = "questions?|quer(?:y|ies)|sentences?|texts?|q|(?:标准|用户|客户)?(?:问题|问句|提问)|标准问|問題|句子|文本|语句"
WORD = "words?|词|词语|单词|词汇"
SEMEMES = "sememes?|义原"
IDENTIFIER = ".*id|index|no|序号|.*编号"
OUTPUT = "(?:thnet)*(?:compared)?(?:prediction|probability.*|note)"
PREDICTION = "(?:thnet)*prediction"

_KNOWN = "|".join(
    [
        *(name for pair in PAIRS for name in pair),
        LABEL,
        TEXT,
        WORD,
        SEMEMES,
        "id|序号|编号|answer|答案|回答|category|分类|content|内容|title|标题",
    ]
)


def matches(pattern: str, name: str) -> bool:
    """Whether a column name fits a pattern, whatever its case, width, spaces and punctuation."""
    return len(name) < 60 and bool(
        re.fullmatch(pattern, re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower()))
    )


def is_known(name: str) -> bool:
    return matches(_KNOWN, name) and not name.rstrip().endswith(("?", "？", "。", ":", "："))


def has_chinese(text: str) -> bool:
    return bool(re.search("[\u3400-\u9fff]", text))
