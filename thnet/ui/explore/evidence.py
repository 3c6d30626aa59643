"""One pair, explained: the verdict, the shared sememes, the attention, and the words that count."""

from __future__ import annotations

import hashlib
import math

import streamlit as st

from thnet.analysis.links import Link, link_at, telling_links
from thnet.inference.explanation import Explanation
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.messages import Message
from thnet.reports.document import Report
from thnet.reports.pair import cards, charts
from thnet.reports.pictures import Spec
from thnet.reports.wording import label_title, task_title
from thnet.ui.display import guard, section
from thnet.ui.downloads import chart_downloads
from thnet.ui.widgets import switch

REPORTED_LINKS = 5
_ROUNDING = 0.005  # On a GPU, a pair can differ a little between a batch and alone.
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


def show_explanation(matcher: Matcher, first: str, second: str, *, listed: float, key: str) -> None:
    """The whole view of a table's pair, or why it cannot be judged. listed: its probability in that table."""
    with guard():
        found = matcher.explain(first, second)
        if abs(found.probability - listed) > _ROUNDING:
            st.warning(t("The model has changed since this job ran. This is what it says now."))
        st.html(cards.summary(found))
        show_evidence(matcher, first, second, found, key=key)


def show_evidence(
    matcher: Matcher, first: str, second: str, found: Explanation, *, key: str, focus: tuple[str, str] | None = None
) -> None:
    """What lies under the verdict, opened at the words in `focus`. Each part reruns alone when it is used."""
    links = telling_links(found) or [link_at(found, 0, 0)]
    _sememes(matcher, found, next((link for link in links if (link.first, link.second) == focus), links[0]), key)
    _attention(matcher, first, second, found, key)
    _influence(found, key)


def show_chart(chart: Spec, description: str, *, key: str) -> None:
    with st.container(key=f"th_scroll_{key}"):
        # Streamlit takes the data out of the specification that it is given, and downloads still need it.
        st.vega_lite_chart(dict(chart), width="content", theme=None, alt=description)


def pair_report(matcher: Matcher, first: str, second: str, found: Explanation) -> Report:
    report = Report(t("Do these sentences mean the same?"))
    report.paragraph(t("A: {text}", text=first)).paragraph(t("B: {text}", text=second)).block(cards.summary(found))
    report.paragraph(f"{model_line(matcher.name, matcher.task.name)} {t(matcher.task.meaning)}")
    report.heading(SEMEMES).paragraph(SEMEMES_HELP).chart(charts.sememe_grid(found, width=charts.PAGE_WIDTH))
    for link in [link for link in telling_links(found) if not link.identical][:REPORTED_LINKS]:
        report.block(cards.link_card(found, link, matcher.lexicon))
    report.heading(ATTENTION).paragraph(ATTENTION_HELP).paragraph(t("γ = {gamma:.2f}", gamma=found.gamma))
    report.chart(charts.heatmaps(charts.Alignment.of(found)))
    if _has_influence(found):
        report.heading(INFLUENCE).paragraph(INFLUENCE_HELP).chart(charts.influence_bars(found))
    return report


def model_line(model: str, task: str) -> str:
    return t("Model: {model}. Task: {task}.", model=model, task=task_title(task))


@st.fragment
@guard()
def _sememes(matcher: Matcher, found: Explanation, start: Link, key: str) -> None:
    section(t(SEMEMES), t(SEMEMES_HELP))
    grid = charts.sememe_grid(found)
    share = min(max((grid["width"] + 100) / charts.PAGE_WIDTH, 0.4), 0.67)
    left, right = st.columns([share, 1 - share])
    with left.container(key=f"th_scroll_{key}_grid"):
        # A new pair gets a new key, or the cell that was picked for the last pair would carry over.
        pair = hashlib.sha256(repr((found.words1, found.words2, start.i, start.j)).encode()).hexdigest()[:12]
        event = st.vega_lite_chart(
            charts.clickable(grid, start),
            width="content",
            theme=None,
            key=f"{key}_grid_{pair}",
            on_select="rerun",
            alt=t(SEMEMES),
        )
    with left.container(horizontal=True, vertical_alignment="center"):
        st.caption(t("Click a cell to see both words' senses."), width="content")
        chart_downloads(grid, "sememes", key=f"{key}_grid")
    right.html(cards.link_card(found, _picked(found, event.selection.get("cell")) or start, matcher.lexicon))


def _picked(found: Explanation, cells: list[dict[str, int]] | None) -> Link | None:
    return link_at(found, int(cells[0]["i"]), int(cells[0]["j"])) if cells else None


@st.fragment
@guard()
def _attention(matcher: Matcher, first: str, second: str, found: Explanation, key: str) -> None:
    section(t(ATTENTION), t(ATTENTION_HELP))
    trained = round(found.gamma, 2)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        measures = {True: t("Attention"), False: t("Raw scores")}
        help_text = t("Raw scores are e = P·Hᵀ + γ·M. Attention turns each row of them into shares of 100%.")
        attention = switch(t("Show"), measures, key=f"{key}_measure", help=help_text)
        directions = {False: "A → B", True: "B → A"}
        reverse = switch(t("Direction"), directions, key=f"{key}_direction")
        gamma = _pick_gamma(trained, key=f"{key}_gamma_{trained}")
        tried = found if gamma == trained else matcher.explain(first, second, gamma=gamma)
        st.text(
            t(
                "With γ = {gamma:.2f}: {verdict}\nProbability of “{label}”: {probability}",
                gamma=gamma,
                verdict=label_title(tried.prediction),
                label=cards.positive_label(tried),
                probability=cards.percent(tried.probability),
            )
        )
    chart = charts.heatmaps(charts.Alignment.of(tried, attention=attention, reverse=reverse))
    show_chart(chart, t(ATTENTION), key=f"{key}_attention")
    chart_downloads(chart, "attention", key=f"{key}_attention")


def _pick_gamma(trained: float, *, key: str) -> float:
    st.session_state.setdefault(key, trained)
    gamma = st.slider(
        t("γ (trained: {gamma:.2f})", gamma=trained),
        float(min(0, math.floor(trained))),
        float(max(10, math.ceil(3 * trained))),
        step=0.01,
        key=key,
        help=t("γ is how much weight the model gives to HowNet's links. Move it to run the model with another."),
        width=260,
    )
    st.button(
        t("Reset γ"),
        f"{key}_reset",
        on_click=st.session_state.update,
        args=({key: trained},),
        disabled=gamma == trained,
    )
    return gamma


def _influence(found: Explanation, key: str) -> None:
    section(t(INFLUENCE), t(INFLUENCE_HELP))
    if not _has_influence(found):
        st.caption(t("Each sentence is a single word, so there is nothing to leave out."))
        return
    chart = charts.influence_bars(found)
    show_chart(chart, t(INFLUENCE), key=f"{key}_influence")
    chart_downloads(chart, "influence", key=f"{key}_influence")


def _has_influence(found: Explanation) -> bool:
    return any(effect is not None for effect in (*found.influence1, *found.influence2))
