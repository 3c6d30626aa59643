"""A generated pair, and the kinds of pair."""

from __future__ import annotations

from typing import NamedTuple

SAME_KINDS = ("synonym", "harmless_reorder", "filler", "same_number")
DIFFERENT_KINDS = ("negation", "antonym", "number", "role_swap", "entity", "unrelated")


class Contrast(NamedTuple):
    first: str
    second: str
    same: bool
    kind: str


Pair = tuple[str, str]
