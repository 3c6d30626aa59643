"""Peak memory and time of `thnet score` as a file grows. No sentence repeats, so the model's cache fills up.

`python -m benchmarks.streaming [--rows 100000 1000000] [--model paper] [--format csv]`
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.process import Usage, measure
from thnet.paths import SAMPLE_PAIRS
from thnet.tables.pairs import read_pairs
from thnet.tables.reader import open_table
from thnet.tables.writer import FORMATS, write_table


def write_pairs(path: Path, count: int) -> None:
    pairs = enumerate(islice(cycle(read_pairs(SAMPLE_PAIRS).pairs), count))
    rows = ([f"{index:08}", f"{pair.first}{index:07}", f"{pair.second}{index:07}"] for index, pair in pairs)
    write_table(path, ["id", "sentence1", "sentence2"], rows)


def score(folder: Path, count: int, *, model: str, suffix: str) -> Usage:
    source, output = folder / f"in{suffix}", folder / f"out{suffix}"
    write_pairs(source, count)
    usage = measure([sys.executable, "-m", "thnet", "score", source, "-o", output, "--model", model])
    if open_table(output).count_rows() != count:
        raise SystemExit("The command lost rows.")
    return usage


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure thnet score on a small and a large file.")
    parser.add_argument("--rows", type=int, nargs=2, default=[100_000, 1_000_000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--model", default="paper")
    parser.add_argument("--format", default="csv", choices=[suffix[1:] for suffix in FORMATS])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # The first run builds the model's cache, and is not reported.
        _, small, large = (score(Path(folder), n, model=args.model, suffix=f".{args.format}") for n in [10, *args.rows])
    print("| Rows | Seconds | Rows a second | Peak MB |\n|---|---|---|---|")
    for count, (seconds, peak) in zip(args.rows, (small, large), strict=True):
        print(f"| {count:,} | {seconds:.1f} | {count / seconds:,.0f} | {peak:.0f} |")
    growth = args.rows[1] / args.rows[0]
    print(f"{growth:.1f}x the rows took {large[0] / small[0]:.1f}x the time and {large[1] / small[1]:.2f}x the memory.")


if __name__ == "__main__":
    main()
