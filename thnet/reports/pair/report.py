"""A pair's report, and the titles that it shares with the page."""

from __future__ import annotations

from dataclasses import replace

from thnet.analysis.links import telling_links
from thnet.language import t
from thnet.messages import Message
from thnet.reports.document import Report
from thnet.reports.pair import senses, verdict
from thnet.reports.pair.heatmaps import heatmaps
from thnet.reports.pair.influence import has_influence, influence_bars
from thnet.reports.pair.sememe_grid import sememe_grid
from thnet.reports.pair.view import JudgedPair, PairView

FURTHER_LINKS = 4

SEMEMES = Message("Shared sememes")
SEMEMES_HELP = Message(
    "A sememe is HowNet's smallest unit of meaning. A cell counts those that two words share; "
    "= marks the same word and ≠ opposites."
)
ATTENTION = Message("Attention before and after γ·M")
ATTENTION_HELP = Message(
    "Each row shows where a word looks in the other sentence. HowNet's links M, weighted by γ, steer that look."
)
INFLUENCE = Message("Words that the verdict rests on")
INFLUENCE_HELP = Message("Each word is left out in turn. Its bar is how much higher the probability is with it.")


def pair_report(view: PairView, pinned: JudgedPair | None = None) -> Report:
    """What Explore shows: the verdict, beside that of a pinned pair, and the evidence as `view` sets it."""
    pair = view.pair
    report = Report(t("Do these sentences mean the same?"))
    _add_verdict(report, pair)
    if pinned:
        report.heading(t("Pinned"))
        _add_verdict(report, pinned)
        if change := verdict.change_since(pinned, pair):
            report.paragraph(change)

    report.heading(SEMEMES).paragraph(SEMEMES_HELP).chart(sememe_grid(pair.found, outlined=view.link))
    for cell in [view.cell, *_further_cells(view)]:
        report.block(senses.link_card(replace(view, cell=cell)))

    report.heading(ATTENTION).paragraph(ATTENTION_HELP).paragraph(view.settings_line())
    report.chart(heatmaps(view.alignment, view.panels))
    report.block(verdict.reliance_bars(view)).paragraph(verdict.RELIANCE_HELP)
    if has_influence(pair.found):
        report.heading(INFLUENCE).paragraph(INFLUENCE_HELP).chart(influence_bars(pair.found))
    return report


def _add_verdict(report: Report, pair: JudgedPair) -> None:
    report.paragraph(t("A: {text}", text=pair.first)).paragraph(t("B: {text}", text=pair.second))
    report.block(verdict.summary(pair)).paragraph(t(pair.matcher.task.meaning))


def _further_cells(view: PairView) -> list[tuple[int, int]]:
    """The most telling links between different words: a reader of the report cannot click on them."""
    cells = [(link.i, link.j) for link in telling_links(view.pair.found) if not link.identical]
    return [cell for cell in cells if cell != view.cell][:FURTHER_LINKS]
