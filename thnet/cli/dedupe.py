"""`thnet dedupe`: group the sentences of a list that mean the same."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from thnet.analysis.duplicates import group_sentences
from thnet.analysis.lists import SentenceList, write_groups
from thnet.cli.list_commands import add_common_options, stage_progress
from thnet.cli.options import load_matcher
from thnet.cli.table_options import keep_inputs, open_list
from thnet.tables.writer import check_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table with a column of sentences")
    parser.add_argument("--unique", action="store_true", help="write one row for each group, largest first")
    add_common_options(parser)


def run(args: argparse.Namespace) -> None:
    keep_inputs(args, args.output)
    check_output(args.output)
    sentences = SentenceList(*open_list(args.file, args))
    texts, matcher = sentences.texts(), load_matcher(args)
    with stage_progress() as progress:
        grouping = group_sentences(matcher, texts, threshold=args.threshold, progress=progress)
    write_groups(args.output, sentences, grouping, unique=args.unique)
    if grouping.notes:
        print(sentences.unread(grouping.notes), file=sys.stderr)
    sizes = grouping.sizes
    print(
        f"Wrote {args.output}: {len(texts):,} sentences ({sentences.source}) form {len(sizes):,} groups, "
        f"{(sizes > 1).sum():,} of them with duplicates. The largest has {sizes[0]:,}.",
        file=sys.stderr,
    )
