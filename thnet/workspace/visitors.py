"""What one visitor keeps: their choices, their own words and their lexicon tables."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from thnet.knowledge.lexicon import Words
from thnet.knowledge.sources import load_lexicon
from thnet.paths import data_folder
from thnet.records import Record

_UNSAFE_IN_A_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


class Choices(Record):
    """What the sidebar is set to. An empty field was never chosen."""

    FORMAT = 2

    language: str = ""
    model: str = ""
    task: str = ""
    lexicon: str = ""  # "openhownet", or the name of one of the visitor's tables

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        return dict(fields["content"])


class OwnWords(Record):
    FORMAT = 2

    words: Words

    @classmethod
    def upgrade(cls, fields: dict[str, Any], stored_format: int) -> dict[str, Any]:
        return {"words": fields["content"]}


@dataclass(frozen=True)
class VisitorStore:
    """Every call reads the files anew, and changes them under a lock, so that two tabs lose nothing."""

    identity: str

    @property
    def folder(self) -> Path:
        return data_folder().absolute() / "visitors" / self.identity

    def choices(self) -> Choices:
        """A damaged file counts as no choices: a few clicks restore them."""
        return Choices.load_or_none(self.folder / "choices.json") or Choices()

    def save_choices(self, choices: Choices) -> None:
        choices.save(self.folder / "choices.json")

    def words(self) -> Words:
        path = self.folder / "words.json"
        return OwnWords.load(path).words if path.exists() else {}

    def add_words(self, words: Words) -> None:
        """A word that is already there is replaced."""
        with self._lock():
            self._save_words({**self.words(), **words})

    def remove_words(self, removed: Collection[str]) -> None:
        with self._lock():
            self._save_words({word: meaning for word, meaning in self.words().items() if word not in removed})

    def lexicons(self) -> list[str]:
        return sorted(path.name for path in (self.folder / "lexicons").glob("*"))

    def lexicon_path(self, name: str) -> Path:
        return self.folder / "lexicons" / _file_name(name)

    def add_lexicon(self, source: Path, name: str) -> str:
        """Keep a copy of a table of words and sememes, in place of any of that name. Returns the name that it got."""
        target = self.lexicon_path(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            copy = shutil.copyfile(source, Path(scratch, target.name))
            load_lexicon(copy)  # Under its own name, which an error then gives.
            copy.replace(target)
        return target.name

    def delete_lexicon(self, name: str) -> None:
        self.lexicon_path(name).unlink(missing_ok=True)

    def _save_words(self, words: Words) -> None:
        OwnWords(words=words).save(self.folder / "words.json")

    def _lock(self) -> FileLock:
        return FileLock(self.folder / ".lock")


def _file_name(name: str) -> str:
    """An upload's name as a plain file name. It always has a suffix, so that no table is called `openhownet`."""
    safe = Path(_UNSAFE_IN_A_NAME.sub("_", name).strip(". ") or "lexicon")
    return safe.stem[:60] + (safe.suffix[:10] or ".csv")
