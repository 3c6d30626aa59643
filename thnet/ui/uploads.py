"""Taking a user's table: the upload, how it is read, a preview, and which columns hold what."""

from __future__ import annotations

import shutil
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from thnet.language import t
from thnet.messages import THNetError
from thnet.paths import data_folder
from thnet.tables import limits
from thnet.tables.cells import DELIMITERS
from thnet.tables.columns import PairColumns, find_pair_columns, find_text_column, no_room_for_labels
from thnet.tables.doubt import Doubt
from thnet.tables.formats import SUFFIXES, list_sheets
from thnet.tables.reader import Table, open_table
from thnet.ui.display import guard, plain, show_error

EXTENSIONS = [suffix.removeprefix(".") for suffix in SUFFIXES]
PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 30


@dataclass(frozen=True)
class Upload:
    table: Table
    rows: int
    key: str  # Changes with the file and how it is read, so that widgets keyed by it start afresh.


@dataclass
class _Held:
    """A file on disk for as long as the session keeps this object."""

    identity: str
    path: Path
    name: str
    folder: tempfile.TemporaryDirectory | None = None
    sheets: list[str] | None = None
    read: dict[str, Upload] = field(default_factory=dict)


def upload_table(
    label: str, *, key: str, sample: Path | None = None, max_rows: int = limits.MAX_ROWS, as_list: bool = False
) -> Upload | None:
    """An uploader. `sample` is the file to use while nothing is uploaded. None until there is a readable table.

    as_list: only one column of sentences is wanted.
    """
    formats = t("CSV, TSV, TXT, Excel, JSON or Parquet, with up to {rows:,} rows.", rows=max_rows)
    file = st.file_uploader(label, EXTENSIONS, key=key, help=formats)
    with guard():
        held = _hold(file, sample, key)
        if held:
            return _read(held, f"{key}_{held.identity}", max_rows=max_rows, as_list=as_list)
    return None


def choose_pair_columns(upload: Upload, *, need_label: bool = False) -> PairColumns | None:
    """The columns of the two sentences and the label, over a preview. None until they are settled."""
    table = upload.table
    left, middle, right = st.columns(3)
    guess = _guess(lambda: find_pair_columns(table))
    with left:
        first = _column_box(t("First sentence"), upload, "first", guess and guess.first)
    with middle:
        second = _column_box(t("Second sentence"), upload, "second", guess and guess.second)
    settled = first is not None and second is not None
    guess = _guess(lambda: find_pair_columns(table, first=first, second=second, need_label=need_label))
    with right:
        title = t("Label") if need_label else t("Label, if you have one")
        label = _column_box(title, upload, f"label_{settled}", guess and guess.label, optional=not need_label)
    show_preview(upload, {first: t("First sentence"), second: t("Second sentence"), label: t("Label")})
    others = [name for index, name in enumerate(table.columns) if index not in (first, second)]
    if len(table.columns) == 1:
        st.info(t("Two columns are needed. If the file has them, set its delimiter under “Not read correctly?”."))
    elif first is None or second is None:
        st.info(t("Choose the two columns that hold the sentences."))
    elif need_label and not others:
        show_error(no_room_for_labels(table))
    elif len({first, second, label}) < 3:
        st.info(t("Choose a different column for each sentence and for the label."))
    elif need_label and label is None:
        st.info(
            plain(t("Under Label, choose the column that holds the labels: {columns}.", columns=", ".join(others[:20])))
        )
    else:
        return PairColumns(first, second, label)
    return None


def choose_text_column(upload: Upload, label: str) -> int | None:
    """The column of sentences in a list or an FAQ, over a preview. None until it is settled."""
    column = _column_box(label, upload, "text", _guess(lambda: find_text_column(upload.table)))
    show_preview(upload, {column: label})
    if column is None:
        st.info(t("Choose the column that holds the sentences."))
    return column


def show_preview(upload: Upload, roles: Mapping[int | None, str]) -> None:
    """The first rows. The columns in `roles` are marked, and always among those shown."""
    table = upload.table
    shown = [index for index in range(len(table.columns)) if index < PREVIEW_COLUMNS or index in roles]
    cells = [[row.text(index)[:200] for index in shown] for row in table.sample[:PREVIEW_ROWS]]
    titles = {str(index): table.columns[index] + (f" ▸ {roles[index]}" if index in roles else "") for index in shown}
    st.dataframe(pd.DataFrame(cells, columns=list(titles)), hide_index=True, column_config=titles, row_height=28)
    summary = t(
        "{file} · rows: {rows:,} · columns: {columns}", file=table.name, rows=upload.rows, columns=len(table.columns)
    )
    st.caption(plain(summary))


def _guess(find: Callable[[], Any]) -> Any:
    try:
        return find()
    except THNetError:
        return None  # The box stays empty, and the user is asked.


def _column_box(label: str, upload: Upload, role: str, guess: int | None, *, optional: bool = False) -> int | None:
    titles = ({-1: t("(none)")} if optional else {}) | dict(enumerate(upload.table.columns))
    options = list(titles)
    start = (0 if optional else None) if guess is None else options.index(guess)
    chosen = st.selectbox(
        label, options, start, titles.__getitem__, key=f"{upload.key}_{role}", placeholder=t("Choose a column")
    )
    return None if chosen == -1 else chosen


def _hold(file: UploadedFile | None, sample: Path | None, key: str) -> _Held | None:
    slot = f"{key}_held"
    identity = file.file_id if file else sample and sample.name
    held: _Held | None = st.session_state.get(slot)
    if held and held.identity == identity and held.path.exists():
        return held
    st.session_state.pop(slot, None)
    if file:
        folder = tempfile.TemporaryDirectory(dir=_uploads_folder(), ignore_cleanup_errors=True)
        st.session_state[slot] = held = _Held(file.file_id, Path(folder.name, "input"), file.name, folder)
        try:
            held.path.write_bytes(file.getbuffer())
        except OSError:
            del st.session_state[slot]  # Half a file would read as a shorter table.
            raise
    elif sample:
        st.session_state[slot] = _Held(sample.name, sample, sample.name)
    return st.session_state.get(slot)


def _uploads_folder() -> Path:
    root = data_folder() / "uploads"
    root.mkdir(parents=True, exist_ok=True)
    for folder in root.iterdir():  # Left behind by a server that was killed.
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > 86_400:
                shutil.rmtree(folder)
    return root


def _read(held: _Held, key: str, *, max_rows: int, as_list: bool) -> Upload | None:
    if held.sheets is None:
        with st.spinner(t("Reading the file…")):
            limits.check_size(held.path, held.name)
            held.sheets = list_sheets(held.path, held.name)
    options = _layout_options(held.sheets, key) if held.folder else {}
    reading = f"{key}_{options}"
    if reading not in held.read:
        try:
            with st.spinner(t("Reading the file…")):
                table = open_table(held.path, name=held.name, as_list=as_list, **options)
                held.read[reading] = Upload(table, limits.count_within_limit(table, max_rows), reading)
        except Doubt as doubt:
            _ask(doubt, _option_key(key, options, doubt.option))
    return held.read.get(reading)


def _ask(doubt: Doubt, key: str) -> None:
    """Each answer is a button that sets the option under “Not read correctly?”."""
    answers = {
        "header": {"yes": t("It names the columns"), "no": t("It is data")},
        "multiline": {"yes": t("They are one cell"), "no": t("Each line is a row")},
    }
    st.info(plain(doubt.message), icon=":material/help:")
    with st.container(horizontal=True):
        for answer, title in answers[doubt.option].items():
            st.button(title, key=f"{key}_{answer}", on_click=st.session_state.update, args=({key: answer},))


def _layout_options(sheets: list[str], key: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(sheets) > 1:
            options["sheet"] = st.selectbox(t("Sheet"), sheets, key=f"{key}_sheet", width=260)
        with st.popover(t("Not read correctly?"), type="tertiary"):
            options["header"] = _yes_or_no(t("A row names the columns"), _option_key(key, options, "header"))
            if not sheets:
                options["delimiter"] = _choose_delimiter(f"{key}_delimiter")
                title = t("A cell in quotes may run over several lines")
                options["multiline"] = _yes_or_no(title, _option_key(key, options, "multiline"))
    return options


def _option_key(key: str, options: dict[str, Any], option: str) -> str:
    """An answer about one sheet says nothing of another."""
    return f"{key}_{options.get('sheet')}_{option}"


def _yes_or_no(label: str, key: str) -> bool | None:
    answers = {"auto": t("Find out"), "yes": t("Yes"), "no": t("No")}
    return {"yes": True, "no": False}.get(st.selectbox(label, answers, 0, answers.__getitem__, key=key))


def _choose_delimiter(key: str) -> str | None:
    kinds = {"auto": t("Find out"), "comma": t("Comma"), "tab": t("Tab"), "semicolon": t("Semicolon"), "pipe": "|"}
    kinds |= {"space": t("Space"), "none": t("None: one column"), "other": t("Another character")}
    kind = st.selectbox(t("Delimiter"), kinds, 0, kinds.__getitem__, key=key)
    if kind == "other":
        return st.text_input(t("The character"), max_chars=1, key=f"{key}_typed") or None
    return DELIMITERS.get(kind)
