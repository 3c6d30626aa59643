"""A file that can be read in two ways."""

from __future__ import annotations

from typing import Literal

from thnet.messages import Message, THNetError

Option = Literal["header", "multiline"]


class Doubt(THNetError):
    """The user has to say how the file is read, by setting a yes-or-no option of `open_table`."""

    def __init__(self, message: Message, option: Option = "header") -> None:
        super().__init__(message, command_hint=f"Say which with --{option} or --no-{option}.")
        self.option = option
