import pytest

from . import flaskbb as forum_server
from . import postgres as database_server


@pytest.fixture(scope="session")
def flaskbb(tmp_path_factory):
    """A fresh forum, shared by the run: each test opens a topic of its own."""
    with forum_server.running(tmp_path_factory.mktemp("flaskbb")) as forum:
        yield forum


@pytest.fixture(scope="session")
def postgres():
    """A fresh server, shared by the run: each test makes a database of its own."""
    with database_server.running() as server:
        yield server
