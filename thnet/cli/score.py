"""`thnet score`: add a verdict to every row of a table of pairs."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from thnet.cli.options import add_model_options, load_matcher
from thnet.cli.table_options import add_table_options, input_paths, keep_inputs, open_pairs
from thnet.messages import THNetError
from thnet.paths import readable_name

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a CSV, TSV, Excel, JSON or Parquet file, or a folder of them")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="a .csv, .tsv, .xlsx, .jsonl or .parquet file"
    )
    add_verdict_options(parser)
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="for a folder: 'local' or a Ray cluster's address; needs thnet[ray]"
    )
    add_model_options(parser)
    add_table_options(parser)


def add_verdict_options(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    parser.add_argument(
        "--review", type=share, default=0.0, metavar="MARGIN", help="mark rows this close to the threshold, such as 0.1"
    )
    thresholds = parser.add_mutually_exclusive_group()
    thresholds.add_argument("--threshold", type=share, help="the least probability for 'same'; default: the model's")
    return thresholds


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("give a number from 0 to 1")
    return float(text)


@contextmanager
def row_progress() -> Iterator[Callable[[int], object]]:
    """A counter of rows, drawn only in a terminal."""
    if not sys.stderr.isatty():
        yield lambda rows: None
        return
    from tqdm import tqdm

    with tqdm(unit=" rows", leave=False) as bar:
        yield bar.update


def run(args: argparse.Namespace) -> None:
    if args.file.is_dir():
        _score_folder(args)
    elif args.ray:
        raise THNetError("--ray shares out the files of a folder, and {file} is not a folder.", file=str(args.file))
    else:
        print(score_file(args, partial(load_matcher, args), args.file, args.output), file=sys.stderr)


def score_file(args: argparse.Namespace, load: Callable[[], Matcher], file: Path, output: Path) -> str:
    """Score one file and say what was done. The model is loaded only once the file is known to be readable."""
    from thnet.analysis.scoring import score_table
    from thnet.analysis.verdicts import Rule
    from thnet.tables.writer import check_output

    check_output(output, file)
    keep_inputs(args, output)
    table, columns = open_pairs(file, args)
    matcher = load()
    rule = Rule(matcher.task).adjusted(threshold=args.threshold, review=args.review)
    with row_progress() as progress:
        counts = score_table(matcher, table, columns, output, rule=rule, progress=progress)
    source = columns.describe(table)
    return f"Wrote {counts.total():,} rows to {readable_name(output)}, from {source}: {_tally(counts)}."


def _tally(counts: Counter[str | None]) -> str:
    return ", ".join(f"{count:,} {verdict or 'not scored (see note)'}" for verdict, count in counts.most_common())


def _score_folder(args: argparse.Namespace) -> None:
    from thnet.analysis.folders import plan_folder, run_here, run_on_ray

    plan = plan_folder(args.file, args.output)
    files = plan.files
    for entry in plan.passed_over:
        print(f"Passed over {readable_name(entry)}: hidden, linked, locked or not named as a table.", file=sys.stderr)
    # Ray's workers start in another folder.
    settled = argparse.Namespace(**vars(args) | {name: path.absolute() for name, path in input_paths(args).items()})
    load, work = partial(load_matcher, settled), partial(score_file, settled)
    failed = 0
    for outcome in run_on_ray(files, load, work, address=args.ray) if args.ray else run_here(files, load, work):
        print(outcome.text, file=sys.stderr)
        failed += outcome.failed
    if failed:
        raise THNetError("{failed} of {count} files could not be scored.", failed=failed, count=len(files))
