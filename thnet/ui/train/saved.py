"""The saved models: use, download, delete."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st

from thnet.inference.catalogue import user_model_folder
from thnet.inference.checkpoint import Checkpoint
from thnet.language import t
from thnet.messages import THNetError
from thnet.ui import visitor
from thnet.ui.display import guard, plain, section
from thnet.ui.downloads import download_button
from thnet.workspace.saved_models import delete_model, model_archive, saved_models


def show_saved_models() -> None:
    if names := saved_models():
        section(t("Saved models"), t("Everyone who opens this app sees them."))
    for name in names:
        with st.container(horizontal=True, vertical_alignment="center", border=True), guard():
            st.text(name, width="stretch")
            st.button(t("Use it"), key=f"use_{name}", on_click=partial(visitor.choose, model=name))
            download_model(user_model_folder(name), name, key=f"download_{name}")
            with st.popover(t("Delete"), icon=":material/delete:", key=f"ask_{name}"):
                st.markdown(plain(t("This deletes {name} for everyone who uses this app.", name=name)))
                if st.button(t("Delete for good"), type="primary", key=f"delete_{name}"):
                    delete_model(name)
                    st.rerun()


def download_model(folder: Path, name: str, *, key: str) -> None:
    help_text = t("A ZIP file of the model's folder, for THNet on another computer.")
    download_button(t("Download"), partial(model_archive, folder, name), f"{name}.zip", key=key, help=help_text)


def name_of(checkpoint: Checkpoint) -> str | None:
    """The name under which this very checkpoint is saved, if it is."""
    for name in saved_models():
        with suppress(THNetError):
            if Checkpoint.open(user_model_folder(name)).checksums == checkpoint.checksums:
                return name
    return None
