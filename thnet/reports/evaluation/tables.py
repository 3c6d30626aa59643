"""An evaluation's tables and sentences, shared by the page and the report."""

from __future__ import annotations

import pandas as pd

from thnet.analysis.comparison import ModelComparison
from thnet.analysis.evaluation import Evaluation, review_outcome
from thnet.analysis.metrics import Estimate, Metrics
from thnet.analysis.results import ModelScores
from thnet.analysis.slices import Slice
from thnet.analysis.verdicts import Rule
from thnet.language import t
from thnet.messages import Message
from thnet.reports.wording import label_title, task_title

SPREAD = Message("Spread of probabilities")
SPREAD_HELP = Message("The more rows lie at the two ends, the surer the model is.")
CONFUSION = Message("Confusion matrix")
CURVES = Message("Curves")
CURVES_HELP = Message("A diamond marks the threshold. A well calibrated model keeps to the diagonal.")
SLICES_HELP = Message(
    "A dot is the accuracy, with its 95% interval. A tick is what the slice's commonest label would get. "
    "The dashed line is the accuracy on all rows."
)


def run_title(run: ModelScores) -> str:
    return f"{run.model} · {task_title(run.rule.task.name)}"


def describe_rule(run: ModelScores, rule: Rule, evaluation: Evaluation | None = None) -> str:
    parts = [t("Model: {model}.", model=run_title(run))]
    if rule.two_way:
        parts.append(t("Threshold: {threshold:.4g}.", threshold=rule.threshold))
    if evaluation and evaluation.tuned_on:
        tuned, rows = evaluation.tuned_on, len(evaluation.positions)
        parts.append(
            t("It was tuned on {tuned:,} rows; the figures come from the other {rows:,}.", tuned=tuned, rows=rows)
        )
    return " ".join(parts)


def slice_title(part: Slice) -> str:
    name = t(part.name) if isinstance(part.name, Message) else part.name[:40]
    return f"{name} ({len(part.positions):,})"


def figures(evaluations: list[Evaluation], *, with_baselines: bool = True) -> pd.DataFrame:
    rows = [(run_title(evaluation.run), evaluation.metrics) for evaluation in evaluations]
    if with_baselines:
        rows += [(t(name), metrics) for name, metrics in evaluations[0].baselines.items()]
    return pd.DataFrame([{t("Method"): name, **_cells(metrics)} for name, metrics in rows])


def confusion(evaluation: Evaluation) -> pd.DataFrame:
    titles = [label_title(label) for label in evaluation.rule.labels]
    frame = pd.DataFrame(evaluation.confusion, columns=[t("Verdict: {label}", label=title) for title in titles])
    frame.insert(0, "", [t("Label: {label}", label=title) for title in titles])
    return frame


def remarks(evaluation: Evaluation) -> list[str]:
    """What a reader must know about the figures."""
    lines = [t("Measured on {rows:,} rows; 95% intervals are in brackets.", rows=len(evaluation.positions))]
    if not evaluation.rule.two_way:
        lines.append(t("Precision, recall, F1 and AUC are means over the labels."))
    lines += [
        t("Left out: {count:,} with {reason}.", count=count, reason=why) for why, count in evaluation.skipped.items()
    ]
    if evaluation.rule.review:
        review = review_outcome(evaluation)
        lines.append(
            t(
                "The review band holds {share:.1%} of the rows and {caught:,} of the {errors:,} errors; "
                "accuracy on the rest is {accuracy}.",
                share=review.rows / len(evaluation.positions),
                caught=review.errors,
                errors=int((~evaluation.correct).sum()),
                accuracy=_percent(review.accuracy),
            )
        )
    return lines


def conclusion(comparison: ModelComparison, evaluations: list[Evaluation]) -> str:
    first, second = (run_title(evaluation.run) for evaluation in evaluations)
    counts = t(
        "Rows that only {first} gets right: {wins:,}; only {second}: {losses:,}.",
        first=first,
        second=second,
        wins=len(comparison.only_first),
        losses=len(comparison.only_second),
    )
    return f"{t(comparison.conclusion)} {counts}"


def _cells(metrics: Metrics) -> dict[str, str]:
    titles = [t("Accuracy"), t("Precision"), t("Recall"), t("F1"), t("AUC")]
    return dict(zip(titles, map(_percent, vars(metrics).values()), strict=True))


def _percent(estimate: Estimate | None) -> str:
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f}–{100 * estimate.high:.1f})" if estimate else "–"
