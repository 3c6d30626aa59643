"""`thnet topics`: find the topics of a list of questions."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import numpy as np

from thnet.analysis.lists import SentenceList
from thnet.analysis.topics.clustering import MAX_SPOTS
from thnet.analysis.topics.finding import find_topics
from thnet.analysis.topics.listing import TopicListing, match_spots
from thnet.cli.faq_options import add_faq_options, learn, load_faq_matcher, open_faq
from thnet.cli.list_commands import stage_progress
from thnet.cli.options import add_model_options
from thnet.cli.table_options import add_list_options, keep_inputs, open_list
from thnet.messages import THNetError
from thnet.tables.writer import check_output

PRINTED_TOPICS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table with a column of questions")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="the table to write: FILE with each row's topic"
    )
    parser.add_argument("--topics", type=int, metavar="N", help="how many topics; default: as many as fit best")
    parser.add_argument("--summary", type=Path, metavar="OUT", help="also write a table with a row for each topic")
    parser.add_argument("--against", type=Path, metavar="FAQ", help="name each topic's nearest entry in this FAQ")
    add_model_options(parser)
    add_list_options(parser)
    add_faq_options(parser)


def run(args: argparse.Namespace) -> None:
    _check_options(args)
    sentences = SentenceList(*open_list(args.file, args))
    texts, faq = sentences.texts(), open_faq(args.against, args) if args.against else None
    matcher = load_faq_matcher(args)
    with stage_progress() as progress:
        tree = find_topics(matcher, texts, progress=progress)
        level = tree.level(args.topics)
        spot_hits = match_spots(tree, learn(faq, matcher, progress), progress=progress) if faq else None
    listing = TopicListing(sentences, np.arange(len(texts)), tree, faq, spot_hits)
    listing.write_rows(args.output, level)
    if args.summary:
        listing.write_summary(args.summary, level)

    for warning in listing.warnings():
        print(warning, file=sys.stderr)
    print(
        f"Wrote {args.output}: {len(texts) - len(tree.notes):,} questions ({sentences.source}) "
        f"form {len(level.topics):,} topics. The largest:",
        file=sys.stderr,
    )
    nearest = listing.nearest_entries(level)
    for number, topic in enumerate(level.topics[:PRINTED_TOPICS]):
        entry = f"  → {nearest[number].question} ({nearest[number].probability:.0%})" if nearest else ""
        print(f"{topic.size:>8,}  {topic.name}{entry}", file=sys.stderr)


def _check_options(args: argparse.Namespace) -> None:
    if args.topics is not None and not 1 <= args.topics <= MAX_SPOTS:
        raise THNetError(f"--topics takes a number from 1 to {MAX_SPOTS:,}.")
    if args.summary and args.summary.resolve() == args.output.resolve():
        raise THNetError("Give -o and --summary different names.")
    keep_inputs(args, args.output, args.summary)
    for output in filter(None, [args.output, args.summary]):
        check_output(output)
