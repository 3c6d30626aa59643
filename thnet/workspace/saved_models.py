"""The user's own models: keeping one under a name, packing it and deleting it."""

from __future__ import annotations

import io
import shutil
import uuid
import zipfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from thnet.inference.catalogue import SHIPPED, list_models, user_model_folder
from thnet.inference.checkpoint import Checkpoint
from thnet.inference.runtime import forget
from thnet.messages import THNetError
from thnet.paths import atomic
from thnet.workspace.jobs.store import detach_model


def saved_models() -> list[str]:
    return [name for name in list_models() if name not in SHIPPED]


def save_model(source: Path, name: str) -> None:
    """Copy a checkpoint among the user's models. A name that is taken, in any case, is refused."""
    target = user_model_folder(name)
    Checkpoint.open(source)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / ".lock"):
        if name.casefold() in {path.name.casefold() for path in target.parent.iterdir()}:
            raise THNetError("There is already a model called “{name}”. Choose another name.", name=name)
        detach_model(name)
        with atomic(target) as draft:
            shutil.copytree(source, draft)


def model_archive(folder: Path, name: str) -> bytes:
    """A ZIP file that unpacks to a checkpoint folder called `name`."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, f"{name}/{file.name}")
    return content.getvalue()


def delete_model(name: str) -> None:
    """It leaves the list in one step, so that no page finds half of it. Jobs keep their own copies."""
    folder = user_model_folder(name)
    if folder.is_dir():
        detach_model(name)
        with suppress(THNetError):  # A damaged model can be deleted too.
            forget(Checkpoint.open(folder))
        shutil.rmtree(folder.rename(folder.with_name(f".{uuid.uuid4().hex}")))
