from contextlib import ExitStack
from functools import cache

import pytest

from tests.support.browsers import chromium
from tests.support.servers import serving

_running = ExitStack()


@cache
def _started():
    _running.callback(_started.cache_clear)
    return _running.enter_context(chromium())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """Playwright's event loop would upset a Trio test, so the browser lasts only while the tests are this folder's."""
    try:
        return (yield)
    finally:
        if nextitem is None or nextitem.path.parent != item.path.parent:
            _running.close()


@pytest.fixture(scope="module")
def browser():
    return _started()


@pytest.fixture(scope="module")
def flat(browser, tmp_path_factory):
    """A bare world at Y = 10."""
    with serving(tmp_path_factory.mktemp("flat"), "--terrain", "flat") as server:
        yield server
