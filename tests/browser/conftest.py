import pytest

from tests.support.browsers import chromium
from tests.support.servers import serving


@pytest.fixture(scope="module")
def browser():
    """By module, since Playwright's event loop would upset a Trio test that ran while it was open."""
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def flat(browser, tmp_path_factory):
    """A bare world at Y = 10."""
    with serving(tmp_path_factory.mktemp("flat"), "--terrain", "flat") as server:
        yield server
