"""An evaluation as plain data, ready for JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from thnet.analysis.comparison import compare, differing_rows
from thnet.analysis.evaluation import Evaluation, doubtful_labels, evaluate, review_outcome
from thnet.analysis.metrics import Metrics
from thnet.analysis.results import TableResults
from thnet.analysis.slices import Slicing, group_by_trait, slice_by, trait_titles
from thnet.analysis.thresholds import Goal


def evaluate_runs(
    results: TableResults, *, threshold: float | Goal | None = None, review: float = 0.0
) -> list[Evaluation]:
    """Every run, on the same rows. A number is every model's threshold; a goal tunes each model's own."""
    return [evaluate(results, run=run, threshold=threshold, review=review) for run in range(len(results.runs))]


def summarise(results: TableResults, evaluations: list[Evaluation], columns: Mapping[str, Slicing]) -> dict[str, Any]:
    """columns: the user's own columns to slice by."""
    first = evaluations[0]
    groupings = {trait: group_by_trait(results, trait) for trait in trait_titles(results)}
    groupings |= {f"column {name}": grouping for name, grouping in columns.items()}
    summary = _run(first) | {
        "label_column": first.labels.column,
        "rows": len(first.positions),
        "tuned_on": first.tuned_on,
        "skipped": {str(reason): count for reason, count in first.skipped.items()},
        "baselines": {str(name): _figures(metrics) for name, metrics in first.baselines.items()},
        "slices": {name: _slices(first, grouping) for name, grouping in groupings.items()},
        "doubtful_rows": results.numbers[doubtful_labels(results, first.rule)].tolist(),
    }
    if first.measured is not None:
        summary["measured_rows"] = results.numbers[first.positions].tolist()
    if first.labels.caution:
        summary["caution"] = str(first.labels.caution)
    if first.rule.review:
        review = review_outcome(first)
        rest = review.accuracy.value if review.accuracy else None
        summary["review"] = {"rows": review.rows, "errors": review.errors, "accuracy_of_the_rest": rest}
    if len(evaluations) > 1:
        comparison = compare(*evaluations)
        summary["compared_with"] = _run(evaluations[1]) | {
            "p_value": comparison.p_value,
            "conclusion": str(comparison.conclusion),
            "differing_rows": results.numbers[differing_rows(results, [each.rule for each in evaluations])].tolist(),
        }
    return summary


def _run(evaluation: Evaluation) -> dict[str, Any]:
    rule = evaluation.rule
    return {
        "model": evaluation.run.model,
        "task": rule.task.name,
        "lexicon": evaluation.run.lexicon or "own",
        "threshold": rule.threshold if rule.two_way else None,
        **_figures(evaluation.metrics),
        "labels": list(rule.labels),
        "confusion": evaluation.confusion.tolist(),
    }


def _figures(metrics: Metrics) -> dict[str, Any]:
    figures = vars(metrics).items()
    intervals = {name: [figure.low, figure.high] for name, figure in figures if figure}
    return {name: figure and figure.value for name, figure in figures} | {"intervals": intervals}


def _slices(evaluation: Evaluation, grouping: Slicing) -> list[dict[str, Any]]:
    return [
        {
            "name": str(part.name),
            "rows": len(part.positions),
            "accuracy": part.accuracy.value,
            "interval": [part.accuracy.low, part.accuracy.high],
        }
        for part in slice_by(evaluation, grouping)
    ]
