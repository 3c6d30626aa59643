"""Finding a checkpoint by name."""

from __future__ import annotations

import re
from pathlib import Path

from thnet.messages import THNetError
from thnet.paths import BUNDLE, data_folder

DEFAULT_MODEL = "base"
SHIPPED = (DEFAULT_MODEL, "paper")

_NAME = re.compile(r"\w(?:[\w \-.()]{0,58}[\w)])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def list_models() -> list[str]:
    """The shipped models, then those that the user saved."""
    saved = (config.parent.name for config in (data_folder() / "models").glob("*/config.json"))
    return [*SHIPPED, *sorted(name for name in saved if _is_free_name(name))]


def user_model_folder(name: str) -> Path:
    """Where the user's model of this name is, or would be, kept."""
    if not _is_free_name(name):
        raise THNetError(
            "“{name}” cannot name a model. Use up to 60 letters, digits, spaces and hyphens, and not base or paper.",
            name=name[:80],
        )
    return data_folder() / "models" / name


def find_model(model: str | Path) -> Path:
    """The folder of a shipped model, of one that the user saved, or the given folder itself."""
    if isinstance(model, str) and model in SHIPPED:
        return BUNDLE / "checkpoints" / model
    if isinstance(model, str) and model in list_models() and not Path(model, "config.json").is_file():
        return user_model_folder(model)
    if Path(model).is_dir():
        return Path(model)
    raise THNetError(
        "There is no model called “{name}”. Give a checkpoint folder, or one of: {known}.",
        name=str(model),
        known=", ".join(list_models()),
    )


def _is_free_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and name.lower() not in SHIPPED and not _WINDOWS_DEVICE.fullmatch(name)
