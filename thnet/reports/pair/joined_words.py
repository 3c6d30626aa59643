"""One sentence over the other, with aligned words joined and the differences named. Styles: assets/cards.css.

It is HTML and CSS alone, since a page strips SVG from HTML and a report runs no script.
"""

from __future__ import annotations

from html import escape

from thnet.analysis.vocabulary import is_word
from thnet.inference.differences import KIND_TITLES
from thnet.inference.explanation import Explanation
from thnet.knowledge.lexicon import Entry
from thnet.language import t
from thnet.reports.pair.blocks import Block, arrange
from thnet.reports.pair.pieces import JoinedPieces, Piece, cut_into_pieces
from thnet.reports.pair.senses import origin_title, origin_titles

MARKS = {"missing": "?", "composed": "+", "added": "◆", "own": "★"}
SLIGHT_KINDS = ("wording", "only_one")  # A pair may have many of these, so the legend names them once.
LONG = 14  # Words in a sentence, past which they are set smaller.
WIDEST_BLOCK = 26  # In Chinese characters


def joined_words(found: Explanation) -> str:
    pieces = cut_into_pieces(found)
    top_widths, bottom_widths = list(map(_width, pieces.top)), list(map(_width, pieces.bottom))
    blocks = arrange(top_widths, bottom_widths, pieces.joins, widest=WIDEST_BLOCK)
    drawn = {join for block in blocks for join in block.joins}
    far = sorted(set(pieces.joins) - drawn)
    body = "".join(_block(block, pieces, far) for block in blocks)
    size = "long" if max(len(found.words1), len(found.words2)) > LONG else ""
    return f'<div class="th-joined {size}">{body}</div>{_legend(pieces, has_far=bool(far))}'


def _block(block: Block, pieces: JoinedPieces, far: list[tuple[int, int]]) -> str:
    """A grid with two tracks for each piece, so that a line can run from the middle of one to the middle of another.

    far: the joins that are too long for a line. Their two pieces get the same number.
    """
    top, bottom = [pieces.top[i] for i in block.top], [pieces.bottom[j] for j in block.bottom]
    top_numbers = {i: number for number, (i, _) in enumerate(far, 1)}
    bottom_numbers = {j: number for number, (_, j) in enumerate(far, 1)}
    parts = [_piece(top[k], "top", k, top_numbers.get(i)) for k, i in enumerate(block.top)]
    parts += [_piece(bottom[k], "bottom", k, bottom_numbers.get(j)) for k, j in enumerate(block.bottom)]
    for i, j in block.joins:
        parts.append(_line(i - block.top.start, j - block.bottom.start, pieces.top[i].kind or pieces.bottom[j].kind))
    if kinds := dict.fromkeys(piece.kind for piece in top + bottom if piece.kind not in ("", *SLIGHT_KINDS)):
        parts.append(f'<small class="th-kind">{escape(" · ".join(t(KIND_TITLES[kind]) for kind in kinds))}</small>')
    shape = "crossed" if len(block.joins) > 1 else ""
    return f'<div class="th-block {shape}" style="--tracks:{2 * max(len(top), len(bottom))}">{"".join(parts)}</div>'


def _piece(piece: Piece, row: str, column: int, number: int | None) -> str:
    words = "".join(map(_word, piece.words, piece.entries))
    badge = f'<sup class="th-far">{number}</sup>' if number else ""
    return f'<span class="th-piece {row} {_look(piece.kind)}" style="{_column(column)}">{words}{badge}</span>'


def _word(word: str, entry: Entry) -> str:
    if not _is_marked(entry):
        return f"<span>{escape(word)}</span>"
    title = escape(origin_title(entry))
    return f'<span class="{entry.origin}" title="{title}" data-mark="{MARKS[entry.origin]}">{escape(word)}</span>'


def _line(top: int, bottom: int, kind: str) -> str:
    """From the piece in column `top` down to that in column `bottom`."""
    if top == bottom:
        return f'<i class="th-line down {_look(kind)}" style="{_column(top)}"></i>'
    left, right = sorted((top, bottom))
    slope = "rightward" if top < bottom else "leftward"
    return f'<i class="th-line {slope} {_look(kind)}" style="grid-column:{2 * left + 2}/{2 * right + 2}"></i>'


def _legend(pieces: JoinedPieces, *, has_far: bool) -> str:
    both = pieces.top + pieces.bottom
    kinds = {piece.kind for piece in both}
    keys = {f'<i class="th-piece {kind}"></i>': t(KIND_TITLES[kind]) for kind in SLIGHT_KINDS if kind in kinds}
    if has_far:
        keys['<sup class="th-far">1</sup>'] = t("joined to the word of the same number")
    origins = {entry.origin for piece in both for entry in piece.entries if _is_marked(entry)}
    keys |= {f"<b>{mark}</b>": origin_titles()[origin] for origin, mark in MARKS.items() if origin in origins}
    items = "".join(f"<span>{sign} {escape(meaning)}</span>" for sign, meaning in keys.items())
    return f'<small class="th-legend">{items}</small>' if items else ""


def _look(kind: str) -> str:
    if not kind:
        return "plain"
    return kind if kind in SLIGHT_KINDS else "differing"


def _column(column: int) -> str:
    return f"grid-column:{2 * column + 1}/span 2"


def _is_marked(entry: Entry) -> bool:
    return entry.origin in MARKS and is_word(entry.word)


def _width(piece: Piece) -> float:
    return 1 + sum(0.6 if character.isascii() else 1 for word in piece.words for character in word)
