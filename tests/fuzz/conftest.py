"""Each test is one seed. STILLWORLD_TRIALS multiplies the seeds, and STILLWORLD_SEED is the first."""

import logging
import random
import signal
import warnings
from contextlib import contextmanager

import pytest

# Processor time, so a busy machine makes no difference. A kernel that never returns is faulthandler's to catch.
MOST_SECONDS_FOR_AN_INPUT = 30
_MOST_SHOWN = 6_000


class Hang(BaseException):
    """Not an Exception, so that nothing mistakes it for a fault of its own and carries on."""


def _give_up(*_):
    raise Hang(f"one input took over {MOST_SECONDS_FOR_AN_INPUT} s")


@pytest.fixture
def rng(seed):
    return random.Random(seed)


@pytest.fixture
def trying(seed, request, tmp_path_factory, caplog):
    """`with trying(input):` fails on any exception, warning, logged error or hang, and says what did it."""
    # Written first, since a failed check in a kernel ends the process.
    last = tmp_path_factory.getbasetemp() / "last-input"

    @contextmanager
    def attempt(given):
        heading = f"{request.node.nodeid}, again with STILLWORLD_SEED={seed}"
        last.write_text(f"{heading}\n{given!a}\n")
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS_FOR_AN_INPUT)
        try:
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                yield
            assert not [each.getMessage() for each in caplog.records if each.levelno >= logging.ERROR]
        except BaseException as error:
            error.add_note(f"{heading}\nthe input: {ascii(given)[:_MOST_SHOWN]}")
            raise
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    before = signal.signal(signal.SIGVTALRM, _give_up)
    yield attempt
    signal.signal(signal.SIGVTALRM, before)
