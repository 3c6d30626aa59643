"""`thnet match`: find the best FAQ entries for each question."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from thnet.analysis.lists import SentenceList, write_matches
from thnet.analysis.retrieval import DEFAULT_TOP, Faq, Hits, check_top
from thnet.analysis.scoring import row_chunks
from thnet.analysis.shortlist import choose_threshold
from thnet.cli.list_commands import add_common_options, stage_progress
from thnet.cli.options import load_matcher
from thnet.cli.table_options import add_list_options, open_list
from thnet.messages import Message
from thnet.tables.reader import Row
from thnet.tables.writer import check_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table with a column of questions")
    parser.add_argument("--against", type=Path, required=True, metavar="FAQ", help="a table with a row for each entry")
    parser.add_argument(
        "--top", type=int, default=DEFAULT_TOP, metavar="K", help="entries for each question; default: %(default)s"
    )
    add_common_options(parser)
    add_list_options(parser, prefix="faq")


def run(args: argparse.Namespace) -> None:
    check_top(args.top)
    check_output(args.output, args.file, args.against)
    questions = SentenceList(*open_list(args.file, args))
    entries = SentenceList(*open_list(args.against, args, prefix="faq"))
    texts, matcher = entries.texts(), load_matcher(args)
    threshold = choose_threshold(matcher, args.threshold)
    tally: Counter[str] = Counter()
    with stage_progress() as progress:
        faq = Faq(matcher, texts, progress=progress)

        def found() -> Iterator[tuple[list[Row], Hits]]:
            for rows in row_chunks(questions.table, 200):
                progress(tally["all"], None, Message("Matching the questions"))
                hits = faq.search(questions.texts(rows), top=args.top)
                tally.update(all=len(rows), matched=int(hits.matched(threshold).sum()), unread=len(hits.notes))
                yield rows, hits

        write_matches(args.output, questions, entries, found(), threshold)
    if faq.notes:
        print(entries.unread(faq.notes), file=sys.stderr)
    unread = f" {tally['unread']:,} could not be read (see note)." if tally["unread"] else ""
    print(
        f"Wrote {args.output}: {tally['matched']:,} of {tally['all']:,} questions ({questions.source}) "
        f"have a match in {entries.source}, at a threshold of {threshold:.2f}.{unread}",
        file=sys.stderr,
    )
