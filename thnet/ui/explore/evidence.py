"""What lies under a verdict: the shared sememes, the attention, and the words that count."""

from __future__ import annotations

import hashlib
import math
from dataclasses import replace
from pathlib import Path

import streamlit as st

from thnet.analysis.links import Link, link_at, telling_links
from thnet.inference.explanation import Explanation
from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.messages import Message
from thnet.reports.pair import heatmaps, senses, verdict, word_grids
from thnet.reports.pair.influence import has_influence, influence_bars
from thnet.reports.pair.report import ATTENTION, ATTENTION_HELP, INFLUENCE, INFLUENCE_HELP, SEMEMES, SEMEMES_HELP
from thnet.reports.pair.sememe_grid import sememe_grid
from thnet.reports.pair.view import DIRECTIONS, JudgedPair, PairView, measure_titles
from thnet.reports.pictures import Spec
from thnet.ui.display import guard, section
from thnet.ui.downloads import chart_downloads
from thnet.ui.widgets import switch

_ROUNDING = 0.005  # On a GPU, a pair can differ a little between a batch and alone.


def show_explanation(matcher: Matcher, first: str, second: str, *, listed: float, key: str) -> None:
    """The whole view of a table's pair, or why it cannot be judged. listed: its probability in that table."""
    with guard():
        pair = JudgedPair.of(matcher, first, second)
        if abs(pair.found.probability - listed) > _ROUNDING:
            st.warning(t("The model has changed since this job ran. This is what it says now."))
        st.html(verdict.summary(pair))
        show_evidence(pair, key=key)


def show_evidence(pair: JudgedPair, *, key: str, focus: tuple[str, str] | None = None) -> PairView | None:
    """Draw the evidence, opened at the words in `focus`. Returns how the visitor has set it."""
    st.html(Path(__file__).with_suffix(".css"))
    view = _sememes_and_attention(pair, _opening_link(pair.found, focus), key)
    _influence(pair, key)
    return view


def _opening_link(found: Explanation, focus: tuple[str, str] | None) -> Link:
    if focus and focus[0] in found.words1 and focus[1] in found.words2:
        return link_at(found, found.words1.index(focus[0]), found.words2.index(focus[1]))
    return next(iter(telling_links(found)), link_at(found, 0, 0))


@st.fragment
@guard()
def _sememes_and_attention(pair: JudgedPair, opening: Link, key: str) -> PairView:
    """One fragment, since the cell's card follows the controls of the heatmaps below it."""
    # What is chosen for one pair and model must not carry over to the next, so its widgets get keys of their own.
    subject = (pair.first, pair.second, pair.found.words1, pair.found.words2, pair.matcher.name, pair.found.gamma)
    own_key = f"{key}_{hashlib.sha256(repr((subject, opening.i, opening.j)).encode()).hexdigest()[:12]}"

    section(t(SEMEMES), t(SEMEMES_HELP))
    with st.container(horizontal=True, gap="medium", key=f"th_beside_{key}_grid"):
        with st.container(width="content", gap="xxsmall"):
            cell = _pick_cell(pair, opening, key=key, own_key=own_key)
        card = st.container()
    view = _attention(PairView(pair, pair.found, cell), key=key, own_key=own_key)
    card.html(senses.link_card(view))
    return view


def _pick_cell(pair: JudgedPair, opening: Link, *, key: str, own_key: str) -> tuple[int, int]:
    with st.container(width="content", key=f"th_chart_{key}_grid"):
        event = st.vega_lite_chart(
            sememe_grid(pair.found, outlined=opening),
            width="content",
            theme=None,
            key=f"{own_key}_cell",
            on_select="rerun",
            alt=t(SEMEMES),
        )
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.caption(t("Click a cell to see both words' senses."), width="content")
        _picture_buttons(sememe_grid(pair.found), SEMEMES, pair, file_stem="sememes", key=f"{key}_grid")
    picked = event.selection.get("cell")
    return (int(picked[0]["i"]), int(picked[0]["j"])) if picked else (opening.i, opening.j)


def _attention(view: PairView, *, key: str, own_key: str) -> PairView:
    """Three heatmaps under their controls or, for a long pair, one heatmap beside them."""
    section(t(ATTENTION), t(ATTENTION_HELP))
    three_fit = heatmaps.three_fit(view.pair.found)
    if three_fit:
        controls = st.container(horizontal=True, vertical_alignment="bottom", key=f"th_controls_{key}")
        maps = notes = st.container(gap="xxsmall")
    else:
        with st.container(horizontal=True, gap="medium", key=f"th_beside_{key}_attention"):
            maps, aside = st.container(width="content", gap="xxsmall"), st.container()
        controls = aside.container(horizontal=True, vertical_alignment="bottom", key=f"th_controls_{key}")
        notes = aside
    with controls:
        view = _controls(view, three_fit=three_fit, key=key, own_key=own_key)
        st.html(verdict.reliance_bars(view))
    with maps:
        _heatmaps(view, key=f"{key}_attention")
    notes.caption(t(verdict.RELIANCE_HELP))
    return view


def _heatmaps(view: PairView, *, key: str) -> None:
    with st.container(horizontal=True, gap="xsmall", width="content", key=f"th_chart_{key}"):
        for chart in heatmaps.separate_heatmaps(view.alignment, view.panels):
            st.vega_lite_chart(chart, width="content", theme=None, alt=t(ATTENTION))
    picture = heatmaps.heatmaps(view.alignment, view.panels)
    _picture_buttons(picture, ATTENTION, view.pair, settings=view.settings_line(), file_stem="attention", key=key)


def _controls(view: PairView, *, three_fit: bool, key: str, own_key: str) -> PairView:
    panels = heatmaps.PANELS
    if not three_fit:
        titles = heatmaps.panel_titles()
        panels = (switch(t("Heatmap"), {"after": titles["after"], **titles}, key=f"{key}_panel"),)
    help_text = t("Raw scores are e = P·Hᵀ + γ·M. Attention turns each row of them into shares of 100%.")
    attention = switch(t("Show"), measure_titles(), key=f"{key}_measure", help=help_text)
    reverse = switch(t("Direction"), DIRECTIONS, key=f"{key}_direction")
    gamma = _pick_gamma(view.pair.found.gamma, key=f"{own_key}_gamma")
    return replace(view, tried=view.pair.at_gamma(gamma), attention=attention, reverse=reverse, panels=panels)


def _pick_gamma(trained: float, *, key: str) -> float:
    start = round(trained, 2)
    st.session_state.setdefault(key, start)
    gamma = st.slider(
        t("γ (trained: {gamma:.2f})", gamma=trained),
        min_value=float(min(0, math.floor(trained))),
        max_value=float(max(10, math.ceil(3 * trained))),
        step=0.01,
        key=key,
        help=t("γ is how much weight the model gives to HowNet's links. Move it to run the model with another."),
        width=200,
    )
    is_moved = gamma != start
    reset = st.session_state.update
    st.button(t("Reset γ"), f"{key}_reset", on_click=reset, args=({key: start},), disabled=not is_moved)
    return gamma if is_moved else trained


def _influence(pair: JudgedPair, key: str) -> None:
    section(t(INFLUENCE), t(INFLUENCE_HELP))
    if not has_influence(pair.found):
        st.caption(t("Each sentence is a single word, so there is nothing to leave out."))
        return
    chart = influence_bars(pair.found)
    with st.container(key=f"th_chart_{key}_influence", gap="xxsmall"):
        # Streamlit takes the data out of the specification that it is given, and the picture still needs it.
        st.vega_lite_chart(dict(chart), width="content", theme=None, alt=t(INFLUENCE))
        _picture_buttons(chart, INFLUENCE, pair, file_stem="influence", key=f"{key}_influence")


def _picture_buttons(
    chart: Spec, title: Message, pair: JudgedPair, *, file_stem: str, key: str, settings: str = ""
) -> None:
    """A saved picture names its model and its settings."""
    lines = [t(title), settings, pair.model_line()]
    chart_downloads(word_grids.captioned(chart, [line for line in lines if line]), file_stem, key=key)
