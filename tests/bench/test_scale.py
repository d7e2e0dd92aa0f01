"""The large worlds are sound, and the benchmarks on them leave nothing out."""

import subprocess
import sys

import pytest
from attrs import evolve

from bench.cases.scaling import Comparison
from bench.contest import Disagreement
from bench.load.footprint import context_switches, peak_mb
from bench.load.server import require_proc
from bench.load.wire import about_chunks
from bench.scenes.busy_town import Client, Load, busy_town, hello
from bench.scenes.errands import Cost, Errands, tag_of
from bench.scenes.town import THINGS_IN_A_CHUNK
from protocol.messages import ActionRequest
from world.assembly import RULEBOOK
from world.server.handlers import HANDLERS
from world.storage.checking import check_world


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    with busy_town(tmp_path_factory.mktemp("town"), Load(things=200, players=1, designs=1)) as busy:
        yield busy


@pytest.fixture(scope="module")
def errands(busy):
    return Errands(busy)


def test_a_copied_town_passes_check_and_clients_see_its_things(busy):
    assert check_world(busy.town.data / "world.sqlite") == []
    _, copy = busy.ask(Client(busy), hello(), about_chunks("subscribe", [(1, 1)]))
    things = copy["Entities"]
    assert len(things) == THINGS_IN_A_CHUNK
    assert len({each["Components"]["visual"]["Blueprint"] for each in things}) == 6
    assert {each["Owner"] for each in things} < set(busy.town.owners[1:])


def test_every_action_and_every_message_is_timed(errands):
    offered = {kind.tag for kind in (*RULEBOOK.actions, *HANDLERS)} - {ActionRequest.tag}
    assert set(map(tag_of, errands.run())) == offered | {"leaving"}


def test_a_request_that_is_refused_is_not_timed(busy, errands, monkeypatch):
    monkeypatch.setattr(busy.world, "quotas", evolve(busy.world.quotas, designs=0))
    with pytest.raises(Disagreement, match="may keep 0 designs"):
        errands.run()


def test_the_worst_request_is_the_one_that_grows_most_for_each_item():
    small = {"list": Cost(1, 10), "count": Cost(1, 1), "walk": Cost(1, 1)}
    large = {"list": Cost(9, 100), "count": Cost(2, 1), "walk": Cost(1, 1)}
    rounds = Comparison([small], [large]).worst(lambda _: True)
    assert (rounds.ours, rounds.theirs) == ([1e6], [2e6])
    assert rounds.note.endswith("count 2.00×; walk 1.00×; list 0.90×")


def test_a_subprocess_s_memory_and_wake_ups_are_counted():
    require_proc()
    child = "held = b'x' * 50_000_000\nwhile True: print(input(), flush=True)"
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", parent, child], bufsize=0, **pipes) as process:

        def switches_after_echoes():
            for _ in range(20):
                process.stdin.write(b"\n")
                process.stdout.readline()
            return context_switches(process.pid)

        assert switches_after_echoes() < switches_after_echoes()
        assert peak_mb(process.pid) > 50
