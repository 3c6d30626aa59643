"""A file that can be read in two ways."""

from __future__ import annotations

from typing import Literal

from thnet.messages import Message, THNetError

Option = Literal["header", "multiline"]


class HintedError(THNetError):
    """command_hint: a further sentence that names options. Pages show the message alone."""

    def __init__(self, message: Message, *, command_hint: str = "") -> None:
        super().__init__(message)
        self.command_hint = command_hint

    def __str__(self) -> str:
        return f"{self.message} {self.command_hint}".rstrip()


class Doubt(HintedError):
    """The user has to say how the file is read, by setting a yes-or-no option of `open_table`."""

    def __init__(self, message: Message, option: Option = "header") -> None:
        super().__init__(message, command_hint=f"Say which with --{option} or --no-{option}.")
        self.option = option
