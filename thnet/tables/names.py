"""What people call their columns, in English and Chinese."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from itertools import chain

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
    "(?:gold|true|human|manual)?labels?|groundtruth|is(?:duplicate|same|similar|match|paraphrase)|"
    "(?:人工|真实|正确)?(?:标签|标注)(?:结果)?|人工(?:判断|判定)(?:结果)?|標籤|標註|"
    "是否(?:相似|相同|同义|匹配|一致|一样|重复)"
)
TEXT = "questions?|quer(?:y|ies)|sentences?|texts?|q|(?:标准|用户|客户)?(?:问题|问句|提问)|标准问|問題|句子|文本|语句"
STANDARD = (
    "标准(?:问题?|问法|问句)|標準問題?|主问题?|知识点(?:名称)?|(?:知识|问题)?标题|(?:standard|main)question|title"
)
PHRASINGS = (
    r"(?:(?:相似|类似|扩展|擴展|拓展|同义|其他|其它)(?:问题?|問題?|问法|問法|问句|说法|句)|(?:用户|常见)?(?:问法|说法)|例句|语料"
    r"|(?:similar|alternat(?:iv)?e|other)questions?|similar|(?:phrasing|paraphrase|variant|utterance|example)s?)"
    r"(?:列表)?[\d一二三四五六七八九十]*|(?:问题|question|q)\d+"
)
INTENT = "(?:用户)?意[图圖](?:名称?|标签|编号|id)?|intents?(?:name|label|id)?"
ANSWER = r"(?:标准|標準|参考|客服)?(?:答案|回答|回复|回覆|答复|解答)(?:内容|话术)?\d*|话术|answers?\d*|a|reply|response"
CATEGORY = "category|class|topic|(?:问题|业务|所属|[一二三]级)?(?:分类|类别|类型|類別|分類)|主题"
WORD = "words?|terms?|词|词语|词条|单词|词汇|术语|詞語?"
SEMEMES = "sememes?(?:list)?|[义義]原(?:列表)?"
SAME_AS = "sameas|meansthesameas|synonym|同义词|等同于|同义于"
IDENTIFIER = ".*id|index|no|序号|.*编号"
GRADE = "(?:gold|human)?(?:score|grade|rating)s?|(?:人工)?(?:相似度|评分|分数|得分|分值|打分)"
OUTPUT = "(?:thnet)*(?:compared)?(?:prediction|probability.*|note|reason)"

_OWNER = "用户|客户|顾客|访客|标准|相似|扩展|原始|候选|咨询|反馈|投诉|留言|工单|提问|问题|评论|消息|对话|知识|甲方|乙方"
_CONTENT = "问题|问句|问法|提问|说法|句子|语句|文本|内容|描述|标题"
_OTHER = (
    f"(?:{_OWNER}){{0,2}}(?:{_CONTENT})[0-9ab]{{0,2}}|序号|编号|备注|"
    "id|content|(?:user|customer)?(?:query|question|message)|comment|description|src|tgt|source|target|"
    "prediction|probability"
)
_KNOWN = "|".join(
    [*chain(*PAIRS), LABEL, TEXT, STANDARD, PHRASINGS, INTENT, ANSWER, CATEGORY, WORD, SEMEMES, SAME_AS, _OTHER]
)

_SHORT_LATIN = re.compile(r"[A-Za-z][\w.-]{0,29}(?: \w{1,12})?", re.ASCII)
_SHORT_CHINESE = (
    f"是否.{{1,4}}|.{{0,4}}(?:{_CONTENT}|句|名称|结果|时间|日期|部门|渠道|来源|状态|编号|次数|数量)[0-9ab一二甲乙]?|"
    ".{2}[人员]"
)
_ASIDE = re.compile(r"(?<=.)[(（【\[].*[)）】\]]\s*$", re.DOTALL)  # As in 标签（1=相似）
_SHORT, _LONGEST = 6, 60  # Characters


def matches(pattern: str, name: str) -> bool:
    """Whether a column name fits a pattern, whatever its case, width, spaces and punctuation.

    It may fit with or without a remark in brackets at its end.
    """
    if len(name) >= _LONGEST:
        return False
    return any(re.fullmatch(pattern, plain_name(form)) for form in {name, _ASIDE.sub("", name)})


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


def is_known(name: str) -> bool:
    """Whether a cell is one of the usual names for a column."""
    return matches(_KNOWN, name) and not name.rstrip().endswith(("?", "？", "。", ":", "："))


def count_known(texts: list[str]) -> int:
    return sum(map(is_known, texts))


def numbers_both_sentences(texts: Collection[str]) -> bool:
    """Whether a row has names such as sentence1 and sentence2, which no row of data has."""
    return all(any(matches(side, text) for text in texts) for side in PAIRS[0])


def is_like_a_name(text: str) -> bool:
    """Whether a cell has the form of a name, such as src or 商品名称, which a word or short sentence may have too."""
    return bool(_SHORT_LATIN.fullmatch(text)) or (has_chinese(text) and matches(_SHORT_CHINESE, text))


def is_short(text: str) -> bool:
    return len(text) <= _SHORT or is_like_a_name(text)


def has_chinese(text: str) -> bool:
    return bool(re.search("[\u3400-\u9fff]", text))
