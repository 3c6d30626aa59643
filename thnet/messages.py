"""Text meant for users: an English template and its values, kept apart so that it can be translated."""

from __future__ import annotations

from typing import Any


class Message:
    """A `str.format` template with its values. A value may itself be a `Message`."""

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash(self.template)


class Wording(str):
    """A message as English text, for JSON and tables, that can still be translated."""

    message: Message

    @classmethod
    def of(cls, message: Message) -> Wording:
        text = cls(message)
        text.message = message
        return text


class THNetError(Exception):
    """A fault that the user can mend. The message names the file, row or column, and the mend.

    command_hint: a further sentence that names options. Pages show the message alone.
    """

    def __init__(self, template: str | Message, /, *, command_hint: str = "", **values: Any) -> None:
        self.message = template if isinstance(template, Message) else Message(template, **values)
        self.command_hint = command_hint
        super().__init__(self.message)

    def __str__(self) -> str:
        return f"{self.message} {self.command_hint}".rstrip()
