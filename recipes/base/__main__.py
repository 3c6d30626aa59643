"""Rebuild checkpoints/base, in two parts. docs/recipe.md describes them."""

import argparse
from pathlib import Path

from recipes.base.finishing.plan import Plan
from recipes.base.finishing.run import finish
from recipes.base.foundation.run import FoundationPlan, lay_foundation
from recipes.base.sets import LabelledSets
from thnet.inference.checkpoint import Checkpoint

NOTES = Path(__file__).parents[2] / "checkpoints" / "base-notes.md"


def main() -> None:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("data", type=Path, help="the folder with the public sets")
    shared.add_argument("-o", "--output", type=Path, required=True, help="the checkpoint folder to write")
    shared.add_argument("--work", type=Path, default=Path("runs/base"), help="where the stages keep their results")
    shared.add_argument("--hold-out", type=Path, nargs="*", default=[], help="further pairs never to train on")
    parser = argparse.ArgumentParser(prog="python -m recipes.base", description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("foundation", parents=[shared], help="train the encoder, teacher and student on a GPU")
    finishing = parts.add_parser("finish", parents=[shared], help="train on from a checkpoint on a CPU")
    finishing.add_argument("--start", type=Path, required=True, help="the checkpoint folder to start from")
    finishing.add_argument("--steps", type=int, default=Plan.steps)
    args = parser.parse_args()

    sets = LabelledSets(args.data, args.hold_out)
    if args.part == "foundation":
        lay_foundation(sets, FoundationPlan(), work=args.work, output=args.output)
    else:
        start, notes = Checkpoint.open(args.start), NOTES.read_text(encoding="utf-8")
        finish(sets, start, Plan(steps=args.steps), work=args.work, output=args.output, notes=notes)


if __name__ == "__main__":
    main()
