"""A link that reopens a pair, with its model and task. The sentences stand in an address only while it is asked for."""

from __future__ import annotations

from urllib.parse import urlencode

import streamlit as st

from thnet.language import t
from thnet.reports.pair.view import JudgedPair
from thnet.ui import frame, visitor
from thnet.ui.display import plain
from thnet.ui.explore.sentence_boxes import set_pair


def follow_link() -> dict[str, str]:
    """Take the pair, model and task out of the page's address. Returns the model and task that it named."""
    given = st.query_params.to_dict()
    if "a" not in given or "b" not in given:
        return {}
    set_pair(given["a"], given["b"])
    named: dict[str, str] = {choice: given[choice] for choice in ("model", "task") if choice in given}
    visitor.choose_for_this_tab(**named)
    st.query_params.clear()  # Else the address would keep naming this pair while the page shows another.
    return named


def warn_of_missing(named: dict[str, str]) -> None:
    """Say so if a link's model or task is not the one in use."""
    setup = frame.setup()
    in_use = {"model": setup.model_name, "task": setup.task}
    if missing := [name[:60] for choice, name in named.items() if name != in_use[choice]]:
        note = t(
            "The link asks for {missing}, which is not here. This result is of {shown}.",
            missing=", ".join(missing),
            shown=setup.line(),
        )
        st.warning(plain(note), icon=":material/warning:")


def link_button(pair: JudgedPair | None) -> None:
    popover = st.popover(t("Link"), icon=":material/link:", key="link", on_change="rerun", disabled=pair is None)
    if pair is None or not popover.open:
        return
    query = {"a": pair.first, "b": pair.second, "model": pair.matcher.name, "task": pair.matcher.task.name}
    address = (st.context.url or "").rstrip("/")
    with popover, st.container(width=460):
        st.caption(t("This link holds both sentences. It reopens them with this model and task."))
        st.code(f"{address}/?{urlencode(query)}", language=None, wrap_lines=True)
        setup = frame.setup()
        if setup.words or setup.lexicon:
            st.caption(t("Your own words and lexicon are not in the link, so others may get another result."))
