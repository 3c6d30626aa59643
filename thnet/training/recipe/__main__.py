"""Rebuild checkpoints/base from the public sets."""

import argparse
from pathlib import Path

from thnet.training.progress import progress_bar
from thnet.training.recipe.stages import SETTINGS, Recipe
from thnet.training.trainer import train_model


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m thnet.training.recipe", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with lcqmc/, pawsx/, bq/, afqmc/ and ocnli/")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the checkpoint folder to write")
    parser.add_argument("--work", type=Path, default=Path("runs/base"), help="where the stages keep their results")
    parser.add_argument("--behaviour", type=Path, default=Path("benchmarks/behaviour"), help="has dev.tsv and test.tsv")
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="further pairs never to train on")
    args = parser.parse_args()
    held_out = [args.behaviour / "test.tsv", *args.hold_out]
    recipe = Recipe(args.data, args.work, behaviour_dev=args.behaviour / "dev.tsv", held_out=held_out)
    data = recipe.student_data()
    with progress_bar() as watch:
        train_model(data, recipe.design(), SETTINGS, args.output, watch=watch)


if __name__ == "__main__":
    main()
