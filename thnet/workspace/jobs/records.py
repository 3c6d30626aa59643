"""The records in a job's folder."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field

from thnet.messages import Message
from thnet.records import Record
from thnet.workspace.model_setup import ModelSetup

State = Literal["queued", "running", "done", "failed", "cancelled", "interrupted"]

_KINDS_OF_FORMAT_1 = {
    "score_upload": "batch",
    "write_download": "batch-download",
    "match_upload": "match",
    "group_upload": "dedupe",
    "run_ablation": "study",
    "run_fine_tuning": "fine-tuning",
}


class Spec(Record):
    """What was asked for. It is written once."""

    FORMAT = 2

    kind: str  # A key of `KINDS`
    parameters: dict[str, Any]
    setups: list[ModelSetup]  # With names only. `Job.setups` adds where the job's own copies lie.
    title: str | Message
    queue: str
    owner: str  # A digest, so that the folder does not give away the visitor's identity.
    created: float

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        """Format 1 names the job's function, and each kind keeps its model in another place among the parameters."""
        kind = _KINDS_OF_FORMAT_1[fields["kind"].partition(":")[2]]
        parameters = fields["parameters"]
        if kind == "batch":
            words = parameters["words"]
            setups = [ModelSetup(model["name"], model["task"], words) for model in parameters["models"]]
        elif kind == "batch-download":
            setups = []
        else:
            chosen = parameters.get("request") or parameters.get("options") or parameters
            setups = [ModelSetup(chosen["model"], chosen["task"], chosen["words"])]
        for options in _table_options(parameters):
            options["old_rules"] = True  # The stored results belong to the rows as they were read then.
        return fields | {"kind": kind, "setups": setups}


def _table_options(parameters: dict[str, Any]) -> list[dict[str, Any]]:
    """Wherever parameters of format 1 say how a file is read."""
    lists = [parameters[role]["options"] for role in ("questions", "faq", "sentences") if role in parameters]
    pairs = [parameters["table"]] if "table" in parameters else []
    return [*lists, *pairs, *parameters.get("reading", {}).values()]


class Status(Record):
    state: State
    stage: Message | None = None
    done: float = 0
    total: float | None = None
    rate: float | None = None  # Units of `done` a second, in this stage.
    seconds: float = 0  # Spent running.
    error: Message | None = None
    result: dict[str, Any] = Field(default_factory=dict)  # What the job's function returned.

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def seconds_left(self) -> float | None:
        return max(self.total - self.done, 0) / self.rate if self.total and self.rate else None

    def ended(self, state: State, **changes: Any) -> Status:
        return self.model_copy(update={"state": state, **changes})
