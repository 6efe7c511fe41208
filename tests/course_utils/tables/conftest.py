import pytest

from course_utils import read_table


@pytest.fixture
def read(tmp_path):
    """Return a function that saves text or bytes as a file, and reads that file with `read_table`."""

    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, **options)

    return read
