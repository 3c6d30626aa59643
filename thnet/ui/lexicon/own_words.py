"""The words that a visitor teaches: checking, keeping, importing and exporting them."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd
import streamlit as st

from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Lexicon
from thnet.language import t
from thnet.messages import THNetError
from thnet.reports.pair import cards
from thnet.tables.words import read_words
from thnet.tables.writer import table_bytes
from thnet.text.normaliser import normalise
from thnet.ui import frame, visitor
from thnet.ui.display import guard, plain
from thnet.ui.downloads import download_button
from thnet.ui.uploads import EXTENSIONS
from thnet.ui.widgets import switch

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


def teach_form(matcher: Matcher, word: str | None = None, *, key: str) -> None:
    """Give `word`, or one that is typed, a meaning: that of a known word, or chosen sememes."""
    key = f"{key}_{_changes()}"
    if word is None:
        example = t("For example {word}", word="闪电借")
        word = st.text_input(t("New word"), key=f"{key}_word", placeholder=example)
    ways = {"like": t("Like a known word"), "sememes": t("Choose sememes")}
    way = switch(t("Meaning"), ways, key=f"{key}_way")
    senses = _borrowed_senses(matcher.lexicon, key) if way == "like" else _chosen_sense(matcher.lexicon, key)
    normal = normalise(word)
    if normal in matcher.lexicon:
        st.caption(plain(t("“{word}” has an entry already. Yours will take its place.", word=normal)))
    if st.button(t("Add word"), f"{key}_add", type="primary", icon=":material/add:"):
        with guard():
            if not normal or not senses:
                raise THNetError("Give the word and its meaning first.")
            _add(checked(matcher, {word: senses}))
            _finish(t("Added “{word}”. Every page uses it from now on.", word=normal))


def show_notice() -> None:
    """What the last change did."""
    if notice := st.session_state.pop("words_notice", None):
        st.toast(plain(notice), icon=":material/check:")


def show_list(lexicon: Lexicon) -> None:
    """The visitor's words, to remove or export."""
    words = frame.own_words()
    if not words:
        st.info(t("No words yet. Those that you add are kept for this browser, and change nobody else's results."))
        return
    names = list(words)
    meanings = [
        " | ".join(", ".join(cards.sememe_name(lexicon, s) for s in sense) for sense in words[w]) for w in names
    ]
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
            visitor.save("words", {word: senses for word, senses in words.items() if word not in removed})
            _finish(t("Words removed: {count}", count=len(removed)))
        download_button(t("Export"), lambda: export(words), "thnet-words.csv", key="export_words")


def export(words: Mapping[str, Senses]) -> bytes:
    """A CSV file with a row for each sense, as the import and `--words` read it."""
    rows = [[word, " ".join(sense)] for word, senses in words.items() for sense in senses]
    return table_bytes(["word", "sememes"], rows, suffix=".csv")


def import_form(matcher: Matcher) -> None:
    """Read a table of words, say what it would change, and add them when asked."""
    help_text = t("A table with the columns word and sememes. Each row is one sense, with spaces between its sememes.")
    key = f"import_words_{_changes()}"
    file = st.file_uploader(t("Import words"), EXTENSIONS, key=key, help=help_text, max_upload_size=LARGEST_FILE_MB)
    if file is None:
        return
    with guard(), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "words")
        path.write_bytes(file.getbuffer())
        words = checked(matcher, read_words(path, name=file.name))
        replaced = len(words.keys() & frame.own_words().keys())
        st.caption(t("New words: {new}. Replacing yours: {replaced}.", new=len(words) - replaced, replaced=replaced))
        if unknown := _unknown_sememes(matcher.lexicon, words.values()):
            note = t(
                "HowNet lacks these sememes, so they link only your own words: {names}", names=" ".join(unknown[:20])
            )
            st.warning(plain(note[:400]))
        if st.button(t("Import"), "import_words", type="primary"):
            _add(words)
            _finish(t("Words imported: {count}", count=len(words)))


def _borrowed_senses(lexicon: Lexicon, key: str) -> Senses:
    known = normalise(
        st.text_input(t("Means the same as"), key=f"{key}_like", placeholder=t("For example {word}", word="贷款"))
    )
    if not known:
        return []
    entry = lexicon.look_up(known)
    st.html(cards.entry_card(entry, lexicon))
    return [sense.sememes for sense in entry.senses]


def _chosen_sense(lexicon: Lexicon, key: str) -> Senses:
    names = {cards.sememe_name(lexicon, sememe): sememe for sememe in lexicon.sememes}
    chosen = st.multiselect(
        t("Sememes"),
        names,
        key=f"{key}_sememes",
        placeholder=t("Search in Chinese or English"),
        help=t("A sememe is HowNet's smallest unit of meaning. Two to five are usual for a word."),
        max_selections=20,
    )
    return [[names[name] for name in chosen]] if chosen else []


def _unknown_sememes(lexicon: Lexicon, words: Iterable[Senses]) -> list[str]:
    return sorted({sememe for senses in words for sense in senses for sememe in sense} - lexicon.sememes.keys())


def _check_count(count: int) -> None:
    if count > MOST_WORDS:
        raise THNetError(
            "That makes {count:,} words, and the limit is {limit:,}. Keep fewer.", count=count, limit=MOST_WORDS
        )


def _add(words: Mapping[str, list[list[str]]]) -> None:
    merged = {**frame.own_words(), **words}
    _check_count(len(merged))
    visitor.save("words", merged)


def _changes() -> int:
    """Part of each form's keys, so that a change empties the forms."""
    return st.session_state.get("words_changes", 0)


def _finish(notice: str) -> None:
    """Draw the page again with the new words."""
    st.session_state.update(words_notice=notice, words_changes=_changes() + 1)
    st.rerun()
