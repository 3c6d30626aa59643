"""What to mend in an FAQ: entries that overlap, phrasings under the wrong entry, and entries with too few."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from thnet.analysis.retrieval import Faq
from thnet.analysis.shortlist import Progress, quiet
from thnet.messages import Message

ENOUGH_PHRASINGS = 3

Kind = Literal["overlap", "misplaced", "few"]
KIND_TITLES: dict[Kind, Message] = {
    "overlap": Message("Entries that overlap"),
    "misplaced": Message("Phrasings that sit better under another entry"),
    "few": Message("Entries with too few phrasings"),
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    entry: int
    other: int | None  # The entry that it overlaps, or that suits the phrasing better.
    examples: tuple[str, ...]
    message: Message


def check_faq(faq: Faq, *, progress: Progress = quiet) -> list[Finding]:
    """The findings, by kind, and the worst of each kind first."""
    findings = []
    for position, entry in sorted(enumerate(faq.entries), key=lambda item: len(item[1])):
        if len(entry) < ENOUGH_PHRASINGS:
            message = Message(
                "“{entry}” needs more ways to ask it: it has {count}, and {enough} or more match better.",
                entry=entry[0],
                count=len(entry),
                enough=ENOUGH_PHRASINGS,
            )
            findings.append(Finding("few", position, None, tuple(map(str, entry)), message))
    return findings
