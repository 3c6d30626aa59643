"""Options that several commands share."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", default="base", help="base (default), paper, a model saved in the app, or a folder")
    group.add_argument("--task", help="what 'same' means; base has general (default), banking, payments, entailment")
    group.add_argument("--words", type=Path, metavar="FILE", help="your own words: a table of word, sememes or same_as")
    group.add_argument("--lexicon", help="use another lexicon than the model's own: default, openhownet or a table")
    group.add_argument("--device", default="auto", choices=["auto", "cpu", "cuda"], help="default: CUDA if present")


def load_matcher(args: argparse.Namespace) -> Matcher:
    from thnet.inference.matcher import Matcher
    from thnet.knowledge.own_words import unknown_sememes

    matcher = Matcher.load(args.model, task=args.task, words=args.words, lexicon=args.lexicon, device=args.device)
    if args.words and (unknown := unknown_sememes(matcher.lexicon.own, matcher.lexicon)):
        print(
            f"HowNet lacks these sememes, so they link only your own words: {' '.join(unknown[:20])}", file=sys.stderr
        )
    return matcher
