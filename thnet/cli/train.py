"""`thnet train`."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thnet.cli.faq_options import add_faq_options, open_faq
from thnet.cli.labelled_files import labelled_files, say_check
from thnet.cli.table_options import add_table_options, keep_inputs, layout_options
from thnet.messages import THNetError
from thnet.training.settings import Design, Settings

if TYPE_CHECKING:
    from thnet.training.before_and_after import BeforeAndAfter
    from thnet.training.fine_tuning import TrainingRequest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count, rate = _bounded(int, 1), _bounded(float, 0)
    parser.add_argument("file", type=Path, help="a table of labelled pairs, an FAQ, or texts with their intents")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="the checkpoint to write")
    parser.add_argument("--overwrite", action="store_true", help="replace the checkpoint that is already there")
    parser.add_argument(
        "--dev", type=Path, metavar="FILE", help="pairs that choose the epoch; default: a slice of file"
    )
    parser.add_argument(
        "--test", type=Path, metavar="FILE", help="pairs to score at the end; default with --from: a fifth of file"
    )
    parser.add_argument("--task", help="the new task's name, and the one to start from; default: custom, or intent")
    parser.add_argument("--implied", type=count, metavar="N", help="add up to N pairs that chains of 'same' imply")
    parser.add_argument("--notes", type=Path, metavar="FILE", help="Markdown to end the model card with")
    parser.add_argument("--faq", action="store_true", help="read file as an FAQ; default: by its columns' names")
    add_table_options(parser)
    add_faq_options(parser)

    model = parser.add_argument_group("model", "The default is the paper's model from scratch, or base for an FAQ.")
    model.add_argument(
        "--from", "--model", dest="start_from", metavar="MODEL", help="fine-tune base, paper or a folder"
    )
    model.add_argument("--encoder", metavar="NAME", help="a BERT-like Hugging Face encoder, by name or folder")
    model.add_argument("--layers", type=count, help="the encoder's depth; of a pretrained one, its first layers")
    model.add_argument("--knowledge", choices=["binary", "graded", "none"], help="the form of M")
    model.add_argument("--head", choices=["paper", "rich"])
    model.add_argument("--dropout", type=_bounded(float, 0, 0.9))
    model.add_argument("--segmenter", choices=["jieba", "characters", "pkuseg", "hanlp"])
    model.add_argument("--lexicon", help="default, openhownet or a word table")
    model.add_argument("--words", type=Path, metavar="FILE", help="your own words, to keep in the checkpoint")
    model.add_argument("--min-count", type=count, help="rarer words are spelled with characters")

    training = parser.add_argument_group("training", "The defaults depend on the model and the number of pairs.")
    training.add_argument("--epochs", type=count)
    training.add_argument("--batch-size", type=count)
    training.add_argument("--learning-rate", type=rate)
    training.add_argument("--pretrained-learning-rate", type=rate, help="of a pretrained encoder's layers")
    training.add_argument("--schedule", choices=["linear", "multistep"], help="multistep is the paper's MultiStepLR")
    training.add_argument("--loss", choices=["cross-entropy", "cosent"])
    training.add_argument("--patience", type=count, help="dev checks without a gain before stopping")
    training.add_argument(
        "--no-replay", dest="replay", action="store_false", help="with --from: let the model forget what it knew"
    )
    training.add_argument("--seed", type=_bounded(int, 0, 2**32 - 1))
    training.add_argument("--device", choices=["auto", "cpu", "cuda"], help="default: CUDA if present")


def run(args: argparse.Namespace) -> None:
    if (args.output / "config.json").exists() and not args.overwrite:
        raise THNetError(
            "{folder} already holds a model. Choose another folder, or add --overwrite.", folder=args.output
        )
    keep_inputs(args, args.output)
    if _is_faq(args):
        _train_on_faq(args)
    else:
        _train_on_pairs(args)


def _is_faq(args: argparse.Namespace) -> bool:
    from thnet.tables.reader import open_table
    from thnet.training.faq_pairs import is_faq

    if args.faq or args.faq_column or args.faq_phrasings or args.faq_entry or args.faq_sheet:
        return True
    if args.first or args.second or args.label:
        return False
    return is_faq(open_table(args.file, **layout_options(args)))


def _train_on_pairs(args: argparse.Namespace) -> None:
    from thnet.model.config import NetworkConfig
    from thnet.training.fine_tuning import fine_tune, is_leader
    from thnet.training.labelled import check_data, read_labelled
    from thnet.training.progress import progress_bar

    request = _request(args, task="custom", start_from=None)
    start = request.starting_model()
    labelled = read_labelled(labelled_files(args), limit=start.max_length if start else NetworkConfig.max_length)
    if is_leader():
        say_check(check_data(labelled, start), labelled.labels)
    with progress_bar(shown=is_leader()) as watch:
        change = fine_tune(labelled, request, args.output, watch=watch)
    if is_leader():
        _report(request, args.output, change)


def _train_on_faq(args: argparse.Namespace) -> None:
    from thnet.analysis.retrieval import INTENT_TASK
    from thnet.inference.catalogue import DEFAULT_MODEL
    from thnet.training.faq_pairs import FaqSplits
    from thnet.training.fine_tuning import fine_tune_on_faq, is_leader
    from thnet.training.progress import progress_bar

    if args.dev or args.test or args.implied or args.encoder:
        raise THNetError(
            "An FAQ makes its own pairs for a checkpoint. Leave out --dev, --test, --implied and --encoder."
        )
    for option, value in layout_options(args).items():  # The FAQ is this command's one table.
        if value is not None:
            setattr(args, f"faq_{option}", getattr(args, option))
    faq = open_faq(args.file, args)
    request = _request(args, task=INTENT_TASK, start_from=DEFAULT_MODEL)
    if is_leader() and (start := request.starting_model()):
        phrasings = FaqSplits.of(faq, start)
        print(faq.describe(), phrasings.summary, *phrasings.notes, sep="\n", file=sys.stderr)
    with progress_bar(shown=is_leader()) as watch:
        change = fine_tune_on_faq(faq, request, args.output, watch=watch)
    if is_leader():
        _report(request, args.output, change)


def _request(args: argparse.Namespace, *, task: str, start_from: str | None) -> TrainingRequest:
    """task, start_from: the defaults of those options."""
    from thnet.tables.words import read_words
    from thnet.training.fine_tuning import TrainingRequest

    return TrainingRequest(
        replace(Design(start_from=start_from), **_given(args, Design)),
        args.task or task,
        settings=_given(args, Settings),
        words=read_words(args.words) if args.words else None,
        notes=args.notes.read_text(encoding="utf-8-sig", errors="replace") if args.notes else "",
        implied=args.implied or 0,
        replay=args.replay,
    )


def _report(request: TrainingRequest, folder: Path, change: BeforeAndAfter | None) -> None:
    from thnet.inference.checkpoint import Checkpoint

    history = Checkpoint.open(folder).history()
    if history["skipped"]:
        print(f"Left out {history['skipped']:,} pairs that are too long for this encoder.", file=sys.stderr)
    for split in ["dev"] if change else ["dev", "test"]:
        for found in history[split].values():
            print(f"{split}: accuracy {found['accuracy']:.2%}, F1 {found['f1']:.2%} on {found['pairs']:,} pairs")
    if change:
        _report_change(change, Path(request.design.start_from or "").name)
    print(f"Trained on {history['pairs']:,} pairs. Use the model with --model {folder}")


def _report_change(change: BeforeAndAfter, starting_model: str) -> None:
    from thnet.training.before_and_after import ACCURACY, F1, VerdictChange

    before, after = change.figures
    if isinstance(change, VerdictChange):
        print(f"test: accuracy {after[ACCURACY]:.2%}, F1 {after[F1] or 0:.2%} on {change.tested:,} pairs")
    print(change.measured_on)
    width = max(len(str(title)) for title in before)
    print(f"{'':{width}}   before    after")
    for title in before:
        shares = ("-" if share is None else f"{share:.1%}" for share in (before[title], after[title]))
        print(f"{title!s:{width}}", *(f"{share:>8}" for share in shares))
    print(change.finding(starting_model), change.turnover)
    if change.forgetting:
        print(*change.forgetting.sentences)
        for first, second, _ in change.forgetting.lost:
            print(f"  {first} / {second}")


def _given(args: argparse.Namespace, kind: type[Design | Settings]) -> dict[str, Any]:
    return {field.name: value for field in fields(kind) if (value := getattr(args, field.name, None)) is not None}


def _bounded(kind: Callable[[str], float], low: float, high: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not between {low} and {high}")
        return kind(text)

    return number
