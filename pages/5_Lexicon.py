"""Lexicon: look words up, find those that HowNet lacks, and teach your own."""

import streamlit as st

from thnet.language import t
from thnet.ui import frame
from thnet.ui.display import guard
from thnet.ui.lexicon import browsing, own_words

frame.set_up(t("Lexicon"), t("See what HowNet knows of a word, and teach it the words of your business."))
matcher = frame.matcher()
own_words.show_notice()

titles = [t("Look up"), t("Your words"), t("Missing words"), t("OpenHowNet")]
look_up, own, missing, openhownet = st.tabs(titles, key="lexicon_tab", on_change="rerun")

with look_up, guard():
    if look_up.open:
        browsing.look_up(matcher.lexicon, key="word")

with own, guard():
    form, listing = st.columns([2, 3], gap="medium")
    with form.container(border=True):
        own_words.teach_form(matcher, key="teach")
    with listing:
        own_words.show_list(matcher.lexicon)
        own_words.import_form(matcher)

with missing, guard():
    # The uploader is always drawn: it would forget its file while another tab is open.
    texts = browsing.pick_texts()
    if texts and missing.open:
        browsing.show_gaps(matcher, *texts)

with openhownet, guard():
    if openhownet.open:
        browsing.openhownet()
