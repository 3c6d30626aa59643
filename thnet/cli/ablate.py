"""`thnet ablate`."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from thnet.cli.labelled_files import labelled_files, say_check
from thnet.cli.options import add_model_options
from thnet.cli.table_options import add_table_options, keep_inputs
from thnet.messages import THNetError
from thnet.studies.catalogue import STUDIES
from thnet.studies.request import BUDGETS, MAX_SEEDS, StudyRequest, StudySettings

if TYPE_CHECKING:
    from thnet.studies.results import StudyResults
    from thnet.training.labelled import LabelledFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table of labelled pairs")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="for results.csv; finished runs are kept"
    )
    parser.add_argument("--dev", type=Path, metavar="FILE", help="pairs that choose each run's epoch; default: a slice")
    parser.add_argument("--test", type=Path, metavar="FILE", help="pairs that the figures are of; default: a fifth")
    parser.add_argument("--study", choices=list(STUDIES), help="default: hownet")
    parser.add_argument("--budget", choices=list(BUDGETS), help="default: quick")
    parser.add_argument(
        "--start",
        choices=["frozen", "scratch"],
        help="a fresh head on the frozen encoder of --model, or the paper's model; default: by the number of pairs",
    )
    parser.add_argument(
        "--seeds", type=int, choices=range(1, MAX_SEEDS + 1), metavar="N", help="default: 3, or 5 if full"
    )
    parser.add_argument("--schedule", choices=["linear", "multistep"], help="multistep is the paper's MultiStepLR")
    parser.add_argument("--settings", type=Path, metavar="FILE", help="an earlier study's; other options override it")
    add_model_options(parser)
    add_table_options(parser)
    parser.set_defaults(model=None)


def run(args: argparse.Namespace) -> None:
    from thnet.inference.matcher import Matcher
    from thnet.studies.manifest import TABLE
    from thnet.studies.planning import estimate_seconds, plan, settle
    from thnet.training.labelled import check_data, read_labelled

    request, sources = _read_options(args)
    keep_inputs(args, args.output / TABLE)
    matcher = Matcher.load(request.model, words=request.words, lexicon=request.lexicon, device=args.device)
    labelled = read_labelled(sources, limit=matcher.max_length)
    check = check_data(labelled, matcher)
    request = settle(request, labelled)
    say_check(check, labelled.labels)
    duration = timedelta(seconds=round(estimate_seconds(request, check), -1))
    print(f"{request.method}\n{len(plan(request))} runs: about {duration} on two CPU cores.", file=sys.stderr)

    from tqdm import tqdm

    from thnet.studies.runner import StudyProgress, run_study

    pause = 0.5 if sys.stderr.isatty() else 15
    with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}", mininterval=pause, miniters=0) as bar:

        def watch(step: StudyProgress) -> None:
            bar.set_description(str(step.stage), refresh=False)
            bar.update(min(step.share, 1.0) - bar.n)

        reading = {split: source.options for split, source in sources.items()}
        results = run_study(request, labelled, args.output, reading=reading, device=args.device, watch=watch)
    _say_results(results)
    print(f"A row for each run: {args.output / TABLE}")


def _read_options(args: argparse.Namespace) -> tuple[StudyRequest, dict[str, LabelledFile]]:
    from thnet.tables.words import read_words

    stored = StudySettings.read(args.settings) if args.settings else StudySettings(request=StudyRequest())
    names = ("study", "budget", "start", "model", "task", "seeds", "schedule", "lexicon")
    given = {name: value for name in names if (value := getattr(args, name)) is not None}
    if args.words:
        given["words"] = read_words(args.words)
    sources = labelled_files(args, stored.reading)
    if missing := [f"--{split}" for split in stored.reading if split not in sources]:
        raise THNetError("These settings are of a study with more files. Add {options}.", options=" and ".join(missing))
    return replace(stored.request, **given), sources


def _say_results(results: StudyResults) -> None:
    width = max(len(str(summary.name)) for summary in results.summaries)
    print(f"{'':{width}}  accuracy   spread     F1  parameters  seconds")
    for summary in results.summaries:
        spread, f1 = ("-" if share is None else f"{100 * share:.1f}" for share in (summary.spread, summary.f1))
        figures = f"{100 * summary.accuracy:8.1f} {spread:>8} {f1:>6} {summary.parameters:11,} {summary.seconds:8.1f}"
        print(f"{summary.name!s:{width}}  {figures}")
    print("", *dict.fromkeys([*results.sentences, results.conclusion]), *results.cautions, sep="\n")
