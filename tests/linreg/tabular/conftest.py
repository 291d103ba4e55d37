import pytest

import linreg


@pytest.fixture
def read_text(tmp_path):
    """A function that calls `read_csv` on a file with the given text."""

    def write_and_read(text, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode())
        return linreg.read_csv(path, **options)

    return write_and_read
