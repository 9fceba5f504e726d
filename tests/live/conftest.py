import pytest

from hubbub.live import following
from hubbub.live.store import Store


@pytest.fixture
def path(tmp_path):
    return tmp_path / "acme.hubbub"


@pytest.fixture
def store(path):
    with Store(path, create=True) as store:
        yield store


@pytest.fixture(autouse=True)
def brief_waits(monkeypatch):
    monkeypatch.setattr(following, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(following, "FIRST_LIMIT_WAIT", 0.01)
    monkeypatch.delenv("HUBBUB_NOTIFY", raising=False)
