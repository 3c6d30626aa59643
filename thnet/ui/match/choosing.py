"""Choosing a list or an FAQ. For an FAQ: what was understood of it, and a question where its layout is unclear."""

from __future__ import annotations

from typing import Any, NamedTuple

import streamlit as st

from thnet.analysis.lists import SentenceList
from thnet.analysis.shortlist import MAX_SENTENCES
from thnet.language import t
from thnet.paths import SAMPLES
from thnet.reports.match import tables
from thnet.tables.faq import FaqTable, read_faq
from thnet.tables.faq_layout import MAX_PHRASINGS, NO_COLUMN, FaqLayout, UnclearLayout, find_faq_layout
from thnet.tables.reader import Table
from thnet.ui.display import guard, plain
from thnet.ui.match import parts
from thnet.ui.uploads import Upload, choose_text_column, show_preview, upload_table
from thnet.ui.widgets import kept

PREVIEWED_ENTRIES = 200
LAYOUT_CHOICES = ("question", "phrasings", "entry", "fill_down")  # The arguments of `find_faq_layout`.


class ChosenList(NamedTuple):
    sentences: SentenceList
    key: str  # Changes with the file, how it is read, and the column.


def is_sample(table: Table) -> bool:
    return table.path.parent == SAMPLES


def choose_list(label: str, role: str, *, key: str) -> ChosenList | None:
    upload = _upload(label, key=key, sample="questions.csv", max_rows=MAX_SENTENCES, as_list=True)
    if upload is None or (column := choose_text_column(upload, role)) is None:
        return None
    return ChosenList(SentenceList(upload.table, column), f"{upload.key}_{column}")


def choose_faq() -> FaqTable | None:
    upload = _upload(t("An FAQ"), key="faq", sample="faq.csv", max_rows=MAX_PHRASINGS)
    return settle_faq(upload) if upload else None


def settle_faq(upload: Upload) -> FaqTable | None:
    """None until the layout is clear. It is the same object for as long as nothing changes."""
    answers: dict[str, Any] = kept("match_layout_answers", upload.key, dict)
    with guard():
        try:
            layout = kept("match_layout", (upload.key, repr(answers)), lambda: find_faq_layout(upload.table, **answers))
        except UnclearLayout as unclear:
            _ask(upload, unclear, answers)
            return None
        _change_layout(upload, layout, answers)
        faq = kept("match_faq_table", (upload.key, layout), lambda: read_faq(upload.table, layout))
        _preview(faq)
        return faq
    return None


def _upload(label: str, *, key: str, sample: str, **options: Any) -> Upload | None:
    upload = upload_table(label, key=f"match_{key}", sample=SAMPLES / sample, **options)
    if upload and is_sample(upload.table):
        st.caption(t("Until you upload a file, this sample is used."))
    return upload


def _ask(upload: Upload, unclear: UnclearLayout, answers: dict[str, Any]) -> None:
    st.info(plain(unclear.message), icon=":material/help:")
    show_preview(upload, {})
    key = f"{upload.key}_asked_{unclear.choice}"
    st.session_state.setdefault(key, _answer(unclear.guess, unclear.choice))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _layout_widget(upload.table, unclear.choice, key=key)
        arguments = (answers, unclear.choice, key)
        st.button(t("Confirm"), type="primary", key="match_confirm", on_click=_note_answer, args=arguments)


def _change_layout(upload: Upload, layout: FaqLayout, answers: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for choice in LAYOUT_CHOICES:
            if choice != "fill_down" or layout.entry is not None:
                key = f"match_layout_{choice}"
                st.session_state[key] = _answer(layout, choice)
                _layout_widget(upload.table, choice, key=key, on_change=_note_answer, args=(answers, choice, key))


def _layout_widget(table: Table, choice: str, **options: Any) -> None:
    titles: dict[int | str, str] = dict(enumerate(table.columns))
    if choice == "question":
        st.selectbox(t("Each entry's question"), titles, format_func=titles.__getitem__, **options)
    elif choice == "phrasings":
        label, none = t("Columns with more ways to ask it"), t("(none)")
        st.multiselect(label, titles, format_func=titles.__getitem__, placeholder=none, **options)
    elif choice == "entry":
        titles = {NO_COLUMN: t("Their question"), **titles}
        st.selectbox(t("Rows are one entry if they agree in"), titles, format_func=titles.__getitem__, **options)
    else:
        st.checkbox(t("A blank there continues the entry above"), **options)


def _answer(layout: FaqLayout, choice: str) -> Any:
    """What `find_faq_layout` takes as `choice` to give this layout."""
    entry = NO_COLUMN if layout.entry is None else layout.entry
    return (vars(layout) | {"phrasings": list(layout.phrasings), "entry": entry})[choice]


def _note_answer(answers: dict[str, Any], choice: str, key: str) -> None:
    answers[choice] = st.session_state[key]


def _preview(faq: FaqTable) -> None:
    count = len(faq.entries)
    parts.show_table(tables.entry_table(faq, range(min(count, PREVIEWED_ENTRIES))), visible=5)
    if count > PREVIEWED_ENTRIES:
        st.caption(t("The first {shown:,} of {count:,} are shown.", shown=PREVIEWED_ENTRIES, count=count))
