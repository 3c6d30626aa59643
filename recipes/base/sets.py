"""The labelled sets that both parts of the recipe learn from, and the pairs that neither may see."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from recipes.public import TASK_OF, read_public
from thnet.tables.pairs import read_pairs
from thnet.training.examples import examples_of, without

BEHAVIOUR, REWORDING = (Path(__file__).parents[2] / "benchmarks" / name for name in ("behaviour", "rewording"))
SUITES = (BEHAVIOUR, REWORDING)


class LabelledSets:
    """`held_out` has every dev and test pair of the public sets and the suites, and the pairs in `hold_out`."""

    def __init__(self, folder: Path, hold_out: Sequence[Path] = ()) -> None:
        public = [read_public(folder, name) for name in TASK_OF]
        self.folder = folder
        self.public = {data.name: data for data in public}
        self.tasks = tuple(dict.fromkeys(data.tasks[0] for data in public))
        self.dev = [example for data in public for example in data.dev]
        for suite in SUITES:
            self.dev += examples_of(read_pairs(suite / "dev.tsv"), "general", suite.name)
        self.held_out = self.dev + [example for data in public for example in data.test]
        for file in [*hold_out, *(suite / "test.tsv" for suite in SUITES)]:
            self.held_out += examples_of(read_pairs(file), "general")
        self.train = {data.name: without(data.train, self.held_out) for data in public}

    def short_sentences(self) -> list[str]:
        """The training sentences of every set but PAWS-X."""
        examples = (example for name, train in self.train.items() if name != "pawsx" for example in train)
        return list(dict.fromkeys(text for example in examples for text in example.pair))
