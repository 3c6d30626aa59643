"""How release 1.1.0 chose a file's encoding, delimiter and header.

Its stored jobs hold a copy of the input and results by position, so only these choices give the rows that they scored.
Nothing else may use this module, and it must not change. Jobs are removed 30 days after they end.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from thnet.tables.cells import Cell, Record, as_text, filled
from thnet.tables.delimited import split
from thnet.tables.dialects import Rows, best_dialect, usual_width
from thnet.tables.formats import binary_source, first_lines, suffixes_of
from thnet.tables.header import Header
from thnet.tables.json_rows import is_json, json_source
from thnet.tables.labels import is_value
from thnet.tables.names import has_chinese, plain_name
from thnet.tables.sources import RecordSource
from thnet.tables.streams import list_encodings, read_head, read_lines

_KNOWN = re.compile(
    "(?:sentence|sent|sen|text|query|question|title|q|s|句子|问题|問題|文本|问句|语句|句|标题)(?:[12ab一二甲乙]|left|right)|"
    "(?:first|second)sentence|第[一二]句|premise|前提|hypothesis|假设|标准问题?|(?:相似|扩展)问[题法]?|原句|原文|改写句?|"
    "(?:gold|true)?labels?|is(?:duplicate|same|similar|match)|(?:人工)?(?:标签|标注)|標籤|是否(?:相似|相同|同义|匹配|一致|重复)|"
    "questions?|quer(?:y|ies)|sentences?|texts?|q|(?:标准|用户|客户)?(?:问题|问句|提问)|問題|句子|文本|语句|"
    "words?|词|词语|单词|词汇|sememes?|义原|id|序号|编号|answer|答案|回答|category|分类|content|内容|title|标题"
)
_NOT_VALUES = re.compile("y|no|same|similar|match|duplicate|不?一样|[正负負反]例|[正负]样本|[✔✅✘✕✖❌]\ufe0f?", re.I)
_LATIN_NAME = re.compile(r"[A-Za-z][\w .()-]{0,29}")
_CHINESE_NAME = re.compile(r"\w{0,8}(?:句子?|问|[问说]法|文本|内容|描述|名称|标题|备注|结果|类别)[一二甲乙AB12]?")


def open_source(path: Path, name: str, *, sheet: str | None, delimiter: str | None) -> RecordSource:
    if source := binary_source(path, name, sheet):
        return replace(source, merges=())
    matches = list_encodings(read_head(path, name))
    encoding = min((match.encoding for match in matches), key=lambda each: not each.startswith("utf"), default="utf_8")
    lines = partial(read_lines, path, name, encoding)
    first = first_lines(path, name, encoding)
    if is_json("".join(first).lstrip(), suffixes_of(name)):
        return json_source(lines, name, suffixes_of(name))
    dialect = best_dialect(first, _rate, is_csv=".csv" in suffixes_of(name), delimiter=delimiter)
    return RecordSource(lambda: split(lines(), dialect))


def find_header(records: list[Record], *, certain: bool) -> Header | None:
    index = _header_index([cells for _, cells in records], certain=certain)
    return None if index is None else Header(index, [as_text(cell) for cell in records[index][1]])


def _header_index(rows: list[list[Cell]], *, certain: bool) -> int | None:
    counts = [len(filled(cells)) for cells in rows]
    usual = Counter(reversed(counts)).most_common(1)[0][0]
    for index, cells in enumerate(rows[:20]):
        known = sum(map(_is_known, filled(cells)))
        under_titles = all(count < counts[index] for count in counts[:index])
        if known >= 2 and (under_titles or known == counts[index]):
            return index
        may_be_header = under_titles if counts[index] > 1 else usual == 1 and index < 3
        if known and may_be_header and not any(map(_is_value, filled(cells))):
            return index
    index = next(index for index, count in enumerate(counts) if count >= min(usual, max(2, usual - 1)))
    return index if certain or _stands_out(rows[index], rows[index + 1 : index + 51]) else None


def _stands_out(candidate: list[Cell], below: list[list[Cell]]) -> bool:
    names = filled(candidate)
    if any(_is_value(name) or len(name) > 40 for name in names):
        return False
    latin, tops_values = [], False
    for position, cell in enumerate(candidate):
        name = as_text(cell).strip()
        column = filled([cells[position] for cells in below if position < len(cells)])
        tops_values |= bool(name and column) and sum(map(_is_value, column)) >= 0.9 * len(column)
        if 2 * sum(map(has_chinese, column)) > len(column) and not all(map(_is_value, column)):
            is_long = len(re.sub(r"[(（].*[)）]", "", name)) > 6
            if has_chinese(name) and is_long and not _CHINESE_NAME.fullmatch(name):
                return False
            latin.append(bool(_LATIN_NAME.fullmatch(name)) and not has_chinese(name))
    all_like_names = (bool(latin) and all(latin)) or all(map(_CHINESE_NAME.fullmatch, names))
    return tops_values or (len(names) > 1 and all_like_names)


def _rate(rows: Rows, delimiter: str) -> float:
    start = next(index for index, cells in enumerate(rows) if len(cells) > 1)
    body, width = rows[start:], usual_width(rows)
    count = sum(len(cells) == width for cells in body)
    if any(len(cells) > 1 and any(map(_is_known, cells)) for cells in body[:10]):
        return 2 + count / len(body)
    if any(_is_known(cells[0]) for cells in rows[:start]):
        return 0
    share = count / len(rows)
    if delimiter == "\t":
        return share + 0.5 if share >= 0.5 else 0
    return share if share >= 0.7 else 0


def _is_known(name: str) -> bool:
    is_sentence = len(name) >= 60 or name.rstrip().endswith(("?", "？", "。", ":", "："))
    return not is_sentence and bool(_KNOWN.fullmatch(plain_name(name)))


def _is_value(text: str) -> bool:
    return is_value(text) and not _NOT_VALUES.fullmatch(text)
