import pytest
import responses

from .fakes import all_fakes


@pytest.fixture
def serve():
    """Puts a fake forum on the network's place, and returns it."""
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:

        def start(forum):
            forum.serve(mock)
            return forum

        yield start


@pytest.fixture(params=all_fakes(), ids=lambda fake: fake.__name__.removeprefix("Fake"))
def forum(request, serve):
    return serve(request.param())


@pytest.fixture
def bot(forum):
    return forum.adapter()
