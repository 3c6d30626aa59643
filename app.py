"""Explore: judge one pair of sentences, and see why."""

import streamlit as st

from thnet.ui import cards, explore, frame, pair_view
from thnet.ui.display import guard
from thnet.ui.language import t
from thnet.ui.report import report_button

frame.set_up(t("Explore"), t("Do two Chinese sentences mean the same? See the verdict, and why."))

toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
with toolbar:
    first, second = explore.pick_pair()
explore.edit_pair()

with guard():
    matcher = frame.matcher()
    found = matcher.explain(first, second)
    current = explore.Judged(found, pair_view.model_line(matcher.name, matcher.task.name))
    with toolbar:
        pinned = explore.pin_button(current)
        report_button(lambda: pair_view.pair_report(matcher, first, second, found), "thnet-pair.html", key="report")

    if pinned:
        explore.compare(pinned, current)
    else:
        st.html(cards.summary(found))
    pair_view.show_evidence(matcher, first, second, found, focus=explore.focus(first, second), key="explore")
