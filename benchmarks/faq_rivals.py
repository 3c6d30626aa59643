"""What THNet is compared with on an FAQ. Each learns from (text, intent) rows and names each question's intent."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from thnet.tables.reader import open_table
from thnet.tables.writer import write_table

SETFIT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Rows = Sequence[tuple[str, str]]


@dataclass
class Stopwatch:
    """Seconds of the clock, and of this process and its children on all cores."""

    wall: float = 0.0
    cpu: float = 0.0

    def __enter__(self) -> Stopwatch:
        self.wall, self.cpu = time.perf_counter(), sum(psutil.Process().cpu_times()[:4])
        return self

    def __exit__(self, *_: object) -> None:
        self.wall, self.cpu = time.perf_counter() - self.wall, sum(psutil.Process().cpu_times()[:4]) - self.cpu


@dataclass
class Answers:
    intents: list[str]
    learning: Stopwatch  # From a loaded model to one that is ready for questions.
    probabilities: list[float] = field(default_factory=list)  # Empty for a method that always answers.


def tfidf_nearest(faq: Rows, questions: list[str]) -> Answers:
    from thnet.analysis.faq.measuring import tfidf_ranking

    with Stopwatch() as learning:
        nearest = tfidf_ranking([text for text, _ in faq], np.arange(len(faq)), questions)[:, 0]
    return Answers([faq[row][1] for row in nearest], learning)


def tfidf_ridge(faq: Rows, questions: list[str]) -> Answers:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True), RidgeClassifier())
    with Stopwatch() as learning:
        model.fit(*map(list, zip(*faq, strict=True)))
    return Answers(model.predict(questions).tolist(), learning)


def setfit(faq: Rows, questions: list[str]) -> Answers:
    """20 iterations and SetFit's other defaults, in bfloat16 where the CPU has it."""
    import torch
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    from thnet.training.hardware import precision

    model = SetFitModel.from_pretrained(SETFIT_MODEL, device="cpu")
    texts, intents = map(list, zip(*faq, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder, num_iterations=20, save_strategy="no", report_to="none", show_progress_bar=False
        )
        trainer = Trainer(model, arguments, train_dataset=Dataset.from_dict({"text": texts, "label": intents}))
        if precision(torch.device("cpu")) == torch.bfloat16:
            # SetFit's own `use_amp` is for GPUs.
            encoder = model.model_body[0]
            encoder.forward = torch.autocast("cpu", torch.bfloat16)(encoder.forward)
        with Stopwatch() as learning:
            trainer.train()
    return Answers(list(map(str, model.predict(questions))), learning)


def release(folder: Path, faq: Rows, questions: list[str]) -> Answers:
    """`thnet match` of the checkout in `folder`. Its time is that of the whole command."""
    with tempfile.TemporaryDirectory() as scratch:
        asked, entries, output = (Path(scratch, name) for name in ("questions.csv", "faq.csv", "out.csv"))
        write_table(asked, ["question"], ([question] for question in questions))
        write_table(entries, ["question", "intent"], faq)
        command = [sys.executable, "-m", "thnet", "match", asked, "--against", entries, "--top", "1", "-o", output]
        with Stopwatch() as learning:
            environment = os.environ | {"PYTHONPATH": str(folder.resolve())}
            subprocess.run(list(map(str, command)), cwd=folder, env=environment, check=True, capture_output=True)
        table = open_table(output)
        intent, probability = table.columns.index("intent"), table.columns.index("probability")
        rows = list(table.rows())
    return Answers([row.text(intent) for row in rows], learning, [float(row.text(probability) or 0) for row in rows])
