"""The model-labelled sentences in written/.

A line holds wordings of one meaning or intent, joined by " = ". The lines of a block differ in meaning, in like words.
"""

from __future__ import annotations

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from thnet.analysis.tuned_pairs import bare_form
from thnet.training.examples import Example, pair_key

Line = list[str]
Block = list[Line]

FOLDER = Path(__file__).parents[1] / "written"
DEV_TRADES = ("courier", "hospital", "housing_fund", "saas")
_DEV_BLOCKS = 12  # One block in so many, of each kind


@dataclass(frozen=True)
class Written:
    """Blocks by the name of their file."""

    paraphrases: dict[str, list[Block]]
    kinds: dict[str, list[Block]]
    trades: dict[str, list[Block]]
    dev_kinds: dict[str, list[Block]]
    dev_trades: dict[str, list[Block]]

    @classmethod
    def read(cls, held_out: Sequence[Example]) -> Written:
        """Leaves out each sentence of a held-out pair, since any two sentences of a lesson may be compared."""
        banned = {text for example in held_out for text in pair_key(*example.pair)}
        kinds, trades = read_blocks("kinds", banned), read_blocks("intents", banned)
        return cls(
            paraphrases=read_blocks("paraphrases", banned),
            kinds={name: [block for block in blocks if not _is_dev(block)] for name, blocks in kinds.items()},
            trades={name: blocks for name, blocks in trades.items() if name not in DEV_TRADES},
            dev_kinds={name: [block for block in blocks if _is_dev(block)] for name, blocks in kinds.items()},
            dev_trades={name: trades[name] for name in DEV_TRADES},
        )


def read_blocks(folder: str, banned: Collection[str] = ()) -> dict[str, list[Block]]:
    def block_of(text: str) -> Block:
        lines = [[one for one in line.split(" = ") if bare_form(one) not in banned] for line in text.splitlines()]
        return [line for line in lines if line]

    found = {}
    for file in sorted((FOLDER / folder).glob("*.txt")):
        blocks = map(block_of, file.read_text(encoding="utf-8").strip().split("\n\n"))
        found[file.stem] = [block for block in blocks if block]
    return found


def all_blocks(files: dict[str, list[Block]]) -> list[Block]:
    return [block for blocks in files.values() for block in blocks]


def _is_dev(block: Block) -> bool:
    return zlib.crc32(block[0][0].encode()) % _DEV_BLOCKS == 0
