"""The words of an upload that the lexicon lacks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from thnet.analysis.vocabulary import Coverage, Gap, find_gaps
from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Lexicon
from thnet.language import t
from thnet.messages import THNetError
from thnet.paths import SAMPLE_PAIRS
from thnet.reports.pair.senses import origin_title
from thnet.tables.columns import find_pair_columns, find_text_column
from thnet.tables.reader import Table
from thnet.tables.writer import table_bytes
from thnet.ui.display import plain
from thnet.ui.downloads import download_button
from thnet.ui.lexicon.teaching import teach_form
from thnet.ui.uploads import Upload, upload_table
from thnet.ui.widgets import kept

MOST_ROWS = 200_000
_LONGEST_TITLE = 30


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
    source = (upload.key, columns, matcher.name, matcher.lexicon.checksum)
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
    left, right = st.columns([3, 2], gap="medium")
    with left:
        gap = _pick_gap(coverage, matcher.lexicon, key=f"gaps_{hash(repr(source))}")
    with right.container(border=True):
        st.subheader(plain(t("Teach “{word}”", word=gap.word[:_LONGEST_TITLE])), anchor=False)
        teach_form(matcher, gap.word, key="gap")


def _pick_gap(coverage: Coverage, lexicon: Lexicon, *, key: str) -> Gap:
    st.caption(
        t(
            "{count:,} different words had no entry: {share:.1%} of all words in {sentences:,} sentences.",
            count=len(coverage.gaps),
            share=coverage.lacking,
            sentences=coverage.sentences,
        )
    )
    titles = [t("Word"), t("Occurrences"), t("Status"), t("Example")]
    rows = [[gap.word, gap.count, origin_title(lexicon.look_up(gap.word)), gap.example] for gap in coverage.gaps]
    table = pd.DataFrame(rows, columns=titles)
    picked = st.dataframe(
        table, height=320, hide_index=True, on_select="rerun", selection_mode="single-row-required", key=key
    )
    content = partial(table_bytes, titles, rows, suffix=".csv")
    download_button(t("Download the list"), content, "thnet-missing-words.csv", key="gaps_download")
    return coverage.gaps[next(iter(picked.selection["rows"]), 0)]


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
