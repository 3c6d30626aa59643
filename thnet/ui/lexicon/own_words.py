"""The words that a visitor has taught: adding, listing, removing, importing and exporting them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st

from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Lexicon, Meaning, Words, as_senses
from thnet.knowledge.own_words import checked_words, unknown_sememes
from thnet.language import t
from thnet.reports.pair.senses import sememe_name
from thnet.tables.words import read_words
from thnet.tables.writer import table_bytes
from thnet.ui import visitor
from thnet.ui.display import guard, plain
from thnet.ui.downloads import download_button
from thnet.ui.lexicon.changes import finish_change, form_key
from thnet.ui.lexicon.word_files import on_disk
from thnet.ui.presses import press
from thnet.ui.uploads import EXTENSIONS

LARGEST_FILE_MB = 5


def add_words(matcher: Matcher, words: Words) -> None:
    """Keep `words`, if the model can use every one of them beside those that it has."""
    checked = checked_words(words, matcher.lexicon)
    matcher.with_words({**visitor.store().words(), **checked})
    visitor.store().add_words(checked)


def show_list(lexicon: Lexicon) -> None:
    """The visitor's words, to remove or export."""
    words = visitor.store().words()
    if not words:
        st.info(t("No words yet. Those that you add are kept for this browser, and change nobody else's results."))
        return
    names = list(words)
    table = pd.DataFrame({t("Word"): names, t("Meaning"): [_describe(words[name], lexicon) for name in names]})
    # Keyed by the words, since a selection is kept by row number.
    picked = st.dataframe(table, hide_index=True, on_select="rerun", key=f"own_words_{hash(tuple(names))}")
    selected = [names[row] for row in picked.selection["rows"]]
    with st.container(horizontal=True):
        look = {"icon": ":material/delete:", "disabled": not selected}
        with press(t("Remove selected"), key=form_key("remove_words"), **look) as is_pressed, guard():
            if is_pressed:
                visitor.store().remove_words(selected)
                finish_change(t("Words removed: {count}", count=len(selected)))
        download_button(t("Export"), partial(export, words), "thnet-words.csv", key="export_words")


def export(words: Words) -> bytes:
    """A CSV file with a row for each sense or `same_as`, as the import and `--words` read it."""
    rows = []
    for word, meaning in words.items():
        if isinstance(meaning, Mapping):
            rows.append([word, meaning["same_as"], ""])
        else:
            rows += [[word, "", " ".join(sense)] for sense in as_senses(meaning)]
    return table_bytes(["word", "same_as", "sememes"], rows, suffix=".csv")


def import_form(matcher: Matcher) -> None:
    """Read a table of words, say what it would change, and add them when asked."""
    help_text = t(
        "A table with the column word, and same_as or sememes. A row names the word that it means the same as, "
        "or gives one sense, with spaces between its sememes."
    )
    key = form_key("words_table")
    file = st.file_uploader(t("Import words"), EXTENSIONS, key=key, help=help_text, max_upload_size=LARGEST_FILE_MB)
    if file is None:
        return
    with guard():
        with on_disk(file) as path:
            words = checked_words(read_words(path, name=file.name), matcher.lexicon)
        replaced = len(words.keys() & visitor.store().words().keys())
        st.caption(t("New words: {new}. Replacing yours: {replaced}.", new=len(words) - replaced, replaced=replaced))
        if unknown := " ".join(unknown_sememes(words, matcher.lexicon)[:20]):
            note = t("The lexicon lacks these sememes, so they link only your own words: {names}", names=unknown)
            st.warning(plain(note[:400]))
        with press(t("Import"), key=form_key("import_words"), type="primary") as is_pressed, guard():
            if is_pressed:
                add_words(matcher, words)
                finish_change(t("Words imported: {count}", count=len(words)))


def _describe(meaning: Meaning, lexicon: Lexicon) -> str:
    if isinstance(meaning, Mapping):
        return t("the same as {word}", word=meaning["same_as"])
    return " | ".join(", ".join(sememe_name(lexicon, sememe) for sememe in sense) for sense in as_senses(meaning))
