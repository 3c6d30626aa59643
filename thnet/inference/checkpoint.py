"""The checkpoint folder: everything that a trained model needs, readable without torch or a network."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from thnet.knowledge.lexicon import Lexicon
from thnet.knowledge.sources import NAMED_LEXICONS, load_lexicon
from thnet.messages import THNetError
from thnet.model.config import NetworkConfig, Task
from thnet.model.inputs import Inputs
from thnet.paths import atomic, readable_name
from thnet.text.segmenter import Segmenter

FORMAT_VERSION = 2  # Format 1 lacks `exact_facts`, `graded` and `same_as`, whose defaults are what it meant.
CONFIG, WEIGHTS, VOCABULARY, WORDS = "config.json", "weights.safetensors", "vocabulary.json", "words.json"
HISTORY, CARD = "history.json", "README.md"


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: NetworkConfig
    segmenter: str
    lexicon_name: str
    lexicon_checksum: str
    checksums: dict[str, str]  # SHA-256 by file name

    @classmethod
    def open(cls, folder: Path) -> Checkpoint:
        if not (folder / CONFIG).is_file():
            raise THNetError("{folder} is not a THNet checkpoint: it has no config.json.", folder=str(folder))
        try:
            stored = json.loads((folder / CONFIG).read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise THNetError("{folder} was saved by a newer THNet. Upgrade THNet to open it.", folder=str(folder))
            config, lexicon = NetworkConfig.from_dict(stored["network"]), stored["lexicon"]
            checksums = {name: stored["checksums"][name] for name in (WEIGHTS, VOCABULARY, WORDS, HISTORY)}
            if stored["checksums"]["network"] != _network_checksum(stored["network"]):
                raise _damaged(folder, CONFIG)
            return cls(folder, config, stored["segmenter"], lexicon["name"], lexicon["checksum"], checksums)
        except (ValueError, KeyError, TypeError) as error:
            raise _damaged(folder, CONFIG) from error

    @property
    def name(self) -> str:
        return readable_name(self.folder.resolve().name)

    def task(self, name: str) -> Task:
        tasks = {task.name: task for task in self.config.tasks}
        if name not in tasks:
            known = ", ".join(tasks)
            raise THNetError("{model} has no task “{task}”. It has: {known}.", model=self.name, task=name, known=known)
        return tasks[name]

    def read(self, name: str) -> bytes:
        """One of the files, checked against its checksum."""
        path = self.folder / name
        content = path.read_bytes() if path.is_file() else b""
        if hashlib.sha256(content).hexdigest() != self.checksums[name]:
            raise _damaged(self.folder, name)
        return content

    def history(self) -> dict[str, Any]:
        """How it was trained: `settings`, `data`, `parameters`, `dev` figures, and the `points` of the curves."""
        return dict(json.loads(self.read(HISTORY)))

    def card(self) -> str:
        """The model card, in Markdown."""
        path = self.folder / CARD
        if not path.is_file():
            raise _damaged(self.folder, CARD)
        return path.read_text(encoding="utf-8", errors="replace")

    def inputs(self, *, lexicon: str | Path | None = None) -> Inputs:
        """The segmenter, vocabulary and lexicon that the network was trained with, unless `lexicon` names another."""
        words = json.loads(self.read(WORDS))
        source = load_lexicon(lexicon) if lexicon else self._own_lexicon(words)
        chosen = replace(source, own=words["own"], same_as=words.get("same_as", {}))
        tokenizer = Tokenizer.from_buffer(self.read(VOCABULARY))
        return Inputs(self.config, Segmenter(self.segmenter, words["segmenter"]), tokenizer, chosen)

    def _own_lexicon(self, words: dict[str, Any]) -> Lexicon:
        if table := words["table"]:
            source = Lexicon(self.lexicon_name, self.lexicon_checksum, **table)
        else:
            source = load_lexicon(self.lexicon_name)
        if source.checksum != self.lexicon_checksum:
            raise THNetError(
                "{folder} was trained with another version of the lexicon {name}. Reinstall THNet's exact "
                "requirements.",
                command_hint=f"Or pass --lexicon {self.lexicon_name} to use this version all the same.",
                folder=str(self.folder),
                name=self.lexicon_name,
            )
        return replace(source, added=words["added"], opposites=words["opposites"])


def write_checkpoint(folder: Path, inputs: Inputs, *, weights: bytes, history: Mapping[str, Any], card: str) -> None:
    """Write the whole folder, or nothing."""
    require_replaceable(folder)
    lexicon = inputs.lexicon
    table = {"packed": lexicon.packed, "sememes": lexicon.sememes, "counts": lexicon.counts}
    words = {
        "segmenter": inputs.segmenter.words,
        "added": lexicon.added,
        "own": lexicon.own,
        "same_as": lexicon.same_as,
        "opposites": lexicon.opposites,
        "table": None if lexicon.name in NAMED_LEXICONS else table,  # The user's file may move or change.
    }
    files = {
        WEIGHTS: weights,
        VOCABULARY: inputs.tokenizer.to_str().encode(),
        WORDS: _json(words),
        HISTORY: _json(history),
    }
    config = {
        "format_version": FORMAT_VERSION,
        "network": asdict(inputs.config),
        "segmenter": inputs.segmenter.name,
        "lexicon": {"name": lexicon.name, "checksum": lexicon.checksum},
        "checksums": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        | {"network": _network_checksum(asdict(inputs.config))},
    }
    with atomic(folder) as draft:
        draft.mkdir()
        for name, content in (files | {CONFIG: _json(config, indent=2), CARD: card.encode()}).items():
            (draft / name).write_bytes(content)


def require_replaceable(folder: Path) -> None:
    """Refuse a path that holds anything but a checkpoint, since writing there would delete it."""
    own = {CONFIG, WEIGHTS, VOCABULARY, WORDS, HISTORY, CARD}
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or names - own or (names and WORDS not in names):
        raise THNetError("{folder} holds other files than a checkpoint's. Choose a new folder.", folder=str(folder))


def _network_checksum(network: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(network, sort_keys=True).encode()).hexdigest()


def _json(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode()


def _damaged(folder: Path, name: str) -> THNetError:
    return THNetError(
        "The checkpoint {folder} is damaged: {file} is missing, cut short or changed. Copy or train it again.",
        folder=str(folder),
        file=name,
    )
