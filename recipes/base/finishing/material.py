"""All that the finishing run learns from, and how much of each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import numpy as np
from joblib import Memory

from recipes.base.contrasts.generate import contrast_examples
from recipes.base.finishing import drills, teachers
from recipes.base.finishing.clauses import joined_blocks, traded_facts
from recipes.base.finishing.course import Source
from recipes.base.finishing.idioms import idiom_blocks
from recipes.base.finishing.pairing import balanced_pairs, labelled, some, unrelated_pairs
from recipes.base.finishing.plan import Plan
from recipes.base.finishing.variants import Variants
from recipes.base.finishing.written import Block, Written, all_blocks
from recipes.base.sets import LabelledSets
from recipes.public import TASK_OF, read_cinlid, read_rows, read_stsb, soft_example
from thnet.inference.checkpoint import WEIGHTS, Checkpoint
from thnet.model.inputs import Inputs
from thnet.training.examples import Example, without


class Material:
    """The slow parts are kept in `work`, under a hash of what they were made from."""

    def __init__(self, sets: LabelledSets, start: Checkpoint, inputs: Inputs, plan: Plan, work: Path) -> None:
        self.sets, self.start, self.inputs, self.plan = sets, start, inputs, plan
        self._kept = Memory(work / start.checksums[WEIGHTS][:16], verbose=0).cache
        self.held_out = list(sets.held_out)
        for split in ("dev", "test"):
            self.held_out += read_stsb(sets.folder, split) + read_cinlid(sets.folder, split)
        self.written = Written.read(self.held_out)
        self.dev = sets.dev + read_stsb(sets.folder, "dev") + _written_dev(self.written)
        self.held_out += self.dev

        self.graded = without(read_stsb(sets.folder, "train"), self.held_out)
        self.replayed = {
            name: self._kept(teachers.as_judged_by)(start.folder, some(sets.train[name], count, Random(0)))
            for name, count in plan.replayed.items()
        }
        imitated = self.graded + [e for name, count in plan.imitated.items() for e in self.replayed[name][:count]]
        texts = list(dict.fromkeys(text for example in imitated for text in example.pair))
        vectors = self._kept(teachers.sentence_vectors)(plan.encoder, texts)
        turned = self._kept(teachers.turned_towards)(start.folder, texts, vectors)
        self._teacher_vectors = dict(zip(texts, vectors, strict=True))
        self.vectors = dict(zip(texts, turned, strict=True))

    def sources(self) -> list[Source]:
        variants = Variants(self.inputs.segmenter)
        kinds, paraphrases = all_blocks(self.written.kinds), all_blocks(self.written.paraphrases)
        short = [block for block in kinds + paraphrases if len(block[0][0]) <= 18]
        idioms = without(read_cinlid(self.sets.folder, "train"), self.held_out)
        held_out_words = {text for example in self.held_out if example.source == "cinlid" for text in example.pair}

        def meanings(draw_block: Callable[[Random], Block], turns: float) -> Source:
            weights = {"general": 1.0, "intent": 0.3, "similarity": 0.15}
            return Source(drills.from_blocks(draw_block, variants), turns, weights, grouping=0.1)

        def replay(name: str, turns: float, anchoring: float = 0) -> Source:
            judged = [example for example in self.replayed[name] if max(example.soft) < 1]  # Not settled by a rule
            pool = [[example, *self._further_answers(example)] for example in judged]
            weights = {TASK_OF[name]: self.plan.replay_weight, "intent": 0.4, "similarity": 0.5}
            return Source(drills.from_pairs(pool), turns, weights, copied=TASK_OF[name], anchoring=anchoring)

        def pairs(examples: Sequence[Example]) -> drills.Draw:
            return drills.from_pairs([[example] for example in examples])

        intents = {"intent": 1.5, "similarity": 0.15, "general": 0.2}
        return [
            Source(drills.from_trades(self.written.trades, variants), 15, intents, grouping=0.4),
            Source(pairs(self.graded), 8, {"similarity": 3.0}, ranking=0.03),
            meanings(lambda rng: rng.choice(kinds), 17),
            meanings(lambda rng: rng.choice(paraphrases), 8),
            meanings(idiom_blocks(held_out_words), 4),
            meanings(lambda rng: variants.near_names(rng.choice(rng.choice(short))[:2], rng), 2.5),
            meanings(lambda rng: drills.typo_block(rng.choice(short), variants, rng), 1.5),
            meanings(traded_facts, 1),
            meanings(lambda rng: joined_blocks(short, rng), 2.5),
            meanings(drills.question_blocks(read_rows(self.sets.folder, "kgclue", "questions")), 1.5),
            Source(pairs(idioms), 3, {"general": 0.7}),
            Source(pairs(self._contrasts()), 3, {"general": 1.0}),
            replay("lcqmc", 10),
            replay("bq", 10),
            replay("afqmc", 7, anchoring=5),
            replay("ocnli", 9),
            replay("pawsx", 10, anchoring=20),
        ]

    def _contrasts(self) -> list[Example]:
        sentences = [text for name in ("lcqmc", "ocnli") for example in self.replayed[name] for text in example.pair]
        return list(self._kept(contrast_examples)(sentences, self.plan.contrasts))

    def _further_answers(self, example: Example) -> list[Example]:
        """What a replayed pair teaches the new tasks."""
        further = []
        if example.source in ("lcqmc", "bq"):
            further.append(soft_example(*example.pair, (example.label + example.soft[1]) / 2, "intent"))
        if example.source != "pawsx" and all(text in self._teacher_vectors for text in example.pair):
            cosine = float(self._teacher_vectors[example.first] @ self._teacher_vectors[example.second])
            further.append(soft_example(*example.pair, float(np.interp(cosine, (0.15, 1), (0, 0.92))), "similarity"))
        return further


def _written_dev(written: Written) -> list[Example]:
    """Balanced pairs. Of a trade's different pairs, half are near intents and half are any two."""
    rng, dev = Random(0), []
    for name, blocks in written.dev_kinds.items():
        for block in blocks:
            for same, pairs in zip((1, 0), balanced_pairs(block, rng, most=3), strict=True):
                dev += labelled(pairs, {"general": same}, f"written {name.partition('_')[0]}")
    for blocks in written.dev_trades.values():
        for block in blocks:
            same_intent, near = balanced_pairs(block, rng, most=80)
            different = some(near, len(near) // 2, rng) + unrelated_pairs(blocks, len(near) // 2, rng)
            dev += labelled(same_intent, {"intent": 1}, "written intents")
            dev += labelled(different, {"intent": 0}, "written intents")
    return dev
