import pytest

from thnet.tables.reader import open_table


@pytest.fixture
def read(tmp_path):
    """`read(text or bytes, name, **options)` gives the table of a file with that content."""

    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return open_table(tmp_path / name, **options)

    return read


@pytest.fixture(scope="session")
def cells():
    """`cells(table)` gives the text of every row."""
    return lambda table: [[row.text(index) for index in range(len(table.columns))] for row in table.rows()]
