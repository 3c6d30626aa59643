from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thnet.language import in_language, t
from thnet.messages import Message, THNetError
from thnet.records import Record


@dataclass(frozen=True)
class Stage:
    title: Message
    sizes: tuple[int, ...]


class Note(Record):
    FORMAT = 3

    text: str
    stage: Stage | None = None
    by_row: dict[int, Message] = {}  # noqa: RUF012
    extra: Any = None

    @classmethod
    def upgrade(cls, fields, stored_format):
        return {"words": [fields["word"]]} if stored_format == 1 else {"text": " ".join(fields["words"])}


def test_messages_dataclasses_and_numpy_values_come_back(tmp_path):
    nested = Message("Row {row}", row=Message("Scoring"))
    note = Note(text="\udcb2.csv", stage=Stage(Message("Scoring"), (1, 2)), by_row={3: nested}, extra=[np.int64(4)])
    note.save(tmp_path / "new" / "note.json")
    loaded = Note.load(tmp_path / "new" / "note.json")
    assert loaded == note
    assert in_language(lambda: t(loaded.stage.title), "zh")() != "Scoring"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text())
def test_any_text_stays_the_same(text):
    assert Note.from_json(Note(text=text).to_json(), name="note").text == text


@pytest.mark.parametrize(
    "stored", ['{"format": 1, "word": "钱"}', '{"format_version": 1, "word": "钱"}', '{"format": 2, "words": ["钱"]}']
)
def test_an_old_format_is_upgraded_step_by_step(stored):
    assert Note.from_json(stored, name="note") == Note(text="钱")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "cannot be read"),
        (b'{"format": 3, "te', "is damaged"),
        (b"\xff\xfe\x00", "is damaged"),
        (b"[1]", "is damaged"),
        (b'{"text": "a"}', "is damaged"),
        (b'{"format": 3, "text": 5}', "is damaged"),
        (b'{"format": 1}', "is damaged"),
        (b'{"format": 4, "text": "a"}', "newer THNet"),
    ],
)
def test_an_error_names_the_file_and_the_mend(tmp_path, content, complaint):
    if content is not None:
        (tmp_path / "note.json").write_bytes(content)
    with pytest.raises(THNetError, match=f"note.json.*{complaint}"):
        Note.load(tmp_path / "note.json")
    assert Note.load_or_none(tmp_path / "note.json") is None
