"""Quality, time and memory of matching and grouping: `python -m benchmarks.retrieval DATA [--only quality|speed]`.

DATA holds lcqmc/ and bq/. Quality is measured on their dev sets; the timed commands read LCQMC's training sentences.
"""

from __future__ import annotations

import argparse
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.faq_rivals import Stopwatch
from benchmarks.process import measure
from recipes.public import TASK_OF, public_file
from thnet.analysis.duplicates import group_sentences
from thnet.analysis.retrieval import Faq, for_matching
from thnet.inference.matcher import Matcher
from thnet.paths import cache_folder
from thnet.tables.faq import read_faq
from thnet.tables.pairs import read_pairs
from thnet.tables.writer import write_table
from thnet.text.normaliser import normalise

SMALL_FAQ = 500
NO_KEPT_FAQS = shutil.ignore_patterns("faqs")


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

    @property
    def shuffled(self) -> np.ndarray:
        return np.random.default_rng(0).permutation(len(self.texts))

    def paraphrases(self) -> list[list[int]]:
        """The sentences of each meaning that has several. Every other one is for tuning, and the rest for measuring."""
        by_meaning: dict[int, list[int]] = {}
        for position in self.shuffled:
            by_meaning.setdefault(self.meanings[position], []).append(position)
        return [found for found in by_meaning.values() if len(found) > 1]

    def tuning_meanings(self) -> list[list[str]]:
        return [self.take(np.array(found)) for found in self.paraphrases()[::2]]

    def faqs(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Questions and entries. A meaning with several sentences gives one question."""
        shuffled = self.shuffled
        asked, answers = np.array([found[:2] for found in self.paraphrases()[1::2]]).T
        return {
            "an entry for each question": (asked[:SMALL_FAQ], answers[:SMALL_FAQ]),
            "every other sentence": (asked, shuffled[~np.isin(shuffled, asked)]),
        }

    def take(self, positions: np.ndarray) -> list[str]:
        return [self.texts[position] for position in positions]


def best_by_overlap(questions: Sequence[str], entries: Sequence[str]) -> np.ndarray:
    """Each question's entry with the most shared characters over all characters."""
    characters = CountVectorizer(analyzer="char", binary=True, dtype=np.float32).fit_transform([*questions, *entries])
    asked, held = characters[: len(questions)], characters[len(questions) :]
    shared = (asked @ held.T).toarray()
    return np.asarray(shared / (asked.sum(1) + held.sum(1).T - shared)).argmax(1)


def measure_matching(matcher: Matcher, data: Labelled, asked: np.ndarray, entries: np.ndarray) -> None:
    texts, faq = data.take(asked), Faq(matcher, data.take(entries))

    def right(chosen: np.ndarray) -> np.ndarray:
        """Whether each question's row of chosen entries has one that the labels link to it."""
        return np.any(data.meanings[entries[chosen]] == data.meanings[asked[: len(chosen)], None], axis=1)

    ours = (~right(faq.search(texts, top=1).entries)).sum()
    overlap = (~right(best_by_overlap(texts, data.take(entries))[:, None])).sum()
    print(f"    top-1 misses: {ours}; character overlap: {overlap}; {1 - ours / overlap:.1%} fewer")


def measure_grouping(matcher: Matcher, data: Labelled) -> None:
    grouping = group_sentences(matcher, data.texts)
    together = np.equal(*grouping.groups[data.pairs.T])
    print(
        f"  {len(data.texts):,} sentences in {len(grouping.sizes):,} groups, the largest of {grouping.sizes[0]}; "
        f"in one group: {together[data.same].mean():.1%} of the pairs labelled same, "
        f"{together[~data.same].mean():.1%} of those labelled different"
    )


def run_command(title: str, *words: str | Path) -> None:
    usage = measure([sys.executable, "-m", "thnet", *words])
    print(f"{title}: {usage.seconds:.1f} s, {usage.megabytes:,.0f} MB at most")


def large_faq(texts: list[str]) -> list[tuple[str, str]]:
    """5,000 entries of 10 phrasings: two real questions, each in five frames. It is for timing only."""
    frames = ["{}", "请问{}", "你好，{}", "我想知道{}", "麻烦说下{}"]
    return [(frame.format(text), f"intent_{k // 2}") for k, text in enumerate(texts[-10_000:]) for frame in frames]


def time_single_questions(matcher: Matcher, path: Path, questions: list[str]) -> None:
    faq = Faq.from_table(matcher, read_faq(path), keep=cache_folder() / "faqs")
    seconds = []
    for question in questions:
        with Stopwatch() as watch:
            faq.search([question])
        seconds.append((watch.wall, watch.cpu))
    wall, cpu = 1000 * np.array(seconds).T
    print(f"one question: {np.median(wall):.0f} ms, {np.quantile(wall, 0.95):.0f} at 95%; {cpu.mean():.0f} ms of CPU")


def measure_speed(data: Path, model: str) -> None:
    pairs = read_pairs(public_file(data, "lcqmc", "train")).pairs
    random.Random(0).shuffle(pairs)
    texts = list(dict.fromkeys(text for pair in pairs[:40_000] for text in pair[:2]))
    lists = {"questions": texts[:2_000:2], "faq": texts[1:20_000:2], "sentences": texts[:50_000], "one": texts[:1]}
    matcher = for_matching(Matcher.load(model))  # Compiles the model once, outside the timed runs.
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.csv") for name in lists}
        for name, sentences in lists.items():
            write_table(paths[name], ["question"], ([sentence] for sentence in sentences))
        os.environ["THNET_CACHE"] = str(shutil.copytree(cache_folder(), Path(folder, "cache"), ignore=NO_KEPT_FAQS))
        options = ["-o", str(Path(folder, "out.csv")), "--model", model]
        run_command("1,000 questions against 10,000", "match", paths["questions"], "--against", paths["faq"], *options)
        write_table(paths["faq"], ["question", "intent"], large_faq(texts))
        for title in ("5,000 entries of 10 phrasings learnt", "and opened again"):
            run_command(title, "match", paths["one"], "--against", paths["faq"], *options)
        time_single_questions(matcher, paths["faq"], lists["questions"][:200])
        run_command("50,000 sentences grouped", "dedupe", paths["sentences"], *options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["quality", "speed"])
    parser.add_argument("--model", default="base")
    args = parser.parse_args()
    for name in [] if args.only == "speed" else ["lcqmc", "bq"]:
        matcher = Matcher.load(args.model)
        matcher = matcher.with_task(TASK_OF[name]) if TASK_OF[name] in matcher.tasks else matcher
        data = Labelled.read(public_file(args.data, name, "dev"))
        print(f"{name} dev, task {matcher.task.name}")
        for title, (asked, entries) in data.faqs().items():
            print(f"  {len(asked):,} questions against {len(entries):,} entries: {title}")
            measure_matching(matcher, data, asked, entries)
        measure_grouping(matcher, data)
    if args.only != "quality":
        measure_speed(args.data, args.model)


if __name__ == "__main__":
    main()
