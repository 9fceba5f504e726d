import json

import polars as pl
import pytest

from hubbub.files import Reader


@pytest.fixture
def read(tmp_path):
    """Save some content under a name, and return its posts and the account of reading it."""

    def read(content, name="posts.csv", **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = Reader(path, **options)
        return pl.concat(reader, how="diagonal_relaxed"), reader.account

    return read
