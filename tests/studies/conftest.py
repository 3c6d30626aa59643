import pytest

from thnet.tables.writer import write_table
from thnet.training.labelled import LabelledFile, read_labelled


@pytest.fixture
def labelled_of(tmp_path):
    """`labelled_of(train=rows, test=rows)` writes real files and reads them back."""

    def read(**splits):
        for split, rows in splits.items():
            write_table(tmp_path / f"{split}.csv", ["sentence1", "sentence2", "label"], [row[:3] for row in rows])
        return read_labelled({split: LabelledFile(tmp_path / f"{split}.csv", {}) for split in splits})

    return read
