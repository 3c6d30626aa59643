"""The paper's Tables 4-9, with one reduced budget for every model.

python -m benchmarks.reproduce DATA -o runs/reproduction --processes 4
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict, dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch

from recipes.public import read_public
from thnet.inference.runtime import core_count
from thnet.studies.bench import Bench
from thnet.studies.catalogue import LAYERS
from thnet.studies.runs import UNSEEDED, RunPlan, RunResult
from thnet.training.labelled import sample, usable
from thnet.training.settings import Design, Settings

SETS = ("bq", "afqmc", "pawsx")
BASELINES = ("drcn", "mwan", "dssm", "tfidf", "majority")
HOWNET_SEEDS = 3


@dataclass(frozen=True)
class Budget:
    pairs: int = 50_000  # Of training pairs, at most
    held_out: int = 10_000  # Of dev pairs and of test pairs, at most
    epochs: int = 5
    batch_size: int = 256
    learning_rate: float = 1e-3
    layers: int = 4  # Of the paper's model, outside Table 9


class Run(NamedTuple):
    data: str
    variant: str
    seed: int

    def file(self, folder: Path) -> Path:
        return folder / f"{self.data}-{self.variant}-{self.seed}.json"


def variants(budget: Budget) -> dict[str, dict[str, Any]]:
    """How each variant of the paper's model differs from it."""
    return {
        "thnet": {},
        "without": {"knowledge": "none"},
        "characters": {"segmenter": "characters"},
        "characters-without": {"segmenter": "characters", "knowledge": "none"},
    } | {f"layers-{count}": {"layers": count} for count in LAYERS if count != budget.layers}


def plan(budget: Budget, seeds: int) -> list[Run]:
    """The most important runs come first, so that a run of the benchmark that is cut short still fills the tables."""
    hownet = [Run("bq", variant, seed) for seed in range(HOWNET_SEEDS) for variant in ("thnet", "without")]
    rest = [(data, model) for model in ("thnet", *BASELINES) for data in SETS]
    rest += [("bq", variant) for variant in variants(budget)]
    repeated = [Run(*run, seed) for seed in range(seeds) for run in rest]
    return list(dict.fromkeys(hownet + [run for run in repeated if not run.seed or run.variant not in UNSEEDED]))


@cache
def bench(source: Path, name: str, budget: Budget) -> Bench:
    data = read_public(source, name)
    dev, test = (sample(usable(examples), budget.held_out) for examples in (data.dev, data.test))
    return Bench(replace(data, train=sample(usable(data.train), budget.pairs), dev=dev, test=test))


def perform(run: Run, source: Path, budget: Budget, folder: Path) -> RunResult:
    design = replace(Design(layers=budget.layers), **variants(budget).get(run.variant, {}))
    settings = Settings(
        epochs=budget.epochs, batch_size=budget.batch_size, learning_rate=budget.learning_rate, seed=run.seed
    )
    model: Any = run.variant if run.variant in BASELINES else "thnet"
    outcome = bench(source, run.data, budget).run(RunPlan(model, design, settings))
    outcome.save(run.file(folder))
    torch.cuda.empty_cache()  # The processes share one GPU.
    return outcome


def perform_all(runs: list[Run], source: Path, budget: Budget, folder: Path, processes: int) -> int:
    """Gives the number of runs that failed; one failure does not stop the others."""
    threads, failures = max(1, core_count() // processes), 0
    with ProcessPoolExecutor(
        processes, multiprocessing.get_context("spawn"), torch.set_num_threads, (threads,)
    ) as pool:
        futures = {pool.submit(perform, run, source, budget, folder): run for run in runs}
        for done, future in enumerate(as_completed(futures), start=1):
            if error := future.exception():
                failures, note = failures + 1, f"failed: {error!r}"
            else:
                note = f"accuracy {future.result().accuracy:.2%} in {future.result().seconds:.0f} s"
            print(f"{done}/{len(runs)} {futures[future].file(folder).stem}: {note}", flush=True)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds bq/, afqmc/ and pawsx/")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a file a run; finished runs are skipped")
    parser.add_argument("--processes", type=int, default=1, help="runs at a time")
    parser.add_argument("--seeds", type=int, default=1, help="of each network; HowNet on and off has at least three")
    for option in fields(Budget):
        parser.add_argument(f"--{option.name.replace('_', '-')}", type=type(option.default), default=option.default)
    args = parser.parse_args()
    budget = Budget(**{option.name: getattr(args, option.name) for option in fields(Budget)})
    record = args.output / "budget.json"
    if record.is_file() and json.loads(record.read_bytes()) != asdict(budget):
        parser.error(f"{args.output} holds runs of another budget. Choose another folder.")
    args.output.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(asdict(budget)), encoding="utf-8")
    waiting = [run for run in plan(budget, args.seeds) if not RunResult.load_or_none(run.file(args.output))]
    sys.exit(bool(perform_all(waiting, args.data, budget, args.output, args.processes)))


if __name__ == "__main__":
    main()
