"""Our figures beside the paper's, from the file that benchmarks/reproduce_tables.py writes."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from thnet.analysis.metrics import Estimate
from thnet.language import t
from thnet.messages import THNetError
from thnet.paths import BUNDLE
from thnet.records import from_json
from thnet.reports.study.tables import NONE, figures
from thnet.reports.wording import label_title, translated
from thnet.studies.summaries import VariantSummary
from thnet.ui.display import plain, section

RESULTS = BUNDLE / "checkpoints" / "reproduction" / "results.json"


def show_reproduction(file: Path = RESULTS) -> None:
    try:
        stored = from_json(file.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        raise THNetError("The reproduction's results are missing or damaged. Reinstall THNet.") from None
    st.info(plain(summary(stored)), icon=":material/insights:")
    st.caption(t("The paper names no split and no seeds, so compare the order of the rows more than their level."))
    titles = {
        "hownet": (t("HowNet on or off"), t("BQ test")),
        "bq": (t("Table {number}", number=4), t("BQ test")),
        "afqmc": (t("Table {number}", number=5), t("AFQMC dev")),
        "pawsx": (t("Table {number}", number=6), t("PAWS-X test")),
        "segmenter": (t("Table {number}", number=7), t("Segmenter")),
        "length": (t("Table {number}", number=8), t("Text length")),
        "layers": (t("Table {number}", number=9), t("Layers")),
    }
    for name, rows in stored["tables"].items():
        section(*titles[name])
        st.dataframe(pd.DataFrame(map(table_row, rows)).fillna(NONE), hide_index=True)
    section(t("Table {number}", number=10), t("Example predictions: each model's probability of “same”"))
    st.dataframe(pd.DataFrame(map(example_row, stored["examples"])), hide_index=True)
    st.caption(t("The sentences are the project's own, and model-labelled."))


def summary(stored: dict[str, Any]) -> str:
    hownet = _variant_summary(stored["tables"]["hownet"][0])
    if hownet is None or hownet.sentence is None:
        return t("The comparison of HowNet on and off has not been run.")
    return t(
        "On BQ: {finding} Every network had the same budget: at most {pairs:,} training pairs and {epochs} epochs, in "
        "batches of {batch_size} at a learning rate of {learning_rate}, on {device}. Outside Table 9 the paper's model "
        "has {layers} layers. ± is the standard deviation over seeds.",
        finding=hownet.sentence,
        device=stored["device"],
        **stored["budget"],
    )


def _variant_summary(row: dict[str, Any]) -> VariantSummary | None:
    """None for a variant that was not run."""
    fields = row["line"]
    if fields is None:
        return None
    difference = Estimate(**fields["difference"]) if fields["difference"] else None
    return VariantSummary(**fields | {"difference": difference})


def example_row(row: dict[str, Any]) -> dict[str, str]:
    pair = {
        t("First sentence"): row["first"],
        t("Second sentence"): row["second"],
        t("Label"): label_title(row["label"]),
    }
    return pair | {name: f"{value:.2f}" for name, value in row["probabilities"].items()}


def table_row(row: dict[str, Any]) -> dict[str, str]:
    summary = _variant_summary(row)
    ours = figures(summary) if summary else {t("Accuracy %"): t("Not run")}
    paper = " / ".join(f"{figure:.1f}" for figure in row["paper"]) or NONE
    return {t("Variant"): translated(row["name"]), t("The paper: accuracy / F1"): paper} | ours
