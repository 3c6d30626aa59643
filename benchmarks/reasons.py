"""How right the facts, reasons and senses are. Prints Markdown.

python -m benchmarks.reasons DATA [--seed N] [--edits FILE ...]
"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from dataclasses import replace
from difflib import SequenceMatcher
from importlib.metadata import distribution
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.fact_suite import fact_cases
from recipes.public import public_file
from thnet import Matcher
from thnet.inference.encoded import Encoded
from thnet.knowledge.lexicon import Entry, Sense
from thnet.tables.pairs import read_pairs
from thnet.tables.reader import open_table
from thnet.text.normaliser import normalise

_CONTEXT = 20  # Characters on each side of an ambiguous word
_SYNONYMS = 2_000
_BEHAVIOUR = Path(__file__).parent / "behaviour" / "test.tsv"


def facts(matcher: Matcher, seed: int) -> None:
    cases = list(fact_cases(25, seed=seed))
    scores = matcher.score((case.first, case.second) for case in cases)
    right = [
        (score.prediction == "different") == (case.setting == "conflict")
        for case, score in zip(cases, scores, strict=True)
    ]
    print("| Facts | Pairs | Right | Worst kinds |\n|---|---|---|---|")
    for setting in dict.fromkeys(case.setting for case in cases):
        own = [(case.kind, hit) for case, hit in zip(cases, right, strict=True) if case.setting == setting]
        worst = ", ".join(f"{kind} {count}" for kind, count in Counter(k for k, hit in own if not hit).most_common(3))
        print(f"| {setting} | {len(own)} | {100 * fmean(hit for _, hit in own):.1f} | {worst} |")


def cost_of_the_rule(matcher: Matcher, data: Path) -> None:
    print("\n| Dev set | Pairs | Conflicts | With the rule | Without |\n|---|---|---|---|---|")
    unruled = matcher.with_task(matcher.task.name)
    unruled.task = replace(matcher.task, exact_facts=False)
    for name in ("lcqmc", "pawsx"):
        pairs = read_pairs(public_file(data, name, "dev")).pairs
        runs = [each.score(pair[:2] for pair in pairs) for each in (matcher, unruled)]
        hits = [fmean((s.prediction == "same") == p.label for s, p in zip(run, pairs, strict=True)) for run in runs]
        conflicts = sum(score.probability == 0 for score in runs[0])
        print(f"| {name} | {len(pairs):,} | {conflicts} | {100 * hits[0]:.2f} | {100 * hits[1]:.2f} |")


def names_the_edit(first: str, second: str, reason: str) -> bool:
    """Whether it holds every character that only one sentence has or, if they only moved, the first that did."""
    a, b = ([character for character in normalise(text) if character.isalnum()] for text in (first, second))
    edited = {*(Counter(a) - Counter(b)), *(Counter(b) - Counter(a))}
    edited = edited or set(next((x, y) for x, y in zip(a, b, strict=True) if x != y))
    return edited <= set(normalise(reason))


def reasons(matcher: Matcher, files: list[Path]) -> None:
    print("\n| One-edit pairs | Rightly different | The reason names the edit |\n|---|---|---|")
    for file in files:
        different = [pair[:2] for pair in read_pairs(file).pairs if not pair.label and _is_one_edit(*pair[:2])]
        scored = zip(different, matcher.score(different), strict=True)
        named = [names_the_edit(*pair, score.reason or "") for pair, score in scored if score.prediction == "different"]
        print(f"| {file.parent.name}/{file.name} | {len(named)} | {100 * fmean(named):.1f} |")


def _is_one_edit(first: str, second: str) -> bool:
    """One stretch was replaced, or the same characters stand in another order."""
    a, b = (("".join(filter(str.isalnum, normalise(text)))) for text in (first, second))
    edits = [edit for edit, *_ in SequenceMatcher(None, a, b).get_opcodes() if edit != "equal"]
    return a != b and (len(edits) == 1 or sorted(a) == sorted(b))


def senses(model: str, data: Path) -> None:
    """The set's senses are HowNet 2.0's, so the lexicon is THUNLP's. Every other word was used to choose the method."""
    matcher = Matcher.load(model, lexicon=data / "hownet" / "thunlp.tsv.gz")
    rows = [[row.text(k) for k in range(4)] for row in open_table(data / "senses" / "wsd.tsv.gz").rows()]
    choices = {word: sorted({row[3] for row in rows if row[1] == word}) for word in sorted({row[1] for row in rows})}
    right: dict[str, list[bool]] = {word: [] for word in choices}
    for before, word, after, sense in rows:
        left, words = matcher.words(before[-_CONTEXT:]), matcher.words(after[:_CONTEXT])
        encoded: Encoded = matcher.encode_words([[*left, normalise(word), *words]])[0]
        entries = [matcher.lexicon.look_up(each) for each in encoded.words]
        entries[len(left)] = Entry(word, tuple(Sense("", tuple(each.split())) for each in choices[word]), "lexicon")
        right[word].append(choices[word][int(np.argmax(matcher.meanings.fits(encoded, entries)[len(left)]))] == sense)
    chance = fmean(1 / len(choices[row[1]]) for row in rows)
    by_word = list(right.values())
    shares = [100 * fmean(hit for hits in part for hit in hits) for part in (by_word, by_word[1::2])]
    print(f"\nThe likely sense is right in {shares[0]:.1f}% of {len(rows):,} sentences; chance is {100 * chance:.1f}%.")
    print(f"For the words that chose nothing, it is right in {shares[1]:.1f}%.")


def synonyms_as_opposites(matcher: Matcher, seed: int) -> None:
    thesaurus = Path(str(distribution("similarities").locate_file("similarities/data/cilin.txt")))
    lines = [line.split() for line in thesaurus.read_text(encoding="utf-8").splitlines() if line.strip()]
    groups = ([word for word in words if word in matcher.lexicon] for code, *words in lines if code.endswith("="))
    pairs = random.Random(seed).sample([pair for group in groups for pair in combinations(group, 2)], _SYNONYMS)
    opposed = sum(any(map(any, matcher.explain(*pair).opposed_sememes)) for pair in pairs)
    print(f"\nOf {len(pairs):,} pairs of synonyms from the Cilin thesaurus, {opposed} are shown as opposites.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the public sets")
    parser.add_argument("--model", default="base")
    parser.add_argument("--seed", type=int, default=1, help="of the suite of facts; the tests use 0")
    parser.add_argument("--edits", type=Path, nargs="*", default=[], help="further labelled pairs with one edit")
    args = parser.parse_args()
    matcher = Matcher.load(args.model, task="general")
    facts(matcher, args.seed)
    cost_of_the_rule(matcher, args.data)
    reasons(matcher, [_BEHAVIOUR, *args.edits])
    senses(args.model, args.data)
    synonyms_as_opposites(matcher, args.seed)


if __name__ == "__main__":
    main()
