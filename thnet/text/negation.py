"""Whether a text is negated."""

from __future__ import annotations

import re

# Questions such as 能不能, and words that only look negated.
_LOOKS_NEGATED = re.compile(
    r"(.)[不没]\1|不[过错但仅管久少]|差不多|对不起|未来|无[线论锡聊]|非[常洲]|[区特分级类性识告差个]别|别[人的墅]|[是能与可]否"
)
_NEGATION = re.compile("[不没未无非别勿否]|禁止|严禁")


def count_negations(normal: str) -> int:
    return len(_NEGATION.findall(_LOOKS_NEGATED.sub("", normal))) if _NEGATION.search(normal) else 0
