"""Our figures beside the paper's, from the file that benchmarks/reproduce_tables.py writes."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from thnet.analysis.metrics import Estimate
from thnet.jobs.records import from_json
from thnet.messages import THNetError
from thnet.paths import BUNDLE
from thnet.training.studies.results import Line
from thnet.ui.ablations.tables import NONE, figures, text
from thnet.ui.display import plain, section
from thnet.ui.frame import label_title
from thnet.ui.language import t

RESULTS = BUNDLE / "checkpoints" / "reproduction" / "results.json"


def show_reproduction(file: Path = RESULTS) -> None:
    try:
        stored = from_json(file.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        raise THNetError("The reproduction's results are missing or damaged. Reinstall THNet.") from None
    st.caption(
        t(
            "Every network was trained with one reduced budget: at most {pairs:,} pairs and {epochs} epochs, on "
            "{device}. The paper names no split and no seeds, so compare the order of the rows more than their "
            "level. ± is the standard deviation over seeds.",
            device=stored["device"],
            **stored["budget"],
        )
    )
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
        lines = [line_of(row) for row in rows]
        if name == "hownet" and lines[0] and lines[0].sentence:
            st.info(plain(lines[0].sentence), icon=":material/insights:")
        st.dataframe(pd.DataFrame(map(_row, rows, lines)).fillna(NONE), hide_index=True)
    section(t("Table {number}", number=10), t("Example predictions: each model's probability of “same”"))
    examples = [
        {t("First sentence"): row["first"], t("Second sentence"): row["second"], t("Label"): label_title(row["label"])}
        | {name: f"{value:.2f}" for name, value in row["probabilities"].items()}
        for row in stored["examples"]
    ]
    st.dataframe(pd.DataFrame(examples), hide_index=True)
    st.caption(t("The sentences are the project's own, and model-labelled."))


def line_of(row: dict[str, Any]) -> Line | None:
    line = row["line"]
    return line and Line(**line | {"difference": line["difference"] and Estimate(**line["difference"])})


def _row(row: dict[str, Any], line: Line | None) -> dict[str, str]:
    paper = " / ".join(f"{figure:.1f}" for figure in row["paper"]) or NONE
    start = {t("Variant"): text(row["name"]), t("The paper: accuracy / F1"): paper}
    return start | (figures(line) if line else {t("Accuracy %"): t("Not run")})
