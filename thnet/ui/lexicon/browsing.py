"""The parts of the Lexicon page: looking up a word, the gaps in an upload, and OpenHowNet."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import pandas as pd
import streamlit as st

from thnet.analysis.vocabulary import find_gaps
from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Lexicon
from thnet.knowledge.matrix import nearest_words
from thnet.knowledge.sources import download_openhownet, load_lexicon, openhownet_ready
from thnet.language import t
from thnet.messages import THNetError
from thnet.paths import SAMPLE_PAIRS
from thnet.reports.pair import cards
from thnet.tables.columns import find_pair_columns, find_text_column
from thnet.tables.reader import Table
from thnet.tables.writer import table_bytes
from thnet.text.normaliser import normalise
from thnet.ui.display import guard, plain
from thnet.ui.lexicon import own_words
from thnet.ui.uploads import Upload, upload_table
from thnet.ui.widgets import kept

NEAREST = 12
MOST_ROWS = 200_000


def look_up(lexicon: Lexicon, *, key: str) -> None:
    """A word's senses beside its nearest words."""
    left, right = st.columns(2, gap="medium")
    with left:
        text = st.text_input(t("Word to look up"), "银行", key=key, persist_state="session")
        if not (word := normalise(text)):
            return
        entry = lexicon.look_up(word)
        st.html(cards.entry_card(entry, lexicon))
        st.caption(t("Each line is one sense of the word, spelled out in sememes: HowNet's smallest units of meaning."))
        st.caption(
            t(
                "This lexicon has {words:,} words and {sememes:,} sememes.",
                words=len(lexicon.words),
                sememes=len(lexicon.sememes),
            )
        )
    if not entry.senses:
        right.info(t("The lexicon knows nothing of this word. You can add it under “Your words”."))
        return
    with right, st.spinner(t("Finding the nearest words…")):
        nearest = nearest_words(lexicon, word, NEAREST)
    rows = [
        (other, overlap, " ".join(sorted(entry.sememes & lexicon.look_up(other).sememes))) for other, overlap in nearest
    ]
    help_text = t("How far the two closest senses agree, from 0 to 1. Rare sememes count for more.")
    overlap_column = st.column_config.ProgressColumn(
        help=help_text, format="%.2f", min_value=0, max_value=1, width=110, color="primary"
    )
    right.dataframe(
        pd.DataFrame(rows, columns=[t("Nearest words"), t("Overlap"), t("Shared sememes")]),
        height="content",
        hide_index=True,
        column_config={t("Overlap"): overlap_column},
    )


def pick_texts() -> tuple[Upload, list[int]] | None:
    """A file, and its columns of sentences."""
    left, right = st.columns(2, gap="medium")
    with left:
        upload = upload_table(
            t("Your sentences (a sample until you upload)"), key="gaps", sample=SAMPLE_PAIRS, max_rows=MOST_ROWS
        )
    if upload is None:
        return None
    names = upload.table.columns
    guess = [names[index] for index in _guess_columns(upload.table)]
    chosen = right.multiselect(
        t("Columns to read"), names, guess, key=f"{upload.key}_columns", placeholder=t("Choose a column")
    )
    return (upload, [names.index(name) for name in chosen]) if chosen else None


def show_gaps(matcher: Matcher, upload: Upload, columns: list[int]) -> None:
    """The file's words that have no entry, most frequent first, with a form for the one that is picked."""
    # Teaching a word does not count the file again, so the list stays in place while the visitor works down it.
    source = (upload.key, columns, matcher.name)
    coverage = kept("gaps_found", source, lambda: find_gaps(matcher, _texts(upload, columns)))
    if coverage.too_long:
        note = t(
            "Left out for having over {limit} characters: {count:,} sentences.",
            limit=matcher.max_length,
            count=coverage.too_long,
        )
        st.warning(note)
    if not coverage.gaps:
        st.success(t("No word is missing from the lexicon. Sentences read: {count:,}.", count=coverage.sentences))
        return
    rows = [
        [gap.word, gap.count, cards.origin_title(matcher.lexicon.look_up(gap.word)), gap.example]
        for gap in coverage.gaps
    ]
    titles = [t("Word"), t("Occurrences"), t("Status"), t("Example")]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.caption(
            t(
                "{count:,} different words had no entry: {share:.1%} of all words in {sentences:,} sentences.",
                count=len(rows),
                share=coverage.lacking,
                sentences=coverage.sentences,
            )
        )
        table = pd.DataFrame(rows, columns=titles)
        key = f"gaps_{hash(repr(source))}"
        picked = st.dataframe(
            table, height=320, hide_index=True, on_select="rerun", selection_mode="single-row-required", key=key
        )
        st.download_button(
            t("Download the list"),
            lambda: table_bytes(titles, rows, suffix=".csv"),
            "thnet-missing-words.csv",
            "text/csv",
            "gaps_download",
            on_click="ignore",
            icon=":material/download:",
        )
    word = coverage.gaps[next(iter(picked.selection["rows"]), 0)].word
    with right.container(border=True):
        st.subheader(plain(t("Teach “{word}”", word=word[: own_words.LONGEST_WORD])), anchor=False)
        own_words.teach_form(matcher, word, key=f"gap_{word}")


def openhownet() -> None:
    """Download OpenHowNet, then look words up in it."""
    st.markdown(
        t(
            "OpenHowNet is a newer and larger HowNet. Once it is on this machine you can look words up in it here, "
            "and choose it for training and ablations. A trained model keeps the lexicon that it was trained with."
        )
    )
    lexicon = None
    with guard(), st.spinner(t("Loading OpenHowNet…")):  # Damaged data can be downloaded again.
        lexicon = load_lexicon("openhownet") if openhownet_ready() else None
    if lexicon:
        look_up(lexicon, key="openhownet_word")
    elif st.button(t("Download OpenHowNet"), "download_openhownet", type="primary", icon=":material/cloud_download:"):
        with st.spinner(t("Downloading from OpenHowNet's host. This can take a few minutes…"), show_time=True):
            download_openhownet()
        st.rerun()


def _guess_columns(table: Table) -> list[int]:
    with suppress(THNetError):
        pair = find_pair_columns(table)
        return [pair.first, pair.second]
    with suppress(THNetError):
        return [find_text_column(table)]
    return []


def _texts(upload: Upload, columns: list[int]) -> Iterator[str]:
    bar = st.empty()
    for done, row in enumerate(upload.table.rows(), 1):
        if done % 2000 == 0:
            bar.progress(min(done / upload.rows, 1.0), t("Cutting the sentences into words…"))
        yield from map(row.text, columns)
    bar.empty()
