"""That the benchmarks of whole servers notice wrong answers, and count all of a server's time."""

import socket
import subprocess
import sys

import pytest
from attrs import evolve

from bench import npm, suite
from bench.cases import capacity
from bench.contest import Absent, Disagreement, Size
from bench.load import colyseus
from bench.load.peers import is_installed, node_server
from bench.load.roaming import Spell, require_right_view
from bench.load.usage import processor_s
from bench.load.watchers import WsAudience

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processor time is read from /proc")
needs_peers = pytest.mark.skipif(not is_installed(colyseus.PACKAGE), reason="the npm peers are not installed")

PLACES = {"me": (64, 64), "near": (-64, 200), "on the border": (257, 64), "far": (64, 300)}
IN_SIGHT = {name: PLACES[name] for name in ("me", "near")}


@pytest.mark.parametrize(
    ("seen", "complaint"),
    [
        ({"me": PLACES["me"]}, "does not see 1 of its 2"),
        (IN_SIGHT | {"far": PLACES["far"]}, "1 who are not"),
        (IN_SIGHT | {"near": (-64, 204)}, "4.0 m from"),
    ],
)
def test_a_wrong_view_of_the_crowd_is_caught(seen, complaint):
    require_right_view("me", IN_SIGHT, PLACES)
    require_right_view("me", IN_SIGHT | {"on the border": (255, 64)}, PLACES)
    with pytest.raises(Disagreement, match=complaint):
        require_right_view("me", seen, PLACES)


@needs_peers
def test_a_watcher_that_is_sent_something_else_is_caught():
    deltas = [b'{"delta":%d}' % number + b" " * 200 for number in range(10)]
    with node_server("corked-ws.js") as server:
        audience = WsAudience(2, deltas, server.port)
        assert audience.work(0) == 8 * 10 * 2
        cheated = audience._watchers[1]
        cheated.socket.close()
        cheated.socket, other_end = socket.socketpair()
        with other_end, cheated.socket, audience._source.socket, audience._watchers[0].socket:
            other_end.sendall(bytes(100_000))
            with pytest.raises(Disagreement, match="different deltas"):
                audience.work(0)


def test_the_time_of_threads_and_subprocesses_is_counted():
    spin = "import time\nwhile time.process_time() < 0.1: pass\n"
    lingering = spin + "print(flush=True); input()"
    program = (
        "import subprocess, sys, threading\n"
        f"thread = threading.Thread(target=exec, args=({spin!r},)); thread.start(); thread.join()\n"
        f"subprocess.run([sys.executable, '-S', '-c', {spin!r}])\n"
        f"subprocess.run([sys.executable, '-S', '-c', {lingering!r}])\n"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-S", "-c", program], stdin=pipe, stdout=pipe) as process:
        process.stdout.readline()
        used_s = processor_s(process.pid)
        process.communicate(b"\n")
    # The child that has ended is counted in whole hundredths.
    assert used_s >= 0.28


def test_the_largest_crowd_is_the_last_that_was_held_and_says_what_gave_out():
    held = Spell(length_s=1, server_s=0.5, load_s=0.1, answers_s=[0.01], lateness_s=[0.001])
    slow = evolve(held, answers_s=[0.06])
    for last, blamed in (
        (slow, "server"),
        (evolve(held, server_s=1), "server"),
        (evolve(slow, load_s=1), "clients"),
    ):
        reading = capacity.reading_of([capacity.Trial(1_000, held), capacity.Trial(2_000, last)])
        assert (reading.ours, reading.note.partition(".")[0]) == (1_000, f"The {blamed} gave out")


@pytest.mark.parametrize(("name", "absent"), [("move", 1), ("fanout", 2), ("crowd", 1)])
def test_without_the_npm_peers_our_rows_remain(monkeypatch, tmp_path, name, absent):
    monkeypatch.setattr(npm, "PEERS", tmp_path)
    entries = suite.contests(name, Size.TINY)
    assert sum(isinstance(each, Absent) for each in entries) == absent < len(entries)
