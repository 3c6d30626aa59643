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
from thnet.reports.wording import label_title, model_line, model_title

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
    return model_title(run.model, run.rule.task.name)


def describe_rule(run: ModelScores, rule: Rule) -> str:
    """The model, task, lexicon and threshold behind a run's verdicts."""
    line = model_line(run.model, run.rule.task.name, run.lexicon)
    return f"{line} · {t('Threshold: {threshold:.4g}', threshold=rule.threshold)}" if rule.has_threshold else line


def describe_rows(evaluation: Evaluation) -> str:
    """The labels and the rows behind the figures."""
    rows, column = len(evaluation.positions), evaluation.labels.column
    parts = [t("Measured on {rows:,} rows, against the labels in “{column}”.", rows=rows, column=column)]
    if evaluation.tuned_on:
        parts.append(t("The threshold was tuned on {rows:,} other rows.", rows=evaluation.tuned_on))
    parts += [
        t("Left out: {count:,} with {reason}.", count=count, reason=why) for why, count in evaluation.skipped.items()
    ]
    return " ".join(parts)


def slice_title(part: Slice) -> str:
    name = t(part.name) if isinstance(part.name, Message) else part.name[:40]
    return f"{name} ({len(part.positions):,})"


def figures(evaluations: list[Evaluation], *, with_baselines: bool = True) -> pd.DataFrame:
    rows = [[run_title(each.run), f"{each.rule.threshold:.4g}", *_cells(each.metrics)] for each in evaluations]
    if with_baselines:
        rows += [[t(name), "–", *_cells(metrics)] for name, metrics in evaluations[0].baselines.items()]
    titles = [t("Method"), t("Threshold"), t("Accuracy"), t("Precision"), t("Recall"), t("F1"), t("AUC")]
    table = pd.DataFrame(rows, columns=titles)
    return table if evaluations[0].rule.two_way else table.drop(columns=t("Threshold"))


def confusion(evaluation: Evaluation) -> pd.DataFrame:
    titles = [label_title(label) for label in evaluation.rule.labels]
    frame = pd.DataFrame(evaluation.confusion, columns=[t("Verdict: {label}", label=title) for title in titles])
    frame.insert(0, "", [t("Label: {label}", label=title) for title in titles])
    return frame


def remarks(evaluation: Evaluation) -> list[str]:
    """What a reader must know about the figures."""
    lines = [t("95% intervals are in brackets.")]
    if evaluation.has_one_label:
        lines.append(t("All these rows have the same label, so they give no precision, F1 or AUC."))
    elif not evaluation.rule.two_way:
        lines.append(t("Precision, recall, F1 and AUC are means over the labels."))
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


def _cells(metrics: Metrics) -> list[str]:
    return [_percent(each) for each in (metrics.accuracy, metrics.precision, metrics.recall, metrics.f1, metrics.auc)]


def _percent(estimate: Estimate | None) -> str:
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f}–{100 * estimate.high:.1f})" if estimate else "–"
