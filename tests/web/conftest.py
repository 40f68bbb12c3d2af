from functools import partial

import pytest
import responses
from werkzeug.security import generate_password_hash

from pbp.setup import probe

from .support import Demo, Unscheduled


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """No request leaves the process, and nothing waits."""
    monkeypatch.setattr(probe, "look", partial(probe.look, pace=0))
    monkeypatch.setattr(
        "pbp.web.keys.generate_password_hash", partial(generate_password_hash, method="pbkdf2:sha256:1")
    )
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


@pytest.fixture
def demo():
    return Demo()


@pytest.fixture
def service(tmp_path):
    service = Unscheduled(tmp_path)
    yield service
    service.close()
