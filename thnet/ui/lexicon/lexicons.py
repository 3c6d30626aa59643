"""Other lexicons than the model's own: OpenHowNet, and the visitor's tables."""

from __future__ import annotations

import streamlit as st

from thnet.knowledge.sources import download_openhownet, load_lexicon, openhownet_ready
from thnet.language import t
from thnet.reports.wording import lexicon_title
from thnet.ui import frame, visitor
from thnet.ui.display import guard, plain
from thnet.ui.lexicon.changes import finish_change, form_key
from thnet.ui.lexicon.word_files import on_disk
from thnet.ui.uploads import EXTENSIONS

LARGEST_FILE_MB = 50


def show_lexicons() -> None:
    st.markdown(
        t(
            "The lexicon gives words their sememes, for the grid and the verdict on every page. "
            "A model was trained with its own, so try another on your labelled pairs in Batch before you rely on it."
        )
    )
    left, right = st.columns(2, gap="medium")
    with left:
        _lexicon_row(None)
        if openhownet_ready():
            _lexicon_row("openhownet")
        for name in visitor.store().lexicons():
            _lexicon_row(name, can_delete=True)
    with right:
        with st.container(border=True), guard():
            _upload_form()
        with st.container(border=True), guard():
            offer_openhownet()


def offer_openhownet() -> None:
    st.markdown(t("OpenHowNet is a newer and larger HowNet. It is downloaded once, for everyone who uses this app."))
    label = t("Download it again") if openhownet_ready() else t("Download OpenHowNet")
    if st.button(label, "download_openhownet", icon=":material/cloud_download:"):
        with st.spinner(t("Downloading from OpenHowNet's host. This can take a few minutes…"), show_time=True):
            download_openhownet()
        with st.spinner(t("Loading OpenHowNet…")):
            load_lexicon("openhownet")
        finish_change(t("OpenHowNet is ready to use."))


def _lexicon_row(name: str | None, *, can_delete: bool = False) -> None:
    """name: None for the model's own."""
    in_use = name == frame.setup().lexicon_name
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.text(lexicon_title(name), width="stretch")
        if in_use:
            st.badge(t("In use"), icon=":material/check:")
        else:
            st.button(t("Use"), f"use_lexicon_{name}", on_click=visitor.choose, kwargs={"lexicon": name or ""})
        if name and can_delete:
            with st.popover(t("Delete"), key=form_key(f"delete_menu_{name}")):
                if st.button(t("Delete for good"), f"delete_lexicon_{name}", type="primary"):
                    visitor.store().delete_lexicon(name)
                    finish_change(t("Deleted {name}.", name=name))


def _upload_form() -> None:
    file = st.file_uploader(
        t("Upload a lexicon table"), EXTENSIONS, key=form_key("lexicon_table"), max_upload_size=LARGEST_FILE_MB
    )
    st.caption(
        t(
            "A table with the columns word and sememes, and one sense in each row. It takes the place of the whole "
            "lexicon, for this browser only. To add a few words, use “Your words”."
        )
    )
    if file is None:
        return
    store = visitor.store()
    if store.lexicon_path(file.name).exists():
        st.warning(plain(t("This will replace your lexicon {name}.", name=file.name)))
    if st.button(t("Use this lexicon"), "add_lexicon", type="primary"):
        with on_disk(file) as path, st.spinner(t("Reading the file…")):
            name = store.add_lexicon(path, file.name)
        visitor.choose(lexicon=name)
        finish_change(t("Every page uses {name} from now on.", name=name))
