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


class THNetError(Exception):
    """A fault that the user can mend. The message names the file, row or column, and the mend."""

    def __init__(self, template: str | Message, /, **values: Any) -> None:
        self.message = template if isinstance(template, Message) else Message(template, **values)
        super().__init__(self.message)
