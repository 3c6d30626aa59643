"""The parts of the Explore page: the gallery, the two sentences, and a pinned pair to compare with."""

from __future__ import annotations

from typing import NamedTuple

import streamlit as st

from thnet.inference.explanation import Explanation
from thnet.language import t
from thnet.messages import Message
from thnet.reports.pair import cards, charts
from thnet.ui.display import section
from thnet.ui.explore.evidence import SEMEMES, show_chart


class GalleryPair(NamedTuple):
    title: Message
    pair: tuple[str, str]
    focus: tuple[str, str] | None = None  # The two words whose senses it opens on.


GALLERY = [
    GalleryPair(Message("Synonyms"), ("中国的历史十分悠久", "华夏的历史非常久远"), ("中国", "华夏")),
    GalleryPair(Message("Polysemy"), ("她买的花很香", "她花了不少钱"), ("花", "花")),
    GalleryPair(Message("Word order"), ("成都到西安的车票要多少钱", "西安到成都的车票要多少钱")),
    GalleryPair(Message("Negation"), ("这个优惠券周末可以使用", "这个优惠券周末不可以使用")),
    GalleryPair(Message("Opposites"), ("我打算提高信用卡的额度", "我打算降低信用卡的额度"), ("提高", "降低")),
    GalleryPair(Message("New words"), ("我想用微信给Visa卡还款", "怎样通过微信还Visa卡的欠款")),
    GalleryPair(
        Message("Long pair"),
        (
            "我上个星期在你们的网站上买了一台笔记本电脑，收到以后发现屏幕有裂痕，请问应该怎么申请退货并且拿回货款？",
            "我上周在你们网站购买了一台笔记本电脑，收到之后发现屏幕上有裂缝，请问该如何申请退货并拿回货款？",
        ),
        ("买", "购买"),
    ),
]


class Judged(NamedTuple):
    """An explanation, and the line that says which model gave it."""

    found: Explanation
    model: str


def pick_pair() -> tuple[str, str]:
    """The visitor's two sentences, at first the gallery's first pair."""
    state, pairs = st.session_state, [example.pair for example in GALLERY]
    for name, text in zip(("first", "second"), pairs[0], strict=True):
        state.setdefault(name, text)
    pair = (state["first"], state["second"])
    state["example"] = pairs.index(pair) if pair in pairs else None
    titles = [t(example.title) for example in GALLERY]
    st.pills(
        t("Examples"),
        range(len(pairs)),
        format_func=titles.__getitem__,
        key="example",
        on_change=lambda: _set_pair(*(pair if state["example"] is None else pairs[state["example"]])),
        label_visibility="collapsed",
        width="stretch",
    )
    return pair


def focus(first: str, second: str) -> tuple[str, str] | None:
    """The words that a gallery pair is about."""
    return next((example.focus for example in GALLERY if example.pair == (first, second)), None)


def edit_pair() -> None:
    """The two text boxes, with a button that swaps them."""
    state = st.session_state
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.text_input(t("Sentence A"), key="first", persist_state="session", autocomplete="off")
        st.button(
            t("Swap"), "swap", icon=":material/swap_horiz:", on_click=lambda: _set_pair(state["second"], state["first"])
        )
        st.text_input(t("Sentence B"), key="second", persist_state="session", autocomplete="off")


def pin_button(current: Judged) -> Judged | None:
    """Pin the current pair or let the pinned one go, and return what is pinned."""
    pinned = st.session_state.get("pinned")
    st.button(
        t("Unpin") if pinned else t("Pin"),
        "pin",
        help=t("Keep this result, then edit a sentence or change the model to see both side by side."),
        icon=":material/keep_off:" if pinned else ":material/keep:",
        on_click=lambda: st.session_state.update(pinned=None if pinned else current),
    )
    return pinned


def compare(pinned: Judged, current: Judged) -> None:
    """The two results side by side."""
    change = ""
    if pinned.found.probabilities.keys() == current.found.probabilities.keys():
        points = 100 * (current.found.probability - pinned.found.probability)
        change = t("{points:+.1f} points against the pinned pair.", points=points)
    sides = {"pinned": (t("Pinned"), pinned, ""), "current": (t("Now"), current, change)}
    for column, (key, (title, judged, note)) in zip(st.columns(2, border=True), sides.items(), strict=True):
        with column:
            section(title, f"{judged.model} {note}")
            st.html(cards.summary(judged.found))
            show_chart(charts.sememe_grid(judged.found, width=480, height=190), t(SEMEMES), key=key)


def _set_pair(first: str, second: str) -> None:
    st.session_state.update(first=first, second=second)
