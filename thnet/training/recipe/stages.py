"""The recipe's stages. Each keeps its result in the work folder, so a second run goes on where the first stopped."""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from thnet.knowledge.lexicon import Lexicon, Words
from thnet.knowledge.sources import load_lexicon
from thnet.paths import atomic
from thnet.tables.pairs import read_pairs
from thnet.training.contrasts.generate import generate_contrasts
from thnet.training.examples import Example, examples_of, without
from thnet.training.progress import progress_bar
from thnet.training.public import TASK_OF, read_public
from thnet.training.recipe.encoder import write_small_encoder
from thnet.training.recipe.lessons import Lessons
from thnet.training.recipe.teacher import train_teacher
from thnet.training.recipe.transfer import transfer_pairs
from thnet.training.recipe.unknown import with_unknown_words
from thnet.training.settings import Design, Settings
from thnet.training.trainer import Data

TEACHER = "google-bert/bert-base-chinese"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = (0, 1, 2, 3, 4, 5)
SETTINGS = Settings(
    epochs=3, batch_size=768, learning_rate=1e-3, pretrained_learning_rate=2.5e-4, retrieval_weight=0.03, averaging=0.04
)
POLISH = Settings(
    epochs=1, batch_size=96, learning_rate=3e-4, pretrained_learning_rate=4e-5, retrieval_weight=0.03, averaging=0.1
)
POLISH_SHARE = 0.75  # Of the polished weights in the release; the student's have the rest.
REPLAY = {"lcqmc": 35_000, "pawsx": 3_000, "bq": 12_000, "afqmc": 6_000, "ocnli": 20_000}
CONTRASTS, TEACHER_CONTRASTS, POLISH_CONTRASTS = 500_000, 60_000, 240_000
# How many pairs the teacher labels for each set, and the share of them that are edits of labelled pairs.
TRANSFER = {
    "lcqmc": (450_000, 0.35),
    "pawsx": (250_000, 0.9),
    "bq": (450_000, 0.2),
    "afqmc": (200_000, 0.2),
    "ocnli": (400_000, 0.55),
}


class Recipe:
    def __init__(self, public: Path, work: Path, *, behaviour_dev: Path, held_out: Sequence[Path] = ()) -> None:
        """No pair of a dev or test file, or of `held_out`, is trained on."""
        self.work = work
        self.sets = {name: read_public(public, name) for name in TASK_OF}
        sets = self.sets.values()
        dev = [example for data in sets for example in data.dev]
        dev += examples_of(read_pairs(behaviour_dev), "general", "behaviour")
        self.held_out = dev + [example for data in sets for example in data.test]
        self.held_out += [example for path in held_out for example in examples_of(read_pairs(path), "general")]
        train = without((example for data in sets for example in data.train), self.held_out)
        tasks = tuple(dict.fromkeys(data.tasks[0] for data in sets))
        self.labelled = Data("LCQMC, PAWS-X, BQ, AFQMC, OCNLI and pairs made from them", tasks, train, dev, [])

    def design(self) -> Design:
        folder = self.work / "minilm-6-layers"
        if not folder.exists():
            write_small_encoder(ENCODER, LAYERS, folder)
        return Design(encoder=str(folder))

    def contrasts(self, count: int, lexicon: Lexicon | None) -> list[Example]:
        """Generated pairs that differ in one way, harmless or not."""

        def make() -> list[Example]:
            sentences = {text: None for e in self.labelled.train if e.source != "pawsx" for text in e[:2]}
            made = generate_contrasts(list(sentences), lexicon, count=count, seed=0)
            examples = [Example(pair.first, pair.second, int(pair.same), "general") for pair in made]
            return examples + with_unknown_words(examples[: count // 80], seed=0)

        return self._kept(f"contrasts-{count}-{lexicon.name if lexicon else 'none'}", make)

    def transfer(self, name: str) -> list[Example]:
        count, edited = TRANSFER[name]
        return self._kept(name, lambda: transfer_pairs(self.sets[name].train, count, edited_share=edited, seed=0))

    def taught(self, encoder: str = TEACHER) -> list[Example]:
        """The labelled pairs, with half label and half teacher as targets, then the transfer pairs."""
        file, labelled = self.work / "teacher.npy", self.labelled.train
        if not file.exists():
            data = replace(self.labelled, train=labelled + self.contrasts(TEACHER_CONTRASTS, load_lexicon()))
            with progress_bar() as watch:
                teach, figures = train_teacher(data, encoder, resume_folder=self.work, watch=watch)
            (self.work / "teacher.json").write_text(json.dumps(figures, indent=2), encoding="utf-8")
        examples = labelled + [example for name in TRANSFER for example in self.transfer(name)]
        if not file.exists():
            with atomic(file) as draft:
                np.save(draft, teach(examples))
        soft = np.load(file).astype(np.float32)
        soft[np.arange(len(labelled)), [example.label for example in labelled]] += 255
        totals = soft.sum(1, keepdims=True)
        classes = {task.name: len(task.labels) for task in self.labelled.tasks}
        rows = zip(examples, (soft / totals.clip(min=1)).tolist(), strict=True)
        return [Example(*e[:5], tuple(row[: classes[e.task]])) for e, row in rows if any(row)]

    def student_data(self) -> Data:
        train = self.taught() + self.contrasts(CONTRASTS, load_lexicon())
        return replace(self.labelled, train=train)

    def polish_data(self) -> tuple[Data, Words]:
        """The last stage's lessons among enough earlier pairs that none is forgotten, and its invented words."""
        rng, lexicon = random.Random(0), load_lexicon()
        contrasts = self.contrasts(POLISH_CONTRASTS, lexicon)
        sentences = sorted({text for e in self.labelled.train if e.source in ("lcqmc", "ocnli") for text in e[:2]})
        lessons = Lessons(rng.sample(sentences, len(sentences)), contrasts, lexicon, seed=0)
        made = lessons.taught(14_000) + lessons.aliases(9_000) + lessons.joined(4_000) + lessons.moved(2_500)
        train = without(made, self.held_out) + rng.sample(contrasts, 20_000)
        taught = self.taught()
        for source, count in REPLAY.items():
            train += rng.sample([example for example in taught if example.source == source], count)
        return replace(self.labelled, train=train), lessons.own_words

    def _kept(self, name: str, make: Callable[[], list[Example]]) -> list[Example]:
        file = self.work / f"{name}.json"
        if not file.exists():
            rows = sorted(example[:4] for example in without(make(), self.held_out))
            with atomic(file) as draft:
                draft.write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")
        return [Example(*row) for row in json.loads(file.read_bytes())]
