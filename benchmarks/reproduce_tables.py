"""From the runs of benchmarks.reproduce to the Model page's result file and the tables of docs/reproduction.md.

python -m benchmarks.reproduce_tables DATA runs/reproduction
"""

from __future__ import annotations

import argparse
import json
import random
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from benchmarks.reproduce import SETS, Budget, bench, plan
from thnet.inference.matcher import Matcher
from thnet.records import to_json
from thnet.reports.study.tables import NONE
from thnet.studies.catalogue import BASELINES, PAPER_MODEL, SEGMENTERS, STUDIES, Variant, on_and_off
from thnet.studies.request import MAX_SEEDS, StudyRequest
from thnet.studies.runs import RunResult
from thnet.studies.summaries import BANDS, Finished, VariantSummary, by_length, summarise
from thnet.tables.pairs import read_pairs
from thnet.training.labelled import lengths
from thnet.training.settings import Design
from thnet.ui.model.reproduction import RESULTS, example_row, summary, table_row

ROOT = Path(__file__).parents[1]
Row = dict[str, Any]

# Chen et al. 2023, arXiv 2302.10570. Accuracy and F1 on BQ, AFQMC and PAWS-X; then accuracy on BQ.
PAPER_MODELS = {
    "thnet": [(78.81, 76.62), (66.62, 42.93), (62.55, 59.72)],
    "dssm": [(77.12, 76.47), (57.02, 30.75), (42.64, 59.43)],
    "mwan": [(73.99, 73.29), (65.43, 28.63), (52.70, 52.65)],
    "drcn": [(74.65, 76.02), (66.05, 40.60), (61.24, 56.52)],
}
PAPER_SEGMENTERS = {"jieba": (78.81, 77.83), "pkuseg": (78.69, 77.92), "hanlp": (78.53, 77.35)}  # With, without
PAPER_LENGTHS = [(78.69, 77.63), (78.84, 77.92)]
PAPER_LAYERS = [74.33, 76.48, 77.52, 78.53, 78.81]


def read_runs(folder: Path, budget: Budget, data: str) -> dict[str, dict[int, RunResult]]:
    finished: dict[str, dict[int, RunResult]] = {}
    for run in plan(budget, MAX_SEEDS):
        if run.data == data and (outcome := RunResult.load_or_none(run.file(folder))):
            finished.setdefault(run.variant, {})[run.seed] = outcome
    return finished


def beside(variants: Sequence[Variant], lines: Sequence[VariantSummary], paper: Sequence[Sequence[float]]) -> list[Row]:
    """A row for each variant with the paper's figures; `line` is None for one that was not run."""
    ours = {line.name: asdict(line) for line in lines}
    names = [variant.name for variant in variants]
    return [{"name": name, "paper": theirs, "line": ours.get(name)} for name, theirs in zip(names, paper, strict=True)]


def model_table(finished: Finished, position: int) -> list[Row]:
    variants = [Variant("thnet", PAPER_MODEL)]
    variants += [Variant(model, title, against="thnet", model=model) for model, title in reversed(BASELINES.items())]
    paper = [PAPER_MODELS[v.key][position] if v.key in PAPER_MODELS else () for v in variants]
    return beside(variants, summarise(variants, finished), paper)


def ablation_tables(runs: Finished, budget: Budget, sizes: list[int]) -> dict[str, list[Row]]:
    aliases = dict.fromkeys(("with", "jieba-with", f"layers-{budget.layers}"), "thnet")
    aliases |= {"jieba-without": "without", "characters-with": "characters"}
    finished = {**runs, **{alias: runs.get(name, {}) for alias, name in aliases.items()}}
    switch = list(on_and_off(Design()))
    cuts = [v for name, title in SEGMENTERS.items() for v in on_and_off(Design(), f"{name}-", group=title)]
    bands = [replace(variant, group=title) for title in list(BANDS.values())[:2] for variant in switch]
    depths = list(STUDIES["layers"].variants(StudyRequest()))
    by_segmenter = [
        PAPER_SEGMENTERS[name][side : side + 1] if name in PAPER_SEGMENTERS else ()
        for name in SEGMENTERS
        for side in (0, 1)
    ]
    return {
        "hownet": beside(switch, summarise(switch, finished), by_segmenter[:2]),
        "segmenter": beside(cuts, summarise(cuts, finished), by_segmenter),
        "length": beside(bands, by_length(switch, finished, sizes), [[x] for pair in PAPER_LENGTHS for x in pair]),
        "layers": beside(depths, summarise(depths, finished), [[figure] for figure in PAPER_LAYERS]),
    }


def examples() -> list[Row]:
    """Eight of the sample's pairs, drawn at random before any was scored."""
    found = read_pairs(ROOT / "thnet" / "samples" / "pairs.csv")
    pairs = random.Random(0).sample(found.pairs, 8)
    scores = {name: Matcher.load(name).score([pair[:2] for pair in pairs]) for name in ("paper", "base")}
    return [
        {"first": pair.first, "second": pair.second, "label": found.labels[pair.label]}
        | {"probabilities": {name: round(scored[k].probability or 0, 4) for name, scored in scores.items()}}
        for k, pair in enumerate(pairs)
    ]


def markdown(rows: Sequence[dict[str, str]]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    cells = [columns, ["---"] * len(columns), *([row.get(column, NONE) for column in columns] for row in rows)]
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def update_docs(page: Path, stored: dict[str, Any]) -> None:
    """Each part replaces the paragraph under its marker, such as <!-- bq -->."""
    tables = {name: markdown([table_row(row) for row in rows]) for name, rows in stored["tables"].items()}
    tables["examples"] = markdown([example_row(row) for row in stored["examples"]])
    tables["summary"] = f"{summary(stored)}\n"
    text = page.read_text(encoding="utf-8")
    text = re.sub(r"(<!-- (\w+) -->\n)(?:.+\n)*", lambda found: found[1] + tables[found[2]], text)
    page.write_text(text, encoding="utf-8")


def build(source: Path, folder: Path) -> dict[str, Any]:
    budget = Budget(**json.loads((folder / "budget.json").read_bytes()))
    runs = {data: read_runs(folder, budget, data) for data in SETS}
    ablations = ablation_tables(runs["bq"], budget, lengths(bench(source, "bq", budget).data.test))
    models = {data: model_table(runs[data], position) for position, data in enumerate(SETS)}
    return {
        "format_version": 1,
        "budget": asdict(budget),
        "device": ", ".join(
            sorted({run.device for seeds in runs["bq"].values() for run in seeds.values() if run.points})
        ),
        "tables": {"hownet": ablations.pop("hownet")} | models | ablations,
        "examples": examples(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds bq/; Table 8 needs its test pairs' lengths")
    parser.add_argument("runs", type=Path, help="the output folder of benchmarks.reproduce")
    args = parser.parse_args()
    stored = build(args.data, args.runs)
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(json.loads(to_json(stored)), ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    update_docs(ROOT / "docs" / "reproduction.md", stored)


if __name__ == "__main__":
    main()
