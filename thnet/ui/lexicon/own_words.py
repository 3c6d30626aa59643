"""The words that a visitor teaches: checking, keeping, importing and exporting them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
import streamlit as st

from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Lexicon
from thnet.language import t
from thnet.messages import THNetError
from thnet.reports.pair.senses import sememe_name
from thnet.tables.words import read_words
from thnet.tables.writer import table_bytes
from thnet.text.normaliser import normalise
from thnet.ui import visitor
from thnet.ui.display import guard, plain
from thnet.ui.downloads import download_button
from thnet.ui.lexicon.changes import finish_change, form_key
from thnet.ui.lexicon.word_files import on_disk
from thnet.ui.uploads import EXTENSIONS

Senses = Sequence[Sequence[str]]

MOST_WORDS = 10_000
LONGEST_WORD = 30
MOST_SEMEMES = 200  # Of one word, over all its senses.
LARGEST_FILE_MB = 5


def checked(matcher: Matcher, words: Mapping[str, Senses]) -> dict[str, list[list[str]]]:
    """`words` in their normal form, if the model can use every one of them."""
    _check_count(len(words))
    normal: dict[str, list[list[str]]] = {}
    for word, senses in words.items():
        if len(word) > LONGEST_WORD or sum(map(len, senses)) > MOST_SEMEMES:
            raise THNetError(
                "“{word}” is too large. A word has up to {characters} characters and {sememes} sememes.",
                word=word[:LONGEST_WORD],
                characters=LONGEST_WORD,
                sememes=MOST_SEMEMES,
            )
        if not normalise(word)[:1].isalnum():
            raise THNetError("“{word}” is no word: it has to begin with a character, letter or figure.", word=word)
        normal.setdefault(normalise(word), []).extend(map(list, senses))
    matcher.with_words(normal)  # Refuses a word that the segmenter would never keep whole.
    return normal


def show_list(lexicon: Lexicon) -> None:
    """The visitor's words, to remove or export."""
    words = visitor.store().words()
    if not words:
        st.info(t("No words yet. Those that you add are kept for this browser, and change nobody else's results."))
        return
    names = list(words)
    meanings = [" | ".join(", ".join(sememe_name(lexicon, s) for s in sense) for sense in words[w]) for w in names]
    # Keyed by the words, since a selection is kept by row number.
    rows = st.dataframe(
        pd.DataFrame({t("Word"): names, t("Sememes"): meanings}),
        hide_index=True,
        on_select="rerun",
        key=f"own_words_{hash(tuple(names))}",
    ).selection["rows"]
    with st.container(horizontal=True):
        if st.button(t("Remove selected"), "remove_words", icon=":material/delete:", disabled=not rows):
            removed = {names[row] for row in rows}
            visitor.store().remove_words(removed)
            finish_change(t("Words removed: {count}", count=len(removed)))
        download_button(t("Export"), lambda: export(words), "thnet-words.csv", key="export_words")


def export(words: Mapping[str, Senses]) -> bytes:
    """A CSV file with a row for each sense, as the import and `--words` read it."""
    rows = [[word, " ".join(sense)] for word, senses in words.items() for sense in senses]
    return table_bytes(["word", "sememes"], rows, suffix=".csv")


def import_form(matcher: Matcher) -> None:
    """Read a table of words, say what it would change, and add them when asked."""
    help_text = t("A table with the columns word and sememes. Each row is one sense, with spaces between its sememes.")
    key = form_key("import_words")
    file = st.file_uploader(t("Import words"), EXTENSIONS, key=key, help=help_text, max_upload_size=LARGEST_FILE_MB)
    if file is None:
        return
    with guard(), on_disk(file) as path:
        words = checked(matcher, read_words(path, name=file.name))
        replaced = len(words.keys() & visitor.store().words().keys())
        st.caption(t("New words: {new}. Replacing yours: {replaced}.", new=len(words) - replaced, replaced=replaced))
        if unknown := _unknown_sememes(matcher.lexicon, words.values()):
            note = t(
                "HowNet lacks these sememes, so they link only your own words: {names}", names=" ".join(unknown[:20])
            )
            st.warning(plain(note[:400]))
        if st.button(t("Import"), "import_words", type="primary"):
            add_words(words)
            finish_change(t("Words imported: {count}", count=len(words)))


def _unknown_sememes(lexicon: Lexicon, words: Iterable[Senses]) -> list[str]:
    return sorted({sememe for senses in words for sense in senses for sememe in sense} - lexicon.sememes.keys())


def _check_count(count: int) -> None:
    if count > MOST_WORDS:
        raise THNetError(
            "That makes {count:,} words, and the limit is {limit:,}. Keep fewer.", count=count, limit=MOST_WORDS
        )


def add_words(words: Mapping[str, list[list[str]]]) -> None:
    _check_count(len({*visitor.store().words(), *words}))
    visitor.store().add_words(words)
