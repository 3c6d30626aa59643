"""What the commands that take an FAQ share."""

from __future__ import annotations

import argparse
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from thnet.cli.options import load_matcher
from thnet.cli.table_options import add_list_options, hints_for, layout_options
from thnet.messages import THNetError
from thnet.paths import cache_folder

if TYPE_CHECKING:
    from thnet.analysis.retrieval import Faq
    from thnet.analysis.shortlist import Progress
    from thnet.inference.matcher import Matcher
    from thnet.tables.faq import FaqTable

_ANSWERS = {
    "question": "Name it with --faq-column.",
    "phrasings": "Say so with --faq-phrasings {phrasings}, or else --faq-phrasings none.",
    "entry": "Say so with --faq-entry {entry}, or else --faq-entry none.",
    "fill_down": "Say so with --faq-fill-down, or else --no-faq-fill-down.",
}


def add_faq_options(parser: argparse.ArgumentParser) -> None:
    add_list_options(parser, prefix="faq")
    group = parser.add_argument_group("faq layout", "Each of these is found from the columns' names unless given.")
    group.add_argument("--faq-phrasings", nargs="+", metavar="COLUMN", help="more ways to ask each question, or none")
    group.add_argument("--faq-entry", metavar="COLUMN", help="rows that agree in it are one entry; or none")
    group.add_argument(
        "--faq-fill-down",
        action=argparse.BooleanOptionalAction,
        help="whether a row that is blank in that column belongs to the entry above",
    )


def open_faq(path: Path, args: argparse.Namespace) -> FaqTable:
    from thnet.tables.faq import read_faq
    from thnet.tables.faq_layout import UnclearLayout, find_faq_layout
    from thnet.tables.reader import open_table

    with hints_for("faq"):
        table = open_table(path, **layout_options(args, prefix="faq"))
    choices = {"phrasings": args.faq_phrasings, "entry": args.faq_entry, "fill_down": args.faq_fill_down}
    try:
        return read_faq(table, find_faq_layout(table, question=args.faq_column, **choices))
    except UnclearLayout as unclear:
        guess = unclear.guess
        phrasings = shlex.join(table.columns[column] for column in guess.phrasings)
        answer = _ANSWERS[unclear.choice].format(
            phrasings=phrasings, entry=shlex.quote(table.columns[guess.entry or 0])
        )
        raise THNetError(unclear.message, command_hint=answer) from None


def load_faq_matcher(args: argparse.Namespace) -> Matcher:
    from thnet.analysis.retrieval import for_matching

    matcher = load_matcher(args)
    return matcher if args.task else for_matching(matcher)


def learn(table: FaqTable, matcher: Matcher, progress: Progress) -> Faq:
    """The learnt FAQ, from the cache if it was learnt before. Says what was understood, and what was left out."""
    from tqdm import tqdm

    from thnet.analysis.lists import faq_warnings
    from thnet.analysis.retrieval import Faq

    tqdm.write(str(table.describe()), file=sys.stderr)
    faq = Faq.from_table(matcher, table, keep=cache_folder() / "faqs", progress=progress)
    for warning in faq_warnings(table, faq.notes):
        tqdm.write(str(warning), file=sys.stderr)
    return faq
