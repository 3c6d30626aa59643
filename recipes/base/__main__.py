"""Rebuild checkpoints/base from the public sets."""

import argparse
from dataclasses import replace
from pathlib import Path

from recipes.base.blend import write_blend
from recipes.base.stages import (
    POLISH,
    POLISH_SHARE,
    REWORDING,
    REWORDING_SEEDS,
    REWORDING_SHARE,
    SETTINGS,
    Recipe,
)
from thnet.knowledge.lexicon import Words
from thnet.training.progress import progress_bar
from thnet.training.settings import Design, Settings
from thnet.training.trainer import Splits, train_model

SUITES = (Path("benchmarks/behaviour"), Path("benchmarks/rewording"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.base", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with lcqmc/, pawsx/, bq/, afqmc/ and ocnli/")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the checkpoint folder to write")
    parser.add_argument("--work", type=Path, default=Path("runs/base"), help="where the stages keep their results")
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="further pairs never to train on")
    parser.add_argument("--notes", type=Path, default=Path("checkpoints/base-notes.md"), help="ends the model card")
    args = parser.parse_args()
    notes = args.notes.read_text(encoding="utf-8")
    recipe = Recipe(args.data, args.work, suites=SUITES, held_out=args.hold_out)
    student, polished, blended = (args.work / name for name in ("student", "polished", "blended"))
    if not student.exists():
        _train(recipe.student_data(), {}, recipe.design(), SETTINGS, student)
    if not blended.exists():
        if not polished.exists():
            _train(*recipe.polish_data(), Design(start_from=str(student)), POLISH, polished)
        write_blend(student, [polished], recipe.labelled.dev, blended, share=POLISH_SHARE)
    runs = {seed: args.work / f"reworded-{seed}" for seed in REWORDING_SEEDS}
    for seed, run in runs.items():
        if not run.exists():
            data, words = recipe.rewording_data(blended, seed)
            _train(data, words, Design(start_from=str(blended)), replace(REWORDING, seed=seed), run)
    write_blend(blended, list(runs.values()), recipe.labelled.dev, args.output, share=REWORDING_SHARE, notes=notes)


def _train(data: Splits, words: Words, design: Design, settings: Settings, folder: Path) -> None:
    with progress_bar() as watch:
        train_model(data, design, settings, folder, words=words, watch=watch)


if __name__ == "__main__":
    main()
