from contextlib import ExitStack, closing

import pytest

from pbp.store.database import Database
from tests.bot.harness import Live
from tests.real.conftest import postgres  # noqa: F401


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.real)])
def url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'pbp.sqlite'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def connect(url):
    """Each call opens the database anew, as another process would."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Database.open(url)))


@pytest.fixture
def live(connect, tmp_path):
    live = Live(tmp_path)
    live.bot.close()
    live.bot, live.database = None, connect()
    live.restart()
    return live
