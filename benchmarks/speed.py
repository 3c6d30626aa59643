"""THNet against BERT-base peers: whole processes, from file to file, in turn on the same files and cores.

python -m benchmarks.speed DATA
"""

from __future__ import annotations

import argparse
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import peers
from benchmarks.process import Usage, measure
from recipes.public import public_file
from thnet import Matcher
from thnet.tables.pairs import Pair, read_pairs

FILES = ("distinct", "bq", "pawsx")
MODELS = ("base", "paper")
THNET = [sys.executable, "-m", "thnet"]


def pairs_for(name: str, data: Path) -> list[Pair]:
    """`distinct` is 20,000 short LCQMC pairs in which no sentence comes twice; the others are test files."""
    if name != "distinct":
        return read_pairs(public_file(data, name, "test")).pairs
    pairs, seen = [], set[str]()
    found = read_pairs(public_file(data, "lcqmc", "train")).pairs
    for pair in random.Random(0).sample(found, len(found)):
        if pair.first != pair.second and seen.isdisjoint(pair[:2]):
            seen |= {pair.first, pair.second}
            pairs.append(pair)
    return pairs[:20_000]


def compare(name: str, pairs: list[Pair], chosen: list[str], folder: Path) -> None:
    source, target = folder / "pairs.tsv", folder / "scored.tsv"
    lines = ["sentence1\tsentence2", *("\t".join(" ".join(text.split()) for text in pair[:2]) for pair in pairs)]
    source.write_text("\n".join(lines) + "\n", encoding="utf-8")
    usages: dict[str, Usage] = {}
    for model in MODELS:
        command: list[str | Path] = [*THNET, "score", source, "-o", target, "--model", model, "--device", "cpu"]
        usages[model] = sorted(measure(command) for _ in range(3))[1]  # The median, so a first run may build caches.
    for peer in chosen:
        usages[peer] = measure([sys.executable, "-m", "benchmarks.peers", peer, source, target])
    print(f"\n{name}: {len(pairs):,} pairs")
    fastest = {kind: [u.seconds for peer, u in usages.items() if peer.startswith(kind)] for kind in ("cross", "bi")}
    for label, usage in usages.items():
        line = (
            f"  {label:11}{usage.seconds:7.1f} s {len(pairs) / usage.seconds:7,.0f} pairs/s {usage.megabytes:6,.0f} MB"
        )
        ratios = [f"{min(times) / usage.seconds:.1f}x the fastest {kind}" for kind, times in fastest.items() if times]
        print(line, ", ".join(ratios) if label in MODELS else "", flush=True)


def latencies(pairs: list[Pair]) -> None:
    """Of pairs that the Matcher has not seen before."""
    near_twenty = [pair for pair in pairs if 18 <= min(map(len, pair[:2])) <= max(map(len, pair[:2])) <= 22][:40]
    for model in MODELS:
        matcher, times = Matcher.load(model, device="cpu"), []
        for pair in near_twenty:
            start = time.perf_counter()
            matcher.explain(pair.first, pair.second)
            times.append(time.perf_counter() - start)
        print(f"Matcher.explain, {model}, 20 characters a sentence: {1000 * statistics.median(times):.0f} ms")
    for arguments in (["--help"], ["explain", "怎么还钱", "如何还款"]):
        seconds = statistics.median(measure([*THNET, *arguments]).seconds for _ in range(5))
        print(f"thnet {arguments[0]}: {seconds:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with lcqmc/, bq/ and pawsx/")
    parser.add_argument("--files", nargs="*", choices=FILES, default=FILES)
    parser.add_argument("--peers", nargs="*", choices=peers.PEERS, default=peers.PEERS)
    args = parser.parse_args()
    if args.peers:
        peers.prepare()
    latencies(pairs_for("distinct", args.data))
    with tempfile.TemporaryDirectory() as folder:
        for name in args.files:
            compare(name, pairs_for(name, args.data), args.peers, Path(folder))


if __name__ == "__main__":
    main()
