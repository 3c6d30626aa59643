"""Finding the row of column names, under any title rows."""

from __future__ import annotations

import re
from collections import Counter

from thnet.tables.cells import Cell, as_text, filled
from thnet.tables.labels import parse_label
from thnet.tables.names import has_chinese, is_known

_SEARCHED_ROWS = 20
_NAME = re.compile(r"[A-Za-z][\w .()-]{0,29}")
_CHINESE_NAME = re.compile(r"\w{0,8}(?:句子?|问|[问说]法|文本|内容|描述|名称|标题|备注|结果|类别)[一二甲乙AB12]?")
_ASIDE = re.compile(r"[(（].*[)）]")
_SHORT_NAME = 6  # Chinese characters. Anything longer is likelier to be a sentence.


def find_header(rows: list[list[Cell]], *, certain: bool = False) -> int | None:
    """The index of the header among a file's first rows that are not blank, or None if they are all data.

    certain: the user says that there is a header.
    """
    counts = [len(filled(cells)) for cells in rows]
    usual = Counter(reversed(counts)).most_common(1)[0][0]
    for index, cells in enumerate(rows[:_SEARCHED_ROWS]):
        known = sum(map(is_known, filled(cells)))
        under_titles = all(count < counts[index] for count in counts[:index])
        if known >= 2 and (under_titles or known == counts[index]):
            return index
        if any(map(_is_value, filled(cells))):
            continue
        if known and (under_titles if counts[index] > 1 else usual == 1 and index < 3):
            return index
    index = next(index for index, count in enumerate(counts) if count >= min(usual, max(2, usual - 1)))
    return index if certain or _stands_out(rows[index], rows[index + 1 : index + 51]) else None


def _stands_out(candidate: list[Cell], below: list[list[Cell]]) -> bool:
    """Whether a row holds names: none of its cells is a value, and some differ in kind from their column."""
    names = filled(candidate)
    if any(_is_value(name) or len(name) > 40 for name in names):
        return False
    latin, tops_values = [], False
    for position, cell in enumerate(candidate):
        name = as_text(cell).strip()
        column = filled([cells[position] for cells in below if position < len(cells)])
        tops_values |= bool(name and column) and sum(map(_is_value, column)) >= 0.9 * len(column)
        if 2 * sum(map(has_chinese, column)) > len(column) and not all(map(_is_value, column)):
            if has_chinese(name) and len(_ASIDE.sub("", name)) > _SHORT_NAME and not _CHINESE_NAME.fullmatch(name):
                return False
            latin.append(bool(_NAME.fullmatch(name)) and not has_chinese(name))
    return tops_values or (
        len(names) > 1 and ((bool(latin) and all(latin)) or all(map(_CHINESE_NAME.fullmatch, names)))
    )


def _is_value(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,:/ -]*", text)) or (
        parse_label(text) is not None and text.lower() not in ("y", "no", "same", "similar", "match", "duplicate")
    )
