"""Similarities against graded labels, as one HTML file. It holds none of the user's sentences."""

from __future__ import annotations

import altair as alt
import numpy as np
import pandas as pd

from thnet.analysis.similarity import SimilarityEvaluation
from thnet.language import t
from thnet.reports.document import Report
from thnet.reports.pictures import BLUE

MOST_POINTS = 2_000


def similarity_report(file: str, label_column: str, model_line: str, found: SimilarityEvaluation) -> Report:
    summary = t(
        "Against the grades in “{column}”, over {rows:,} rows, Spearman's ρ is {rho.value:.3f} (95% interval "
        "{rho.low:.3f} to {rho.high:.3f}). Shared characters alone reach {overlap:.3f}. Rows left out: {left_out:,}.",
        column=label_column,
        rows=len(found.grades),
        rho=found.spearman,
        overlap=found.overlap.value,
        left_out=found.left_out,
    )
    return Report(t("Evaluation of {file}", file=file)).paragraph(model_line).paragraph(summary).chart(scatter(found))


def scatter(found: SimilarityEvaluation) -> alt.Chart:
    shown = np.random.default_rng(0).permutation(len(found.grades))[:MOST_POINTS]
    points = pd.DataFrame({"grade": found.grades[shown], "similarity": found.similarities[shown]})
    title = t("{shown:,} of {rows:,} rows", shown=len(shown), rows=len(found.grades))
    return (
        alt.Chart(points, title=title)
        .mark_circle(color=BLUE, opacity=0.35)
        .encode(
            alt.X("grade:Q", title=t("Your grade")),
            alt.Y("similarity:Q", title=t("Similarity"), scale=alt.Scale(domain=[0, 1])),
        )
    )
