"""`thnet evaluate FILE --against FAQ`: measure an FAQ on questions with their right entries, or on itself."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thnet.cli.faq_options import add_faq_options, learn, load_faq_matcher, open_faq
from thnet.cli.list_commands import stage_progress
from thnet.cli.table_options import open_list
from thnet.messages import THNetError

if TYPE_CHECKING:
    from thnet.analysis.faq.checking import Finding
    from thnet.analysis.faq.measuring import FaqMeasurement

PAIR_OPTIONS = ("report", "best_f1", "precision", "review", "by", "compare", "compare_task", "first", "second")
LISTED_FINDINGS = 10
LISTED_THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)


def add_faq_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        type=Path,
        metavar="FAQ",
        help="measure and check this FAQ; the file holds questions, and --label names the column of their right "
        "entries; without a file, the FAQ is tried on its own phrasings",
    )
    parser.add_argument("--column", metavar="COLUMN", help="with --against: the column of questions")
    add_faq_options(parser)


def evaluate_faq(args: argparse.Namespace) -> None:
    from thnet.analysis.faq.answers import read_right_entries
    from thnet.analysis.faq.checking import check_faq
    from thnet.analysis.faq.measuring import cross_validate, measure_faq
    from thnet.analysis.lists import SentenceList
    from thnet.analysis.retrieval import DEFAULT_THRESHOLD

    if given := [name for name in PAIR_OPTIONS if getattr(args, name, None)]:
        raise THNetError(f"--{given[0].replace('_', '-')} is for labelled pairs. Leave it out with --against.")
    entries = open_faq(args.against, args)
    on_itself = args.file is None or args.file.resolve() == args.against.resolve()
    if not on_itself:
        questions = SentenceList(*open_list(args.file, args))
        right = read_right_entries(questions, entries, args.label)
        for warning in right.warnings:
            print(warning, file=sys.stderr)
    matcher = load_faq_matcher(args)
    with stage_progress() as progress:
        faq = learn(entries, matcher, progress)
        findings = check_faq(faq, progress=progress)
        if on_itself:
            measurement = cross_validate(faq, progress=progress)
        else:
            measurement = measure_faq(faq, questions.texts(), right.entries, progress=progress)
    threshold = DEFAULT_THRESHOLD if args.threshold is None else args.threshold
    source = {
        "model": matcher.name,
        "task": matcher.task.name,
        "entries": len(entries.entries),
        "cross_validated": on_itself,
        "label": None if on_itself else questions.table.columns[right.column],
        "threshold": threshold,
    }
    if args.json:
        print(json.dumps(source | _summary(measurement, threshold, findings), ensure_ascii=False, indent=2))
        return
    asked = (
        "The FAQ's own phrasings" if on_itself else f"{questions.source}, with the right entries in {source['label']}"
    )
    print(f"{asked}. {matcher.name} · {matcher.task.name}, at a threshold of {threshold:.2f}.")
    print(*_describe_figures(measurement, threshold), *_describe_findings(findings), sep="\n")


def _summary(measurement: FaqMeasurement, threshold: float, findings: list[Finding]) -> dict[str, Any]:
    from thnet.analysis.faq.measuring import FIGURE_TITLES

    figures = measurement.figures(threshold)
    estimates = {name: getattr(figures, name) for name in FIGURE_TITLES}
    return {
        "questions": figures.questions,
        "outside": figures.outside,
        "tuned_on": len(measurement.tuned_on),
        **{name: estimate and estimate.value for name, estimate in estimates.items()},
        "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items() if estimate},
        "curve": json.loads(measurement.curve()[::5].to_json(orient="records")),
        "findings": [asdict(finding) | {"message": str(finding.message)} for finding in findings],
    }


def _describe_figures(measurement: FaqMeasurement, threshold: float) -> Iterator[str]:
    from thnet.analysis.faq.measuring import FIGURE_TITLES

    figures = measurement.figures(threshold)
    yield f"{figures.questions:,} questions, {figures.outside:,} of them outside the FAQ."
    if measurement.caution:
        yield str(measurement.caution)
    yield "\n% (95% interval)"
    for name, title in FIGURE_TITLES.items():
        if estimate := getattr(figures, name):
            yield f"{title!s:<50}{100 * estimate.value:5.1f} ({100 * estimate.low:.1f}–{100 * estimate.high:.1f})"
    curve = measurement.curve().set_index("threshold").loc[list(LISTED_THRESHOLDS)].dropna(axis=1, how="all")
    table = (100 * curve).rename(columns=lambda name: name.replace("_", " ")).reset_index()
    yield "\n" + table.to_string(index=False, float_format="{:.1f}".format, na_rep="–", col_space=18)


def _describe_findings(findings: list[Finding]) -> Iterator[str]:
    from thnet.analysis.faq.checking import KIND_TITLES

    for kind, title in KIND_TITLES.items():
        found = [finding for finding in findings if finding.kind == kind]
        yield f"\n{title}: {len(found):,}"
        for finding in found[:LISTED_FINDINGS]:
            yield f"  {finding.message}\n    {' | '.join(finding.examples)}"
        if len(found) > LISTED_FINDINGS:
            yield "  --json lists the others."
