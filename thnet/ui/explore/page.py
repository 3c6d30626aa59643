"""The Explore page, from top to bottom."""

from functools import partial
from pathlib import Path

import streamlit as st

from thnet.language import t
from thnet.reports.pair import verdict
from thnet.reports.pair.report import pair_report
from thnet.reports.pair.view import JudgedPair
from thnet.ui import frame
from thnet.ui.display import guard
from thnet.ui.downloads import report_button
from thnet.ui.explore import address, evidence, gallery, pinning, sentence_boxes


def show_page() -> None:
    named_by_link = address.follow_link()
    frame.set_up(t("Explore"), t("Do two Chinese sentences mean the same? See the verdict, and why."))
    st.html(Path(__file__).with_suffix(".css"))

    toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="th_toolbar")
    sentences = sentence_boxes.edit_pair(gallery.GALLERY[0].pair)
    with toolbar:
        gallery.show_gallery(sentences)

    pair = pinned = view = None
    with st.container(), guard():
        address.warn_of_missing(named_by_link)
        pair = JudgedPair.of(frame.matcher(), *sentences)
        if pinned := pinning.pinned_pair(pair):
            pinning.show_beside(pinned, pair)
        else:
            st.html(verdict.summary(pair))
        view = evidence.show_evidence(pair, focus=gallery.focus_of(sentences), key="explore")

    with toolbar:
        pinning.pin_button(can_pin=pair is not None)
        address.link_button(pair)
        report_button(partial(pair_report, view, pinned) if view else None, "thnet-pair.html", key="report")
