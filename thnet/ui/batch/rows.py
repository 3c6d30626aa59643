"""A list of rows, each of which opens its explanation."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from thnet.analysis.verdicts import UNSCORED, Rule
from thnet.language import t
from thnet.reports.evaluation.tables import run_title
from thnet.reports.wording import label_title
from thnet.ui.batch.downloads import show_downloads
from thnet.ui.batch.view import View
from thnet.ui.display import guard
from thnet.ui.explore.evidence import show_explanation
from thnet.ui.models import matcher_for
from thnet.ui.widgets import SHOWN_CHARACTERS, SHOWN_COLUMNS, SHOWN_ROWS
from thnet.workspace.jobs.difference_files import take_with_differences


def show_rows(view: View, positions: np.ndarray, *, key: str, runs: int = 1) -> None:
    """runs: how many of the models' verdicts to show."""
    if not len(positions):
        st.caption(t("No row fits."))
        return
    shown = positions[:SHOWN_ROWS]
    why = st.column_config.ButtonColumn("", width=92, pinned=True, key=f"why_{key}")
    columns = [(why, [f":material/search: {t('Explain')}"] * len(shown)), *_columns(view, shown, runs)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(t("Rows listed: {shown:,} of {rows:,}.", shown=len(shown), rows=len(positions)), width="content")
        if view.measured is not None:
            st.caption(
                t("In the figures: {rows:,} of them.", rows=int(view.measured[positions].sum())), width="content"
            )
        if len(positions) < view.cells.num_rows:
            show_downloads(view, positions, key=key)
    st.dataframe(
        pd.DataFrame({str(index): values for index, (_, values) in enumerate(columns)}),
        column_config={str(index): look for index, (look, _) in enumerate(columns)},
        hide_index=True,
        height=min(len(shown), 11) * 30 + 38,
        row_height=30,
        placeholder="",
    )
    if click := st.session_state.get(f"why_{key}"):
        position = int(shown[click["row"]])
        dialog = st.dialog(t("Row {row}", row=int(view.results.numbers[position])), width="large")
        dialog(_explain)(view, position, runs)


Column = tuple[Any, Any]  # Its look, and its values for the rows that are shown


def _columns(view: View, shown: np.ndarray, runs: int) -> list[Column]:
    results, chosen = view.results, view.request.columns
    columns: list[Column] = [(st.column_config.NumberColumn(t("Row"), format="%d"), results.numbers[shown])]
    columns += [_users_column(view, index, shown) for index in (chosen.first, chosen.second)]
    for run, rule in zip(results.runs[:runs], view.rules, strict=False):
        probabilities = run.scores.probabilities[shown]
        if not rule.graded:
            verdict = run_title(run) if runs > 1 else st.column_config.TextColumn(t("Verdict"), width=80)
            columns.append((verdict, _titles(rule, rule.decide(probabilities))))
        bar = st.column_config.ProgressColumn(view.score_title, format="%.3f", min_value=0, max_value=1, width=110)
        columns.append((bar, probabilities[:, rule.positive]))
    if results.labels:
        label = st.column_config.TextColumn(t("Label"), width=80)
        columns.append((label, _titles(view.rule, results.labels.truth[shown])))
    elif chosen.label is not None:
        columns.append(_users_column(view, chosen.label, shown))
    if view.rule.review:
        columns.append((t("For review"), view.rule.needs_review(view.probabilities[shown])))
    if runs == 1:
        columns += _reason_column(view, shown)
    if view.measured is not None:
        help_text = t("Whether the row is in the figures. A row that tuned the threshold or the model is not.")
        columns.append((st.column_config.CheckboxColumn(t("Measured"), help=help_text, width=85), view.measured[shown]))
    return columns + [_users_column(view, index, shown) for index in view.other_columns[:SHOWN_COLUMNS]]


def _users_column(view: View, index: int, shown: np.ndarray) -> Column:
    texts = [text[:SHOWN_CHARACTERS] for text in view.cells.column(index).take(shown).to_pylist()]
    width = min(60 + 14 * max(map(len, texts)), 200)
    return st.column_config.TextColumn(view.cells.column_names[index], width=width), texts


def _reason_column(view: View, shown: np.ndarray) -> list[Column]:
    """Why each row has its verdict, or has none. No column if there is nothing to say."""
    scores = take_with_differences(view.results.runs[0].scores, shown, view.job.folder, 0)
    lines = [scores.notes.get(place, reason) for place, reason in enumerate(view.rule.reasons(scores))]
    look = st.column_config.TextColumn(t("Reason"), width=340)
    return [(look, [t(line) if line else "" for line in lines])] if any(lines) else []


def _titles(rule: Rule, indices: np.ndarray) -> list[str]:
    titles = [label_title(label) for label in rule.labels]
    return ["" if index == UNSCORED else titles[index] for index in indices]


@guard()
def _explain(view: View, position: int, runs: int) -> None:
    chosen = view.request.columns
    first, second = (view.cells.column(index)[position].as_py() for index in (chosen.first, chosen.second))
    st.text(f"A  {first[:SHOWN_CHARACTERS]}\nB  {second[:SHOWN_CHARACTERS]}")
    index = 0
    if runs > 1:
        titles = [run_title(run) for run in view.results.runs]
        index = st.selectbox(t("Model"), range(runs), 0, titles.__getitem__, key="batch_explained", width=260)
    run = view.results.runs[index]
    if note := run.scores.notes.get(position):
        st.text(t(note))
        return
    rule = view.rules[index]
    matcher = matcher_for(view.job.setups[index])
    listed = run.scores.probabilities[position, rule.positive]
    show_explanation(matcher.with_threshold(rule.threshold), first, second, listed=listed, key="batch_pair")
