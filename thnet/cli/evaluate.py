"""`thnet evaluate`: measure a model on labelled pairs."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thnet.cli.evaluate_faq import add_faq_arguments, evaluate_faq
from thnet.cli.evaluate_similarity import evaluate_graded
from thnet.cli.options import add_model_options, load_matcher
from thnet.cli.score import add_verdict_options, row_progress, share
from thnet.cli.table_options import add_table_options, keep_inputs, open_pairs
from thnet.messages import THNetError

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher
    from thnet.tables.columns import PairColumns
    from thnet.tables.reader import Table

FIGURES = ("accuracy", "precision", "recall", "f1", "auc")
LISTED_ROWS = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, nargs="?", help="a table of pairs with labels, or of questions for --against"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write a report that opens offline")
    thresholds = add_verdict_options(parser)
    thresholds.add_argument("--best-f1", action="store_true", help="tune the threshold on half of the rows, for F1")
    thresholds.add_argument("--precision", type=share, help="tune it to reach this precision, such as 0.95")
    parser.add_argument("--by", action="append", default=[], metavar="COLUMN", help="also slice by this column")
    parser.add_argument("--compare", metavar="MODEL", help="a second model, measured on the same rows")
    parser.add_argument("--compare-task", metavar="TASK", help="its task; alone, another task of the same model")
    add_model_options(parser)
    add_table_options(parser)
    add_faq_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.against:
        evaluate_faq(args)
        return
    if not args.file:
        raise THNetError("Give a table of labelled pairs, or an FAQ with --against.")
    if args.report and args.report.suffix.lower() != ".html":
        raise THNetError("Give --report a name that ends in .html.")
    keep_inputs(args, args.report)
    matcher = load_matcher(args)
    if matcher.task.graded:
        evaluate_graded(args, matcher)
    else:
        _evaluate_pairs(args, matcher)


def _evaluate_pairs(args: argparse.Namespace, matcher: Matcher) -> None:
    from thnet.analysis.results import collect_results, read_labels
    from thnet.analysis.slices import group_by_values
    from thnet.analysis.summary import evaluate_runs, summarise
    from thnet.analysis.thresholds import Goal
    from thnet.paths import atomic
    from thnet.tables.columns import find_column

    table, columns = open_pairs(args.file, args, need_label=True)
    sliced = [find_column(table, name) for name in args.by]
    matchers = _with_rival(args, matcher, table, columns)
    goal = Goal(args.precision) if args.best_f1 or args.precision is not None else None
    labels = read_labels(table, columns, matchers)
    with row_progress() as progress:
        results = collect_results(matchers, table, columns, labels, progress=progress)
    evaluations = evaluate_runs(results, threshold=goal or args.threshold, review=args.review)
    groupings = {}
    for index in sliced:
        values = [row.text(index) for row in table.rows()]
        groupings[table.columns[index]] = group_by_values(values, sentences=index in (columns.first, columns.second))
    summary = summarise(results, evaluations, groupings)
    if args.json:
        print(json.dumps(summary, ensure_ascii=False, indent=2))
    else:
        print(f"{table.name}: {columns.describe(table)}", *_describe(summary), sep="\n")
    if labels.caution:
        print(labels.caution, file=sys.stderr)
    if args.report:
        from thnet.reports.evaluation.report import evaluation_report

        with atomic(args.report) as draft:
            draft.write_text(evaluation_report(table.name, results, evaluations, groupings).html(), encoding="utf-8")


def _with_rival(args: argparse.Namespace, matcher: Matcher, table: Table, columns: PairColumns) -> list[Matcher]:
    """The model, and any that it is compared with. One with no task named gets a task that fits the labels."""
    from thnet.analysis.results import fitting_task

    chosen = [(matcher, args.task)]
    if args.compare or args.compare_task:
        rival = {"model": args.compare or args.model, "task": args.compare_task}
        chosen.append((load_matcher(argparse.Namespace(**vars(args) | rival)), args.compare_task))
    return [each if task else fitting_task(each, table, columns) for each, task in chosen]


def _describe(summary: dict[str, Any]) -> Iterator[str]:
    rival = summary.get("compared_with")
    models = [(f"{run['model']} · {run['task']}", run) for run in (summary, rival) if run]
    for name, run in models:
        threshold = "" if run["threshold"] is None else f", at threshold {run['threshold']:.4f}"
        lexicon = "its own lexicon" if run["lexicon"] == "own" else f"the lexicon {run['lexicon']}"
        yield f"{name}, with {lexicon}{threshold}."
    yield f"Measured on {summary['rows']:,} rows, against the labels in “{summary['label_column']}”."
    if summary["tuned_on"]:
        yield f"Thresholds were tuned on {summary['tuned_on']:,} other rows. --json lists the measured ones."
    yield from (f"Left out: {count:,} with {reason}." for reason, count in summary["skipped"].items())
    yield f"\n{'% (95% interval)':<28}" + "".join(f"{name:<20}" for name in FIGURES).rstrip()
    for name, run in [*models, *summary["baselines"].items()]:
        cells = [_percent(run[figure], run["intervals"].get(figure)) for figure in FIGURES]
        yield f"{name:<27} " + "".join(f"{cell:<20}" for cell in cells).rstrip()
    if rival:
        yield f"\n{rival['conclusion']}\nRows where they differ: {_rows(rival['differing_rows'])}"
    yield f"\n{'label ↓  verdict →':<20}" + "".join(f"{label:>15}" for label in summary["labels"])
    for label, counts in zip(summary["labels"], summary["confusion"], strict=True):
        yield f"{label:<20}" + "".join(f"{count:>15,}" for count in counts)
    if review := summary.get("review"):
        rest = _percent(review["accuracy_of_the_rest"])
        yield f"\nFor review: {review['rows']:,} rows, with {review['errors']:,} errors. Accuracy of the rest: {rest}."
    for title, slices in summary["slices"].items():
        yield f"\nAccuracy by {title}"
        for part in slices:
            yield f"  {_percent(part['accuracy'], part['interval']):<20}{part['rows']:>9,} rows  {part['name'][:60]}"
    yield f"\nRows whose label is worth a second look: {_rows(summary['doubtful_rows'])}"


def _percent(value: float | None, interval: list[float] | None = None) -> str:
    if value is None:
        return "–"
    return f"{100 * value:.1f}" + (f" ({100 * interval[0]:.1f}–{100 * interval[1]:.1f})" if interval else "")


def _rows(numbers: list[int]) -> str:
    more = f" and {len(numbers) - LISTED_ROWS:,} more" if len(numbers) > LISTED_ROWS else ""
    return ", ".join(map(str, numbers[:LISTED_ROWS])) + more if numbers else "none"
