"""A word's senses beside its nearest words."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from thnet.knowledge.lexicon import Entry, Lexicon, own_word
from thnet.knowledge.matrix import nearest_words
from thnet.language import t
from thnet.reports.pair.senses import entry_card

NEAREST = 12


def show_look_up(lexicon: Lexicon) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        word = own_word(st.text_input(t("Word to look up"), "银行", key="word", persist_state="session"))
        if not word:
            return
        entry = lexicon.look_up(word)
        st.html(entry_card(entry, lexicon))
        st.caption(t("Each line is one sense of the word, spelled out in sememes: HowNet's smallest units of meaning."))
        st.caption(_size_line(lexicon))
    with right:
        if entry.senses:
            _show_nearest(entry, lexicon)
        else:
            st.info(t("The lexicon knows nothing of this word. You can add it under “Your words”."))


def _size_line(lexicon: Lexicon) -> str:
    words, sememes = len(lexicon.words), len(lexicon.sememes)
    return t("This lexicon has {words:,} words and {sememes:,} sememes.", words=words, sememes=sememes)


def _show_nearest(entry: Entry, lexicon: Lexicon) -> None:
    with st.spinner(t("Finding the nearest words…")):
        nearest = nearest_words(lexicon, entry.word, NEAREST)
    rows = []
    for other, overlap in nearest:
        shared = entry.sememes & lexicon.look_up(other).sememes
        rows.append((other, overlap, " ".join(sorted(shared))))
    help_text = t("How far the two closest senses agree, from 0 to 1. Rare sememes count for more.")
    overlap_column = st.column_config.ProgressColumn(
        help=help_text, format="%.2f", min_value=0, max_value=1, width=110, color="primary"
    )
    st.dataframe(
        pd.DataFrame(rows, columns=[t("Nearest words"), t("Overlap"), t("Shared sememes")]),
        height="content",
        hide_index=True,
        column_config={t("Overlap"): overlap_column},
    )
