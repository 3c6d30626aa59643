"""Rebuild checkpoints/base from the public sets."""

import argparse
from pathlib import Path

from thnet.training.progress import progress_bar
from thnet.training.recipe.release import write_release
from thnet.training.recipe.stages import POLISH, POLISH_SHARE, SETTINGS, Recipe
from thnet.training.settings import Design
from thnet.training.trainer import train_model


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m thnet.training.recipe", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with lcqmc/, pawsx/, bq/, afqmc/ and ocnli/")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the checkpoint folder to write")
    parser.add_argument("--work", type=Path, default=Path("runs/base"), help="where the stages keep their results")
    parser.add_argument("--behaviour", type=Path, default=Path("benchmarks/behaviour"), help="has dev.tsv and test.tsv")
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="further pairs never to train on")
    parser.add_argument("--notes", type=Path, default=Path("checkpoints/base-notes.md"), help="ends the model card")
    args = parser.parse_args()
    notes = args.notes.read_text(encoding="utf-8")
    held_out = [args.behaviour / "test.tsv", *args.hold_out]
    recipe = Recipe(args.data, args.work, behaviour_dev=args.behaviour / "dev.tsv", held_out=held_out)
    student, polished = args.work / "student", args.work / "polished"
    if not student.exists():
        data = recipe.student_data()
        with progress_bar() as watch:
            train_model(data, recipe.design(), SETTINGS, student, watch=watch)
    if not polished.exists():
        data, invented = recipe.polish_data()
        with progress_bar() as watch:
            train_model(data, Design(start_from=str(student)), POLISH, polished, words=invented, watch=watch)
    write_release(student, polished, recipe.labelled.dev, args.output, share=POLISH_SHARE, notes=notes)


if __name__ == "__main__":
    main()
