import pytest

from tests.support.halls import Venue
from tests.support.servers import serving


@pytest.fixture(scope="session")
def flat_server(tmp_path_factory):
    """Shared, so a test uses names and chunks of its own, and leaves the clock running at speed 1."""
    with serving(
        tmp_path_factory.mktemp("flat"), "--terrain", "flat", "--seed", 5, "--name", "A <b>"
    ) as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def venue(caplog):
    """Flat ground at Y = 10, served with no sockets."""
    yield Venue()
    assert [record for record in caplog.get_records("call") if record.exc_info] == []
