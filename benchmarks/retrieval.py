"""Quality, time and memory of matching and grouping: `python -m benchmarks.retrieval DATA [--only quality|speed]`.

DATA holds lcqmc/ and bq/. Quality is measured on their dev sets; the timed commands read LCQMC's training sentences.
"""

from __future__ import annotations

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer

from thnet.analysis.duplicates import group_sentences
from thnet.analysis.retrieval import SHORTLIST, Faq
from thnet.inference.matcher import Encoded, Matcher
from thnet.tables.pairs import read_pairs
from thnet.tables.writer import write_table
from thnet.text.normaliser import normalise
from thnet.training.public import TASK_OF, public_file


@dataclass(frozen=True)
class Labelled:
    """A set's distinct sentences. Those that a path of "same" labels links share a meaning."""

    texts: list[str]
    pairs: np.ndarray  # (pairs, 2): positions in `texts`.
    same: np.ndarray  # (pairs,)
    meanings: np.ndarray  # (texts,)

    @classmethod
    def read(cls, path: Path) -> Labelled:
        found = read_pairs(path).pairs
        places: dict[str, int] = {}
        pairs = np.array([[places.setdefault(normalise(text), len(places)) for text in pair[:2]] for pair in found])
        same = np.array([pair.label == 1 for pair in found])
        links = coo_array((np.ones(same.sum()), pairs[same].T), shape=(len(places), len(places)))
        return cls(list(places), pairs, same, connected_components(links, directed=False)[1])

    def faq(self) -> tuple[np.ndarray, np.ndarray]:
        """Questions and entries. Each meaning has one entry, its first sentence; its other sentences are questions."""
        entries = np.unique(self.meanings, return_index=True)[1]
        questions = np.setdiff1d(np.arange(len(self.texts)), entries)
        return np.random.default_rng(0).permutation(questions), entries

    def take(self, positions: np.ndarray) -> list[str]:
        return [self.texts[position] for position in positions]


def best_by_overlap(questions: Sequence[str], entries: Sequence[str]) -> np.ndarray:
    """Each question's entry with the most shared characters over all characters."""
    characters = CountVectorizer(analyzer="char", binary=True, dtype=np.float32).fit_transform([*questions, *entries])
    asked, held = characters[: len(questions)], characters[len(questions) :]
    shared = (asked @ held.T).toarray()
    return np.asarray(shared / (asked.sum(1) + held.sum(1).T - shared)).argmax(1)


def measure_matching(matcher: Matcher, data: Labelled, *, questions: int, reranked: int) -> None:
    asked, entries = data.faq()
    asked = asked[len(asked) // 2 :][:questions]  # The settings were chosen on the first half.
    texts, faq = data.take(asked), Faq(matcher, data.take(entries))
    right = data.meanings[asked]  # Entry k has meaning k.
    ours = (faq.search(texts, top=1).entries[:, 0] != right).sum()
    overlap = (best_by_overlap(texts, data.take(entries)) != right).sum()
    print(f"  {len(asked):,} questions against {len(entries):,} entries")
    print(f"  top-1 misses: {ours}; character overlap: {overlap}; {1 - ours / overlap:.1%} fewer")

    queries = [query for query in matcher.encode(texts) if isinstance(query, Encoded)]
    held = (faq.index.nearest(queries, SHORTLIST)[0] == faq.index.places[right, None]).any(1)
    found = faq.search(texts[:reranked], top=1, shortlist=len(entries)).entries[:, 0] == right[:reranked]
    some = held[:reranked]
    print(f"  the shortlist of {SHORTLIST} holds the answer for {held.mean():.1%}")
    print(
        f"  of the first {len(found)}: it holds {some.sum()}, a full rerank finds {found.sum()} "
        f"({some.sum() / found.sum():.1%} as often); it holds {(some & found).sum()} of those"
    )


def measure_grouping(matcher: Matcher, data: Labelled) -> None:
    grouping = group_sentences(matcher, data.texts)
    together = np.equal(*grouping.groups[data.pairs.T])
    print(
        f"  {len(data.texts):,} sentences in {len(grouping.sizes):,} groups, the largest of {grouping.sizes[0]}; "
        f"in one group: {together[data.same].mean():.1%} of the pairs labelled same, "
        f"{together[~data.same].mean():.1%} of those labelled different"
    )


def run_command(title: str, *words: str | Path) -> None:
    """Time a whole `thnet` process, and sample its memory."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "thnet", *words])
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    print(f"{title}: {time.perf_counter() - began:.1f} s, {peak / 2**20:,.0f} MB at most")


def measure_speed(data: Path, model: str) -> None:
    pairs = read_pairs(public_file(data, "lcqmc", "train")).pairs
    random.Random(0).shuffle(pairs)
    texts = list(dict.fromkeys(text for pair in pairs[:40_000] for text in pair[:2]))
    lists = {"questions": texts[:2_000:2], "faq": texts[1:20_000:2], "sentences": texts[:50_000]}
    Matcher.load(model)  # Compiles the model once, outside the timed runs.
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.csv") for name in lists}
        for name, sentences in lists.items():
            write_table(paths[name], ["question"], ([sentence] for sentence in sentences))
        options = ["-o", str(Path(folder, "out.csv")), "--model", model]
        run_command("1,000 questions against 10,000", "match", paths["questions"], "--against", paths["faq"], *options)
        run_command("50,000 sentences grouped", "dedupe", paths["sentences"], *options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["quality", "speed"])
    parser.add_argument("--model", default="base")
    parser.add_argument("--questions", type=int, default=2_000, help="for top-1")
    parser.add_argument("--reranked", type=int, default=100, help="questions that are also judged against every entry")
    args = parser.parse_args()
    for name in [] if args.only == "speed" else ["lcqmc", "bq"]:
        matcher = Matcher.load(args.model)
        matcher = matcher.with_task(TASK_OF[name]) if TASK_OF[name] in matcher.tasks else matcher
        data = Labelled.read(public_file(args.data, name, "dev"))
        print(f"{name} dev, task {matcher.task.name}")
        measure_matching(matcher, data, questions=args.questions, reranked=args.reranked)
        measure_grouping(matcher, data)
    if args.only != "quality":
        measure_speed(args.data, args.model)


if __name__ == "__main__":
    main()
