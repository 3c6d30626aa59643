"""Quality, time and memory of topics: `python -m benchmarks.topics DATA [--only quality|speed]`.

DATA holds intents/ (tab-separated text and intent) and lcqmc/, whose training sentences the timed command reads.
"""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

from benchmarks.process import measure
from recipes.public import public_file
from thnet.analysis.topics.finding import find_topics
from thnet.inference.matcher import Matcher
from thnet.tables.pairs import read_pairs
from thnet.tables.reader import open_table
from thnet.tables.writer import write_table
from thnet.text.normaliser import normalise

SETS = ("telecom", "smp")
SEEDS = (0, 1, 2)  # No constant was chosen on these draws.
ROWS_AN_INTENT = 40
TIMED_QUESTIONS = 50_000

Question = tuple[str, str]  # Its text and its intent.


def draw(questions: list[Question], seed: int) -> list[Question]:
    by_intent: dict[str, list[Question]] = {}
    for question in random.Random(seed).sample(questions, len(questions)):
        by_intent.setdefault(question[1], []).append(question)
    return [question for asked in by_intent.values() for question in asked[:ROWS_AN_INTENT]]


def tfidf_topics(texts: list[str], count: int) -> np.ndarray:
    """Ward's clustering of the TF-IDF of characters and character pairs."""
    vectoriser = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True, preprocessor=normalise)
    return fcluster(linkage(vectoriser.fit_transform(texts).toarray(), "ward"), count, "maxclust")


def agreement(matcher: Matcher, questions: list[Question]) -> list[float]:
    """The number of topics found, and the adjusted Rand indices in the order of the printed header."""
    texts, intents = [text for text, _ in questions], [intent for _, intent in questions]
    tree, true_count = find_topics(matcher, texts), len(set(intents))
    by_count = {n: adjusted_rand_score(intents, tree.level(n).of_rows) for n in [*tree.counts(), true_count]}
    best_offered = max(by_count[count] for count in tree.counts())
    tfidf = adjusted_rand_score(intents, tfidf_topics(texts, true_count))
    return [tree.best_count, by_count[tree.best_count], by_count[true_count], best_offered, tfidf]


def measure_quality(data: Path, model: str) -> None:
    matcher = Matcher.load(model)
    print(
        "| Set | Rows | Intents | Topics found | Number not given | Number given | Best level | TF-IDF, number given |"
    )
    for name in SETS:
        questions = [(row.text(0), row.text(1)) for row in open_table(data / "intents" / f"{name}.tsv").rows()]
        cases = {f"{name}, up to {ROWS_AN_INTENT} rows an intent": [draw(questions, seed) for seed in SEEDS]}
        for title, draws in (cases | {f"{name}, all rows": [questions]}).items():
            results = np.array([agreement(matcher, drawn) for drawn in draws])
            count, unasked, asked, best, tfidf = results.mean(0)
            spread = f" ({results[:, 1].min():.2f}-{results[:, 1].max():.2f})" if len(draws) > 1 else ""
            sizes = f"{len(draws[0]):,} | {len({intent for _, intent in questions})} | {count:.0f}"
            print(f"| {title} | {sizes} | {unasked:.2f}{spread} | {asked:.2f} | {best:.2f} | {tfidf:.2f} |")


def measure_speed(data: Path, model: str) -> None:
    pairs = read_pairs(public_file(data, "lcqmc", "train")).pairs
    random.Random(0).shuffle(pairs)
    texts = list(dict.fromkeys(text for pair in pairs for text in pair[:2]))[:TIMED_QUESTIONS]
    Matcher.load(model)  # Compiles the model once, outside the timed run.
    with tempfile.TemporaryDirectory() as folder:
        log, output = Path(folder, "log.csv"), Path(folder, "out.csv")
        write_table(log, ["question"], ([text] for text in texts))
        usage = measure([sys.executable, "-m", "thnet", "topics", log, "-o", output, "--model", model])
    print(f"{len(texts):,} different questions: {usage.seconds:.1f} s, {usage.megabytes:,.0f} MB at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with intents/ and lcqmc/")
    parser.add_argument("--model", default="base")
    parser.add_argument("--only", choices=["quality", "speed"])
    args = parser.parse_args()
    if args.only != "speed":
        measure_quality(args.data, args.model)
    if args.only != "quality":
        measure_speed(args.data, args.model)


if __name__ == "__main__":
    main()
