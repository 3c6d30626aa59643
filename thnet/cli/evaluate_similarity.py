"""`thnet evaluate` with a graded task."""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING

from thnet.cli.score import row_progress
from thnet.cli.table_options import column_options, layout_options
from thnet.messages import THNetError

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher

_FOR_VERDICTS = ("threshold", "review", "best_f1", "precision", "by", "compare", "compare_task")


def evaluate_graded(args: argparse.Namespace, matcher: Matcher) -> None:
    from thnet.analysis.similarity import evaluate_similarity
    from thnet.paths import atomic
    from thnet.reports.wording import model_line
    from thnet.tables.grades import find_graded_columns
    from thnet.tables.reader import open_table

    if given := [f"--{name.replace('_', '-')}" for name in _FOR_VERDICTS if getattr(args, name)]:
        raise THNetError("A similarity has no verdicts. Leave out {options}.", options=", ".join(given))
    table = open_table(args.file, **layout_options(args))
    columns = find_graded_columns(table, **column_options(args))
    with row_progress() as progress:
        found = evaluate_similarity(matcher, table, columns, progress=progress)
    label, rho = table.columns[columns.label or 0], found.spearman
    model = model_line(matcher.name, matcher.task.name, matcher.lexicon.name if args.lexicon else None)
    if args.json:
        summary = {
            "model": matcher.name,
            "task": matcher.task.name,
            "lexicon": matcher.lexicon.name if args.lexicon else "own",
            "label_column": label,
            "rows": len(found.grades),
            "left_out": found.left_out,
            "spearman": rho.value,
            "intervals": {"spearman": [rho.low, rho.high]},
            "baselines": {"Character overlap": {"spearman": found.overlap.value}},
        }
        print(json.dumps(summary, ensure_ascii=False, indent=2))
    else:
        print(f"{table.name}: {columns.describe(table)}\n{model}")
        print(f"Measured on {len(found.grades):,} rows; {found.left_out:,} were left out.")
        print(f"Spearman {rho.value:.3f} (95% interval {rho.low:.3f}–{rho.high:.3f})")
        print(f"Character overlap alone: {found.overlap.value:.3f}")
    if args.report:
        from thnet.reports.evaluation.similarity import similarity_report

        with atomic(args.report) as draft:
            draft.write_text(similarity_report(table.name, label, model, found).html(), encoding="utf-8")
