"""Model: what the chosen checkpoint is, how it was trained, and the paper reproduced."""

import streamlit as st

from thnet.language import t
from thnet.ui import frame
from thnet.ui.display import guard
from thnet.ui.model.overview import show_card, show_history, show_network
from thnet.ui.model.reproduction import show_reproduction

frame.set_up(t("Model"), t("How the model in the sidebar is built and was trained, and how we compare with the paper."))

parts = {t("Network"): show_network, t("Training curves"): show_history, t("Model card"): show_card}
*tabs, reproduction = st.tabs([*parts, t("The paper reproduced")])
for tab, show in zip(tabs, parts.values(), strict=True):
    with tab, guard():
        show(frame.matcher().checkpoint)
with reproduction, guard():
    show_reproduction()
