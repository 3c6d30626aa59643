"""The form that gives one word a meaning."""

from __future__ import annotations

import streamlit as st

from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Lexicon
from thnet.language import t
from thnet.messages import THNetError
from thnet.reports.pair.senses import entry_card, sememe_name
from thnet.text.normaliser import normalise
from thnet.ui.display import guard, plain
from thnet.ui.lexicon.changes import finish_change, form_key
from thnet.ui.lexicon.own_words import Senses, add_words, checked
from thnet.ui.presses import press
from thnet.ui.widgets import switch


def teach_form(matcher: Matcher, word: str | None = None, *, key: str) -> None:
    """Give `word`, or one that is typed, a meaning: that of a known word, or chosen sememes."""
    key, lexicon = form_key(key), matcher.lexicon
    if word is None:
        word = st.text_input(t("New word"), key=f"{key}_word", placeholder=t("For example {word}", word="闪电借"))
    ways = {"like": t("Like a known word"), "sememes": t("Choose sememes")}
    known = ""
    if switch(t("Meaning"), ways, key=f"{key}_way") == "like":
        example = t("For example {word}", word="贷款")
        known = normalise(st.text_input(t("Means the same as"), key=f"{key}_like", placeholder=example))
        senses = [sense.sememes for sense in lexicon.look_up(known).senses]
    else:
        senses = _chosen_sense(lexicon, key)
    with press(t("Add word"), key=f"{key}_add", type="primary", icon=":material/add:") as is_pressed, guard():
        if is_pressed:
            if not normalise(word) or not senses:
                raise THNetError("Give the word and its meaning first.")
            add_words(checked(matcher, {word: senses}))
            finish_change(t("Added “{word}”. Every page uses it from now on.", word=normalise(word)))
    # These come and go with typing. Above the button they would move it away from under a click.
    if normalise(word) in lexicon:
        st.caption(plain(t("“{word}” has an entry already. Yours will take its place.", word=normalise(word))))
    if known:
        st.html(entry_card(lexicon.look_up(known), lexicon))


def _chosen_sense(lexicon: Lexicon, key: str) -> Senses:
    names = {sememe_name(lexicon, sememe): sememe for sememe in lexicon.sememes}
    chosen = st.multiselect(
        t("Sememes"),
        names,
        key=f"{key}_sememes",
        placeholder=t("Search in Chinese or English"),
        help=t("A sememe is HowNet's smallest unit of meaning. Two to five are usual for a word."),
        max_selections=20,
    )
    return [[names[name] for name in chosen]] if chosen else []
