"""The form that gives one word a meaning, with suggestions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Entry, Lexicon, own_word
from thnet.language import t
from thnet.messages import THNetError
from thnet.reports.pair.senses import entry_card, sememe_name
from thnet.tables.words import SameAs
from thnet.ui.display import guard, plain
from thnet.ui.lexicon.changes import finish_change, form_key
from thnet.ui.lexicon.own_words import add_words
from thnet.ui.presses import press
from thnet.ui.widgets import kept, switch

MOST_CHOSEN, MOST_SUGGESTED = 20, 8


def teach_form(matcher: Matcher, word: str | None = None, *, key: str) -> None:
    """Give `word`, or one that is typed, a meaning."""
    slot, key, lexicon = f"{key}_suggested", form_key(f"{key}_{word}"), matcher.lexicon
    if word is None:
        word = st.text_input(t("New word"), key=f"{key}_word", placeholder=t("For example {word}", word="闪电借"))
    word = word.strip()
    ways = {True: t("Like a known word"), False: t("Choose sememes")}
    is_like_known = switch(t("Meaning"), ways, key=f"{key}_way")
    meaning = _ask_for_word(f"{key}_like") if is_like_known else _ask_for_sememes(lexicon, f"{key}_sememes")
    with press(t("Add word"), key=f"{key}_add", type="primary", icon=":material/add:") as is_pressed, guard():
        if is_pressed:
            if not word or not meaning:
                raise THNetError("Give the word and its meaning first.")
            add_words(matcher, {word: meaning})
            finish_change(t("Added “{word}”. Every page uses it from now on.", word=word))

    # The rest comes and goes with typing. Above the button, it would move the button away from under a click.
    if own_word(word) in lexicon:
        st.caption(plain(t("“{word}” has an entry already. Yours will take its place.", word=word)))
    if word:
        suggested = kept(slot, (matcher.fingerprint, word), lambda: matcher.suggest(word))
        if is_like_known:
            _offer({entry.word: entry.word for entry in suggested}, f"{key}_like")
        else:
            _offer_sememes(suggested, lexicon, f"{key}_sememes")
    if isinstance(meaning, dict):
        st.html(entry_card(lexicon.look_up(own_word(meaning["same_as"])), lexicon))


def _ask_for_word(key: str) -> SameAs | None:
    help_text = t("The model will read your word as this one, and as no other.")
    example = t("For example {word}", word="贷款")
    known = st.text_input(t("Means the same as"), key=key, placeholder=example, help=help_text).strip()
    return SameAs(same_as=known) if known else None


def _ask_for_sememes(lexicon: Lexicon, key: str) -> list[list[str]]:
    chosen = st.multiselect(
        t("Sememes"),
        lexicon.sememes,
        format_func=lambda sememe: sememe_name(lexicon, sememe),
        key=key,
        placeholder=t("Search in Chinese or English"),
        help=t("Two to five are usual. They link your word to others that have them, but never make it the same."),
        max_selections=MOST_CHOSEN,
    )
    return [chosen] if chosen else []


def _offer_sememes(suggested: Sequence[Entry], lexicon: Lexicon, field: str) -> None:
    """The suggested words' sememes, the most frequent among them first."""
    chosen = st.session_state[field]
    counts = Counter(sememe for entry in suggested for sememe in sorted(entry.sememes) if sememe in lexicon.sememes)
    fresh = [sememe for sememe, _ in counts.most_common() if sememe not in chosen and len(chosen) < MOST_CHOSEN]
    _offer({sememe_name(lexicon, sememe): [*chosen, sememe] for sememe in fresh}, field)


def _offer(values: Mapping[str, object], field: str) -> None:
    """A button for each title, which gives its value to the widget whose key is `field`."""
    if not values:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"{field}_offers"):
        st.caption(t("Suggestions:"), width="content")
        for title, value in list(values.items())[:MOST_SUGGESTED]:
            fill_in = partial(st.session_state.update, {field: value})
            st.button(plain(title), f"{field}_{title}", on_click=fill_in, size="small")
