"""The recipe's stages. Each keeps its result in the work folder, so a second run goes on where the first stopped."""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.base.contrasts.generate import generate_contrasts
from recipes.base.encoder import write_small_encoder
from recipes.base.lessons import Lessons, joined
from recipes.base.second_teacher import inference_logits, joint_probabilities, sibling_pairs
from recipes.base.teacher import train_teacher
from recipes.base.transfer import transfer_pairs
from recipes.base.unknown import with_unknown_words
from recipes.base.written_pairs import inference_pairs, paraphrase_pairs
from recipes.public import TASK_OF, read_public
from thnet.inference.matcher import Matcher
from thnet.knowledge.lexicon import Lexicon, Words
from thnet.knowledge.sources import load_lexicon
from thnet.paths import atomic
from thnet.tables.pairs import read_pairs
from thnet.training.examples import Example, examples_of, without
from thnet.training.progress import progress_bar
from thnet.training.settings import Design, Settings
from thnet.training.trainer import Splits

TEACHER = "google-bert/bert-base-chinese"
SECOND_TEACHER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = (0, 1, 2, 3, 4, 5)
SETTINGS = Settings(
    epochs=3, batch_size=768, learning_rate=1e-3, pretrained_learning_rate=2.5e-4, retrieval_weight=0.03, averaging=0.04
)
POLISH = Settings(
    epochs=1, batch_size=96, learning_rate=3e-4, pretrained_learning_rate=4e-5, retrieval_weight=0.03, averaging=0.1
)
POLISH_SHARE = 0.75  # Of the polished weights in their blend with the student's
POLISH_REPLAY = {"lcqmc": 35_000, "pawsx": 3_000, "bq": 12_000, "afqmc": 6_000, "ocnli": 20_000}
REWORDING = replace(POLISH, batch_size=128, pretrained_learning_rate=1.3e-4)
REWORDING_SEEDS, REWORDING_SHARE = (0, 1), 0.8  # The runs' share of the release; the blend has the rest.
REWORDING_REPLAY = {"lcqmc": 130_000, "pawsx": 8_000, "bq": 45_000, "afqmc": 25_000}
SIBLINGS = 70_000
CONTRASTS, TEACHER_CONTRASTS, LATER_CONTRASTS = 500_000, 60_000, 240_000
# How many pairs the teacher labels for each set, and the share of them that are edits of labelled pairs.
TRANSFER = {
    "lcqmc": (450_000, 0.35),
    "pawsx": (250_000, 0.9),
    "bq": (450_000, 0.2),
    "afqmc": (200_000, 0.2),
    "ocnli": (400_000, 0.55),
}


class Recipe:
    def __init__(self, public: Path, work: Path, *, suites: Sequence[Path], held_out: Sequence[Path] = ()) -> None:
        """Each of `suites` holds a dev.tsv and a test.tsv. No dev, test or `held_out` pair is trained on."""
        self.work = work
        self.sets = {name: read_public(public, name) for name in TASK_OF}
        sets = self.sets.values()
        dev = [example for data in sets for example in data.dev]
        dev += [e for suite in suites for e in examples_of(read_pairs(suite / "dev.tsv"), "general", suite.name)]
        held_out = [*held_out, *(suite / "test.tsv" for suite in suites)]
        self.held_out = dev + [example for data in sets for example in data.test]
        self.held_out += [example for path in held_out for example in examples_of(read_pairs(path), "general")]
        train = without((example for data in sets for example in data.train), self.held_out)
        tasks = tuple(dict.fromkeys(data.tasks[0] for data in sets))
        self.labelled = Splits("LCQMC, PAWS-X, BQ, AFQMC, OCNLI and pairs made from them", tasks, train, dev, [])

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

    def student_data(self) -> Splits:
        train = self.taught() + self.contrasts(CONTRASTS, load_lexicon())
        return replace(self.labelled, train=train)

    def lessons(self) -> tuple[list[Example], Words]:
        """Pairs of kinds that the contrasts lack, and the invented words in them."""
        rng, lexicon = random.Random(0), load_lexicon()
        contrasts = self.contrasts(LATER_CONTRASTS, lexicon)
        sentences = sorted({text for e in self.labelled.train if e.source in ("lcqmc", "ocnli") for text in e[:2]})
        lessons = Lessons(rng.sample(sentences, len(sentences)), contrasts, lexicon, seed=0)
        made = lessons.taught(14_000) + lessons.aliases(9_000) + lessons.moved(2_500)
        return without(made + joined(contrasts, 4_000, rng, most=4), self.held_out), lessons.own_words

    def polish_data(self) -> tuple[Splits, Words]:
        """The lessons, among enough earlier pairs that none is forgotten."""
        rng, (lessons, words) = random.Random(0), self.lessons()
        train = lessons + rng.sample(self.contrasts(LATER_CONTRASTS, load_lexicon()), 20_000)
        return replace(self.labelled, train=train + _drawn(self.taught(), POLISH_REPLAY, rng)), words

    def rewording_data(self, start: Path, seed: int) -> tuple[Splits, Words]:
        """The written pairs and the second teacher's, among earlier pairs. Each seed draws other ones."""
        rng, (lessons, words) = random.Random(seed), self.lessons()
        paraphrases = without(paraphrase_pairs(rng) + paraphrase_pairs(rng), self.held_out)
        short = [example for example in paraphrases if len(example.first) <= 16]
        labelled, siblings = self.inferred(start)
        train = rng.sample(paraphrases, 170_000) + joined(short, 6_000, rng, most=3)
        train += labelled + rng.sample(siblings, SIBLINGS // 2) + without(inference_pairs(), self.held_out)
        train += rng.sample(lessons, 15_000) + rng.sample(self.contrasts(LATER_CONTRASTS, load_lexicon()), 30_000)
        return replace(self.labelled, train=train + _drawn(self.labelled.train, REWORDING_REPLAY, rng)), words

    def inferred(self, start: Path) -> tuple[list[Example], list[Example]]:
        """OCNLI's pairs and their siblings, as `start` and the second teacher judge them. A label counts for half."""
        rng, file = random.Random(0), self.work / "second-teacher.npy"
        labelled = [example for example in self.labelled.train if example.source == "ocnli"]
        siblings = without(sibling_pairs(labelled, rng), self.held_out)
        rng.shuffle(siblings)
        examples = labelled + siblings[:SIBLINGS]
        if not file.exists():
            ours, theirs = Matcher.load(start).with_task("entailment"), inference_logits(SECOND_TEACHER, examples)
            with atomic(file) as draft:
                np.save(draft, joint_probabilities(ours, examples, theirs))
        soft = np.load(file)
        soft[np.arange(len(labelled)), [example.label for example in labelled]] += 1
        rows = zip(examples, (soft / soft.sum(1, keepdims=True)).tolist(), strict=True)
        examples = [example._replace(soft=tuple(row)) for example, row in rows]
        return examples[: len(labelled)], examples[len(labelled) :]

    def _kept(self, name: str, make: Callable[[], list[Example]]) -> list[Example]:
        file = self.work / f"{name}.json"
        if not file.exists():
            rows = sorted(example[:4] for example in without(make(), self.held_out))
            with atomic(file) as draft:
                draft.write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")
        return [Example(*row) for row in json.loads(file.read_bytes())]


def _drawn(examples: Sequence[Example], counts: dict[str, int], rng: random.Random) -> list[Example]:
    """So many labelled pairs of each set."""
    by_source = {source: [example for example in examples if example.source == source] for source in counts}
    return [example for source, count in counts.items() for example in rng.sample(by_source[source], count)]
