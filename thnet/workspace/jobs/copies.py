"""A job's own copy of the saved model and the lexicon table that it started from.

The user may then delete either, or save another under its name, and the job neither fails nor changes.
"""

from __future__ import annotations

import os
import shutil
from dataclasses import replace
from pathlib import Path

from thnet.inference.catalogue import SHIPPED
from thnet.knowledge.sources import NAMED_LEXICONS
from thnet.paths import atomic
from thnet.workspace.model_setup import ModelSetup


def keep_copies(setup: ModelSetup, folder: Path) -> ModelSetup:
    """Copy into `folder` what the user could take away. Returns the setup with names in place of paths."""
    with atomic(folder) as draft:
        draft.mkdir()
        if setup.model not in SHIPPED:
            shutil.copytree(setup.model_folder(), draft / "model" / setup.model_name, copy_function=_link_or_copy)
        if setup.lexicon and setup.lexicon not in NAMED_LEXICONS:
            (draft / "lexicon").mkdir()
            _link_or_copy(setup.lexicon, draft / "lexicon" / Path(setup.lexicon).name)
    return replace(setup, model=setup.model_name, lexicon=setup.lexicon_name)


def mark_model_deleted(folder: Path) -> None:
    """An empty place for the copy, so that no later model of the same name stands in for it."""
    (folder / "model").mkdir(parents=True, exist_ok=True)


def with_copies(setup: ModelSetup, folder: Path) -> ModelSetup:
    """The setup that `keep_copies` returned, pointing at the copies."""
    if (folder / "model").is_dir():
        setup = replace(setup, model=str(folder / "model" / setup.model))
    if setup.lexicon and (folder / "lexicon").is_dir():
        setup = replace(setup, lexicon=str(folder / "lexicon" / setup.lexicon))
    return setup


def _link_or_copy(source: str, target: str | Path) -> None:
    """A hard link takes no time or space. It is as good as a copy, as THNet never changes a file in place."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
