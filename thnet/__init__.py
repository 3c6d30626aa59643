"""THNet judges whether two Chinese sentences mean the same, and shows why."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from thnet.messages import THNetError

if TYPE_CHECKING:
    from thnet.inference.matcher import Matcher

__all__ = ["Matcher", "THNetError"]
__version__ = "1.2.0.dev0"

# ONNX Runtime reports usage to its makers unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `thnet --help` does not wait for NumPy.
    if name == "Matcher":
        from thnet.inference.matcher import Matcher

        return Matcher
    raise AttributeError(f"module 'thnet' has no attribute {name!r}")
