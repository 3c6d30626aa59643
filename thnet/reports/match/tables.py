"""The tables and sentences that the Match page and its reports share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Decimal
from typing import Any

import numpy as np

from thnet.analysis.faq.checking import Finding
from thnet.analysis.faq.measuring import FIGURE_TITLES, FaqFigures, FaqMeasurement
from thnet.analysis.faq.trials import OUTSIDE
from thnet.analysis.matched import MatchedQuestions
from thnet.analysis.metrics import Estimate
from thnet.analysis.retrieval import Hits
from thnet.analysis.topics.listing import TYPICAL_QUESTIONS, TopicListing
from thnet.analysis.topics.tree import TopicLevel
from thnet.language import t
from thnet.messages import Message
from thnet.tables.cells import as_text
from thnet.tables.faq import FaqTable

TitledCells = tuple[str, Sequence[Any]]  # A table's column. Users' titles may repeat ours, so a table is a list.

BETWEEN = " ｜ "  # Several questions in one cell.
PAIRWISE = Message(
    "This job is from THNet 1.1 or earlier, which learnt nothing from the FAQ: each row was an entry, and a "
    "probability is that the two sentences mean the same. Match again for the probability that an entry is right."
)
CROSS_VALIDATED = Message(
    "Phrasings were asked of an FAQ that was learnt without them, and a fifth without their whole entry, so that those "
    "are outside it. Real questions may vary more."
)
CURVE = Message("Choosing the threshold")
CURVE_HELP = Message("A higher threshold gives fewer wrong matches, and fewer right ones.")
FIT_HELP = Message("Fit is the mean probability that the nearest entry is right. A low one marks a gap in the FAQ.")


def floored_percent(probability: float) -> str:
    """One decimal, rounded down: 49.96% must not read as 50.0% beside “No match” at a threshold of 50%."""
    if math.isnan(probability):
        return ""
    return f"{Decimal(str(probability)).quantize(Decimal('0.001'), ROUND_FLOOR):.1%}"


def probability_column(probabilities: np.ndarray, *, pairwise: bool = False) -> TitledCells:
    return t("Pair probability") if pairwise else t("Probability"), list(map(floored_percent, probabilities))


def verdict(matched: bool) -> str:
    return f"✓ {t('Match')}" if matched else f"✗ {t('No match')}"


def match_summary(found: MatchedQuestions, threshold: float) -> str:
    matched = found.hits.matched(threshold)
    return t(
        "{matched:,} of {count:,} questions have a match ({share:.0%}) at a threshold of {threshold:.0%}.",
        matched=int(matched.sum()),
        count=len(matched),
        share=matched.mean(),
        threshold=threshold,
    )


def question_table(found: MatchedQuestions, positions: np.ndarray, threshold: float) -> list[TitledCells]:
    """A row for each of these questions, with the entry that decides its verdict."""
    entries, probabilities = found.answers(threshold)
    notes, matched, faq = found.hits.notes, found.hits.matched(threshold), found.faq.entries
    columns: list[TitledCells] = [
        (t("Row"), [found.questions.rows[k].number for k in positions]),
        (t("Question"), [found.questions.text(k) for k in positions]),
        (t("Closest entry"), ["" if k in notes else faq[entries[k]].question for k in positions]),
        probability_column(probabilities[positions], pairwise=found.pairwise),
        (t("Verdict"), [t(notes[k]) if k in notes else verdict(matched[k]) for k in positions]),
    ]
    if found.measurement:
        right = [found.right_entries.get(k) for k in positions]
        columns.append((t("Right entry"), [_right_title(found.faq, entry) for entry in right]))
    return columns


def _right_title(faq: FaqTable, entry: int | None) -> str:
    if entry is None:
        return t("(not measured)")
    return t("(none)") if entry == OUTSIDE else faq.entries[entry].question


def hit_table(faq: FaqTable, hits: Hits, position: int, threshold: float, *, pairwise: bool) -> list[TitledCells]:
    """A row for each of one question's entries."""
    entries, probabilities = [faq.entries[entry] for entry in hits.entries[position]], hits.probabilities[position]
    columns: list[TitledCells] = [
        (t("Entry"), [entry.question for entry in entries]),
        probability_column(probabilities, pairwise=pairwise),
        (t("Verdict"), [verdict(probability >= threshold) for probability in probabilities]),
    ]
    if any(len(entry.phrasings) > 1 for entry in entries):
        closest = zip(entries, hits.phrasings[position], strict=True)
        columns.append((t("Closest phrasing"), [entry.phrasings[place] for entry, place in closest]))
    return columns + other_faq_columns(faq, hits.entries[position].tolist())


def entry_table(faq: FaqTable, entries: Sequence[int]) -> list[TitledCells]:
    """What was understood of an FAQ."""
    chosen = [faq.entries[entry] for entry in entries]
    return [
        (t("Entry"), [entry.question for entry in chosen]),
        (t("Phrasings"), [len(entry.phrasings) for entry in chosen]),
        (t("Other ways to ask it"), [BETWEEN.join(entry.phrasings[1:]) for entry in chosen]),
        *other_faq_columns(faq, entries),
    ]


def other_faq_columns(faq: FaqTable, entries: Sequence[int]) -> list[TitledCells]:
    return [(faq.table.columns[c], [as_text(faq.entries[e].cells[c]) for e in entries]) for c in faq.other_columns]


def figure_table(figures: FaqFigures) -> list[TitledCells]:
    defined: dict[str, Estimate] = {t(title): getattr(figures, name) for name, title in FIGURE_TITLES.items()}
    defined = {title: estimate for title, estimate in defined.items() if estimate}
    return [
        (t("Figure"), list(defined)),
        (t("Share"), [f"{estimate.value:.1%}" for estimate in defined.values()]),
        (t("95% interval"), [f"{estimate.low:.0%}–{estimate.high:.0%}" for estimate in defined.values()]),
    ]


def figure_basis(measurement: FaqMeasurement, threshold: float) -> str:
    figures = measurement.figures(threshold)
    basis = t(
        "Questions: {count:,}, of which {outside:,} are outside the FAQ. Threshold: {threshold:.0%}.",
        count=figures.questions,
        outside=figures.outside,
        threshold=threshold,
    )
    return f"{basis} {t(measurement.caution)}" if measurement.caution else basis


def finding_table(faq: FaqTable, findings: Sequence[Finding]) -> list[TitledCells]:
    return [
        (t("Row"), [faq.entries[finding.entry].rows[0] for finding in findings]),
        (t("Finding"), [t(finding.message) for finding in findings]),
        (t("Examples"), [BETWEEN.join(finding.examples) for finding in findings]),
    ]


def topic_summary(level: TopicLevel, unanswered_at: float | None) -> str:
    counts = {"count": sum(topic.size for topic in level.topics), "topics": len(level.topics)}
    if unanswered_at is None:
        return t("Questions: {count:,} · topics: {topics:,}", **counts)
    return t(
        "Questions with no match at {threshold:.0%}: {count:,} · topics: {topics:,}", threshold=unanswered_at, **counts
    )


def topic_table(listing: TopicListing, level: TopicLevel) -> list[TitledCells]:
    columns: list[TitledCells] = [
        (t("Topic"), [f"{number}. {topic.name}" for number, topic in enumerate(level.topics, 1)]),
        (t("Questions"), [topic.size for topic in level.topics]),
    ]
    if nearest := listing.nearest_entries(level):
        columns.append((t("Nearest entry"), [entry.question for entry in nearest]))
        columns.append((t("Fit"), [f"{entry.probability:.0%}" for entry in nearest]))
    typical = [BETWEEN.join(topic.questions[:TYPICAL_QUESTIONS]) for topic in level.topics]
    return [*columns, (t("Typical questions"), typical)]
