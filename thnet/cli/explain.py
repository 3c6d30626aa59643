"""`thnet explain`: judge one pair and show why."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from thnet.analysis.vocabulary import is_word
from thnet.cli.options import add_model_options, load_matcher

if TYPE_CHECKING:
    from thnet.analysis.links import Link
    from thnet.inference.explanation import Explanation
    from thnet.knowledge.lexicon import Entry

MOST_LINKS = 10
MOST_WORDS = 5
MARKS = {"missing": "?", "composed": "+", "added": "*", "own": "!"}
LEGEND = {"?": "not in HowNet", "+": "composed from its parts", "*": "added, model-labelled", "!": "your own"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="the first sentence")
    parser.add_argument("second", metavar="B", help="the second sentence")
    parser.add_argument("--gamma", type=float, help="weigh HowNet by this number instead of the trained one")
    parser.add_argument("--json", action="store_true", help="print everything, with the matrices, as JSON")
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    explanation = load_matcher(args).explain(args.first, args.second, gamma=args.gamma)
    print(json.dumps(explanation.to_dict(), ensure_ascii=False) if args.json else "\n".join(_lines(explanation)))


def _lines(found: Explanation) -> Iterator[str]:
    from thnet.analysis.links import telling_links

    yield f"{found.prediction}  (task {found.task}, γ {found.gamma:.2f})"
    yield found.reason
    if len(found.probabilities) > 2:
        yield ", ".join(f"{label} {value:.3f}" for label, value in found.probabilities.items())
    threshold = f", threshold {found.threshold:.3f}" if len(found.probabilities) == 2 else ""
    yield f"probability {found.probability:.3f}{threshold}; without HowNet {found.probability_without_knowledge:.3f}\n"
    for name, words, entries in (("A", found.words1, found.entries1), ("B", found.words2, found.entries2)):
        yield f"{name}: " + " / ".join(word + _mark(entry) for word, entry in zip(words, entries, strict=True))
    if marks := sorted({_mark(entry) for entry in (*found.entries1, *found.entries2)} - {""}):
        yield "   " + "; ".join(f"{mark} {LEGEND[mark[1]]}" for mark in marks)

    links = [link for link in telling_links(found) if not link.identical]
    yield (
        "\nLinks between different words (attention before and after γ·M):"
        if links
        else "\nHowNet links no different words."
    )
    yield from map(_link_line, links[:MOST_LINKS])
    if len(links) > MOST_LINKS:
        yield f"  and {len(links) - MOST_LINKS} weaker ones; --json has them all"

    sides = (("A", found.words1, found.influence1), ("B", found.words2, found.influence2))
    effects = [(x, name, word) for name, words, xs in sides for word, x in zip(words, xs, strict=True) if x is not None]
    if effects:
        yield "\nWords that move the probability most (against leaving the word out):"
    for effect, name, word in sorted(effects, key=lambda item: -abs(item[0]))[:MOST_WORDS]:
        yield f"  {effect:+.3f}  {name}: {word}"


def _mark(entry: Entry) -> str:
    return f"({MARKS[entry.origin]})" if entry.origin in MARKS and is_word(entry.word) else ""


def _link_line(link: Link) -> str:
    opposed = "; opposites: " + " ".join(f"{a}/{b}" for a, b in link.opposed) if link.opposed else ""
    numbers = f"M {link.strength:.2f}  {link.before:4.0%} -> {link.after:4.0%}"
    return f"  {numbers}  {link.first} ~ {link.second}: {' '.join(link.shared) or 'nothing shared'}{opposed}"
