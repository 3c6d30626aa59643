"""Lexicon: look words up, find those that the lexicon lacks, teach your own, and choose another lexicon."""

import streamlit as st

from thnet.language import t
from thnet.ui import frame
from thnet.ui.display import guard
from thnet.ui.lexicon import changes, lexicons, look_up, missing_words, own_words, teaching
from thnet.ui.widgets import lasting_tabs

frame.set_up(t("Lexicon"), t("See what HowNet knows of a word, and teach it the words of your business."))
changes.show_notice()

titles = [t("Look up"), t("Your words"), t("Missing words"), t("Lexicons")]
look_up_tab, own_tab, missing_tab, lexicons_tab = lasting_tabs(titles, key="lexicon_tab")

with look_up_tab, guard():
    if look_up_tab.open:
        look_up.show_look_up(frame.matcher().lexicon)

# The other tabs' forms are always drawn: they would forget their text and files while another tab is open.
with own_tab, guard():
    matcher = frame.matcher()
    left, right = st.columns([2, 3], gap="medium")
    listing = right.container()
    with left.container(border=True):
        teaching.teach_form(matcher, key="teach")
    with right:
        own_words.import_form(matcher)
    with listing:
        own_words.show_list(matcher.lexicon)

with missing_tab, guard():
    texts = missing_words.pick_texts()
    if texts and missing_tab.open:
        missing_words.show_gaps(frame.matcher(), *texts)

with lexicons_tab, guard():
    lexicons.show_lexicons()
