"""The Explore page, from top to bottom."""

import streamlit as st

from thnet.language import t
from thnet.reports.pair import cards
from thnet.ui import frame
from thnet.ui.display import guard
from thnet.ui.downloads import report_button
from thnet.ui.explore import choosing, evidence


def show_page() -> None:
    frame.set_up(t("Explore"), t("Do two Chinese sentences mean the same? See the verdict, and why."))

    toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    with toolbar:
        first, second = choosing.pick_pair()
    choosing.edit_pair()

    with guard():
        matcher = frame.matcher()
        found = matcher.explain(first, second)
        current = choosing.Judged(found, evidence.model_line(matcher.name, matcher.task.name))
        with toolbar:
            pinned = choosing.pin_button(current)
            report_button(lambda: evidence.pair_report(matcher, first, second, found), "thnet-pair.html", key="report")

        if pinned:
            choosing.compare(pinned, current)
        else:
            st.html(cards.summary(found))
        evidence.show_evidence(matcher, first, second, found, focus=choosing.focus(first, second), key="explore")
