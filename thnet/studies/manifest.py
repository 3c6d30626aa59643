"""A study's folder: where its files lie, and what its runs were made from."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from thnet.inference.catalogue import SHIPPED
from thnet.messages import Message
from thnet.records import Record
from thnet.studies.planning import StudyRun
from thnet.studies.request import StudyRequest

RUNS, TABLE, SETTINGS = "runs", "results.csv", "settings.json"
CANNOT_RESUME = Message(
    "An earlier THNet began this study and held out other pairs than this one would, so it cannot go on. Its finished "
    "runs are kept. Start a new study for more."
)


class Manifest(Record):
    """It holds none of the text."""

    FORMAT = 2

    fingerprint: str  # Of the pairs on each side, the model and the settings
    request: StudyRequest
    name: str
    train_pairs: int
    lengths: list[int]  # Of each test pair
    majority: list[int]  # 1 where a test pair has the commonest class of the training pairs
    split_by_hash: bool = True
    surely_held_out: bool = True  # False if the starting model may have been tuned on test pairs

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        """Format 1 drew its test pairs at random, whatever the starting model had seen."""
        return fields | {"split_by_hash": False, "surely_held_out": Path(fields["request"]["model"]).name in SHIPPED}


def manifest_file(folder: Path) -> Path:
    return folder / RUNS / "study.json"


def run_file(folder: Path, run: StudyRun) -> Path:
    return folder / RUNS / f"{run.name}.json"
