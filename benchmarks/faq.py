"""Learning from an FAQ, beside other methods: `python -m benchmarks.faq DATA OUT [--methods ...] [--release FOLDER]`.

DATA holds intents/, with tables of `text` and `intent`. OUT keeps each method's answers to each draw, so a second run
does only what is missing; THNet itself always runs anew. SetFit needs `pip install setfit`, and runs for many minutes.
"""

from __future__ import annotations

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import faq_rivals as rivals
from benchmarks.faq_rivals import Answers, Rows, Stopwatch
from thnet.analysis.retrieval import DEFAULT_THRESHOLD, Faq, for_matching
from thnet.inference.matcher import Matcher
from thnet.tables.reader import open_table

SEEDS = (0, 1, 2)
FIVE, REMOVED, ONE, ALL = TRIALS = ("five", "quarter-removed", "one", "all")
METHODS = ("thnet", "thnet-unnamed", "tfidf-nearest", "tfidf-ridge", "setfit", "release")
ONLY_IN = {"setfit": [FIVE], "thnet-unnamed": [FIVE, ONE], "release": [ONE, ALL]}

Method = Callable[[Rows, list[str]], Answers]


@dataclass(frozen=True)
class Draw:
    faq: Rows
    questions: Rows


def read_intents(path: Path) -> dict[str, list[str]]:
    by_intent = defaultdict(list)
    for row in open_table(path).rows():
        by_intent[row.text(1)].append(row.text(0))
    return by_intent


def draw(by_intent: dict[str, list[str]], trial: str, seed: int) -> Draw:
    """The FAQ takes five of each intent's rows, or one, or all but a fifth. The other rows are the questions."""
    chance = random.Random(seed)
    shuffled = {intent: chance.sample(texts, len(texts)) for intent, texts in by_intent.items()}
    removed = chance.sample(list(shuffled), len(shuffled) // 4) if trial == REMOVED else []
    faq, questions = [], []
    for intent, texts in shuffled.items():
        count = {FIVE: 5, REMOVED: 5, ONE: 1, ALL: len(texts) - len(texts) // 5}[trial]
        faq += [] if intent in removed else [(text, intent) for text in texts[:count]]
        questions += [(text, intent) for text in texts[count:]]
    return Draw(faq, questions)


def thnet(model: str, faq: Rows, questions: list[str], *, named: bool) -> Answers:
    """named: whether the FAQ gives the intents' names, or only says which rows belong together."""
    matcher = for_matching(Matcher.load(model))
    matcher.encode(["你好"])  # Loads the segmenter.
    entries = defaultdict(list)
    for text, intent in faq:
        entries[intent].append(text)
    intents = list(entries)
    with Stopwatch() as learning:
        learnt = Faq(matcher, entries.values(), names=intents if named else ())
    hits = learnt.search(questions, top=1)
    return Answers([intents[entry] for entry in hits.entries[:, 0]], learning, hits.probabilities[:, 0].tolist())


def figures(drawn: Draw, answers: dict[str, Any]) -> dict[str, float]:
    """Percentages of the questions whose intent the FAQ has, and of the others; also as a mean over intents."""
    results = pd.DataFrame({"intent": [intent for _, intent in drawn.questions]})
    results["right"] = results.intent == answers["intents"]
    known = results.intent.isin({intent for _, intent in drawn.faq})
    shares = {"top-1": results.right[known]}
    if answers["probabilities"]:
        matched = pd.Series(answers["probabilities"]) >= DEFAULT_THRESHOLD
        shares |= {"right and matched": (results.right & matched)[known], "outside matched": matched[~known]}
    found = {}
    for name, outcomes in shares.items():
        found[name] = 100 * outcomes.mean()
        found[f"{name}/intent"] = 100 * outcomes.groupby(results.intent).mean().mean()
    if answers["probabilities"]:
        found["mean probability"] = 100 * np.mean(answers["probabilities"], where=known.to_numpy())
    return found | {"CPU s": answers["learning"]["cpu"], "wall s": answers["learning"]["wall"]}


def run(args: argparse.Namespace) -> Iterator[dict[str, Any]]:
    methods: dict[str, Method] = {
        "thnet": partial(thnet, args.model, named=True),
        "thnet-unnamed": partial(thnet, args.model, named=False),
        "tfidf-nearest": rivals.tfidf_nearest,
        "tfidf-ridge": rivals.tfidf_ridge,
        "setfit": rivals.setfit,
        "release": partial(rivals.release, args.release),
    }
    for path, trial, name, seed in product(sorted(args.data.glob("intents/*.tsv")), args.trials, METHODS, args.seeds):
        drawn = draw(read_intents(path), trial, seed)
        kept = args.out / f"{path.stem}-{trial}-{seed}-{name}.json"
        wanted = name in args.methods and trial in ONLY_IN.get(name, TRIALS) and (name != "release" or args.release)
        if wanted and (name.startswith("thnet") or not kept.exists()):
            answers = methods[name](drawn.faq, [text for text, _ in drawn.questions])
            kept.write_text(json.dumps(asdict(answers), ensure_ascii=False), encoding="utf-8")
        if kept.exists():
            yield {"trial": trial, "set": path.stem, "method": name} | figures(drawn, json.loads(kept.read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=METHODS, help="to run; all kept are shown")
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=TRIALS)
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    parser.add_argument("--release", type=Path, metavar="FOLDER", help="a checkout of an earlier THNet")
    parser.add_argument("--model", default="base")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    means = pd.DataFrame(run(args)).groupby(["trial", "set", "method"], sort=False).mean()
    print(means.loc[list(args.trials)].to_string(float_format="{:.1f}".format, na_rep=""))


if __name__ == "__main__":
    main()
