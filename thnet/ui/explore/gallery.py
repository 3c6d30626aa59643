"""Example pairs, each of which shows one thing that the model does."""

from __future__ import annotations

from typing import Literal, NamedTuple

import streamlit as st

from thnet.language import t
from thnet.messages import Message
from thnet.ui.explore.sentence_boxes import set_pair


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


def show_gallery(current: tuple[str, str]) -> None:
    # Buttons hold no value. A chosen option would come back stale from the browser, and undo a typed edit.
    with st.container(horizontal=True, gap="xsmall", key="th_gallery"):
        for number, example in enumerate(GALLERY):
            kind: Literal["primary", "secondary"] = "primary" if example.pair == current else "secondary"
            st.button(t(example.title), f"example_{number}", on_click=set_pair, args=example.pair, type=kind)


def focus_of(pair: tuple[str, str]) -> tuple[str, str] | None:
    """The words that a gallery pair is about."""
    return next((example.focus for example in GALLERY if example.pair == pair), None)
