from functools import partial

import pytest

from tests.bot.harness import Live


@pytest.fixture
def start(tmp_path):
    return partial(Live, tmp_path)


@pytest.fixture
def live(start):
    return start()
