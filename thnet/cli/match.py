"""`thnet match`: find the best FAQ entries for each question."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from thnet.analysis.lists import SentenceList, write_matches
from thnet.analysis.retrieval import DEFAULT_THRESHOLD, DEFAULT_TOP, Hits, check_top
from thnet.analysis.scoring import row_chunks
from thnet.cli.faq_options import add_faq_options, learn, load_faq_matcher, open_faq
from thnet.cli.list_commands import add_common_options, stage_progress
from thnet.cli.table_options import keep_inputs, open_list
from thnet.messages import Message
from thnet.tables.reader import Row
from thnet.tables.writer import check_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table with a column of questions")
    parser.add_argument(
        "--against", type=Path, required=True, metavar="FAQ", help="a table of entries, with any further phrasings"
    )
    parser.add_argument(
        "--top", type=int, default=DEFAULT_TOP, metavar="K", help="entries for each question; default: %(default)s"
    )
    add_common_options(parser, threshold=DEFAULT_THRESHOLD)
    add_faq_options(parser)


def run(args: argparse.Namespace) -> None:
    check_top(args.top)
    keep_inputs(args, args.output)
    check_output(args.output)
    questions = SentenceList(*open_list(args.file, args))
    entries = open_faq(args.against, args)
    matcher = load_faq_matcher(args)
    tally: Counter[str] = Counter()
    with stage_progress() as progress:
        faq = learn(entries, matcher, progress)

        def found() -> Iterator[tuple[list[Row], Hits]]:
            for rows in row_chunks(questions.table, 1_000):
                progress(tally["all"], None, Message("Matching the questions"))
                hits = faq.search(questions.texts(rows), top=args.top)
                tally.update(all=len(rows), matched=int(hits.matched(args.threshold).sum()), unread=len(hits.notes))
                yield rows, hits

        write_matches(args.output, questions, entries, found(), args.threshold)
    unread = f" {tally['unread']:,} could not be read (see note)." if tally["unread"] else ""
    print(
        f"Wrote {args.output}: {tally['matched']:,} of {tally['all']:,} questions ({questions.source}) "
        f"have a match, at a threshold of {args.threshold:.2f} with the task {matcher.task.name}.{unread}",
        file=sys.stderr,
    )
