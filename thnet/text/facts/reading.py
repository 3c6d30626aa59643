"""Finding all the facts of a sentence."""

from __future__ import annotations

import re

from thnet.text.facts.codes import CODE_RULES
from thnet.text.facts.dates import DATE_RULES
from thnet.text.facts.fact import Fact
from thnet.text.facts.quantities import find_quantities

_BLANK = "\0"  # The normal form has no control characters.
_NUMERALS = "0-9零〇幺一二两俩三仨四五六七八九十壹贰叁肆伍陆柒捌玖拾半"
_NUMERAL = re.compile(f"[{_NUMERALS}]")
_ANY_FACT = re.compile(f"[{_NUMERALS}a-z昨今明年月周]|[前后]天|星期|礼拜")
# Each group of rules, after a sign without which none of them can match.
_RULES = [
    (re.compile("[0-9昨今明年月周天点时]|星期|礼拜"), DATE_RULES),
    (re.compile("[0-9a-z]|[零〇幺一二三四五六七八九]{5}"), CODE_RULES),
]


def find_facts(text: str) -> tuple[Fact, ...]:
    """The facts of a text in normal form, in their order. What one rule has read, the later ones do not see."""
    if not _ANY_FACT.search(text):  # Most sentences end here.
        return ()
    facts: list[Fact] = []
    for rule in [rule for sign, rules in _RULES if sign.search(text) for rule in rules]:
        for match in rule.pattern.finditer(text):
            if found := rule.read(match):
                facts += found
                text = text[: match.start()] + _BLANK * len(match[0]) + text[match.end() :]
    if _NUMERAL.search(text):
        facts += find_quantities(text)
    return tuple(sorted(facts, key=lambda fact: fact.start))
