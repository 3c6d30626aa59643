"""What every page has around it: the heading, the sidebar, and the visitor's model, task, words and lexicon."""

from __future__ import annotations

from contextlib import suppress
from html import escape
from typing import Any

import streamlit as st
from streamlit.errors import StreamlitPageNotFoundError

from thnet import language
from thnet.inference.catalogue import DEFAULT_MODEL, list_models
from thnet.inference.matcher import Matcher
from thnet.knowledge.sources import openhownet_ready
from thnet.language import t
from thnet.reports.document import STYLES
from thnet.reports.wording import lexicon_title, task_title
from thnet.ui import visitor
from thnet.ui.display import ASSETS, guard, plain
from thnet.ui.models import matcher_for, shared_matcher
from thnet.workspace.model_setup import ModelSetup

# On a phone the sidebar covers the page that a link in it opens.
_CLOSE_SIDEBAR_ON_LINK = """
document.onclick = event => {
    if (768 >= innerWidth && event.target.closest("[data-testid=stSidebar] a"))
        document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
};
"""

language.follow(visitor.language)  # On import, since a page translates its title before it calls `set_up`.


def set_up(title: str, purpose: str) -> None:
    """Start a page."""
    st.set_page_config(f"{title} · THNet", ASSETS / "icon.svg", layout="wide", initial_sidebar_state=240)
    st.html(ASSETS / "style.css")
    st.html(STYLES / "cards.css")
    with st.sidebar:
        _navigation()
        picker = st.container()
        _language_switch()
        script = f"{visitor.cookie_script()} document.documentElement.lang = '{language.current()}';"
        st.html(f"<script>{script}{_CLOSE_SIDEBAR_ON_LINK}</script>", unsafe_allow_javascript=True)
    st.html(f'<header class="th-page"><h1>{escape(title)}</h1><p>{escape(purpose)}</p></header>')
    with picker, guard():
        _model_picker()


def setup() -> ModelSetup:
    """What the sidebar shows, with the visitor's own words."""
    model, lexicon = _model(), _lexicons().get(visitor.choices().lexicon)
    return ModelSetup(model, _task(model), visitor.store().words(), lexicon)


def matcher() -> Matcher:
    return matcher_for(setup())


def _model() -> str:
    chosen = visitor.choices().model
    return chosen if chosen in list_models() else DEFAULT_MODEL


def _task(model: str) -> str:
    loaded, chosen = shared_matcher(model), visitor.choices().task
    return chosen if chosen in loaded.tasks else loaded.task.name


def _lexicons() -> dict[str, str | None]:
    """The lexicons that this visitor can choose, each with what `Matcher.load` calls it."""
    store = visitor.store()
    named: dict[str, str | None] = {"": None, "openhownet": "openhownet"} if openhownet_ready() else {"": None}
    return named | {name: str(store.lexicon_path(name)) for name in store.lexicons()}


def _navigation() -> None:
    st.logo(ASSETS / "logo.svg", icon_image=ASSETS / "icon.svg", size="large")
    pages = [
        ("app.py", t("Explore"), "compare_arrows"),
        ("pages/1_Batch.py", t("Batch"), "table_rows"),
        ("pages/2_Match.py", t("Match"), "manage_search"),
        ("pages/3_Ablations.py", t("Ablations"), "science"),
        ("pages/4_Train.py", t("Train"), "model_training"),
        ("pages/5_Lexicon.py", t("Lexicon"), "dictionary"),
        ("pages/6_Model.py", t("Model"), "deployed_code"),
    ]
    # A page that is run alone has no others to link to.
    with st.container(gap="xsmall"), suppress(StreamlitPageNotFoundError):
        for script, title, icon in pages:
            st.page_link(script, label=title, icon=f":material/{icon}:", width="stretch")


def _choice(name: str, value: str) -> dict[str, Any]:
    """Widget options that show `value` and remember a change to it."""
    key = f"choice_{name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: visitor.choose(**{name: st.session_state[key]})}


def _model_picker() -> None:
    model = _model()
    help_text = t("base is the most accurate. paper is the published design, trained on bank questions only.")
    st.selectbox(t("Model"), list_models(), help=help_text, **_choice("model", model))
    with st.spinner(t("Loading the model…")):
        tasks, task = shared_matcher(model).tasks, _task(model)
    titles = {name: task_title(name) for name in tasks}
    help_text = t("Data sets disagree on what “same” means. Pick the sense that is closest to your work.")
    st.selectbox(t("Task"), list(titles), format_func=titles.__getitem__, help=help_text, **_choice("task", task))
    st.caption(plain(tasks[task].meaning))
    _lexicon_picker()
    if words := visitor.store().words():
        st.caption(t("Your own words in use: {count}", count=len(words)))


def _lexicon_picker() -> None:
    """Shown once there is a lexicon to choose beside the model's own."""
    titles = {name: lexicon_title(name or None) for name in _lexicons()}
    if len(titles) > 1:
        chosen = visitor.choices().lexicon
        help_text = t(
            "Where words get their sememes, for the grid and the verdict. The model was trained with its own."
        )
        options = _choice("lexicon", chosen if chosen in titles else "")
        st.selectbox(t("Lexicon"), list(titles), format_func=titles.__getitem__, help=help_text, **options)


def _language_switch() -> None:
    st.segmented_control(
        t("Language"),
        list(language.LANGUAGES),
        format_func=language.LANGUAGES.__getitem__,
        required=True,
        width="stretch",
        **_choice("language", language.current()),
    )
