"""Every known runaway as a machine, against the real processor clock."""

import time

import pytest

from bench.scenes.runaways import RUNAWAYS
from protocol.actions import DemolishEntity
from protocol.components import Computer, Movement, Script
from tests.support.machines import machine, noted, noting, processes_of
from tests.support.servers import action, dial, point, serving
from tests.support.sharing import fresh_world, players
from tests.support.trials import usually
from tests.support.worlds import Player, box, make_world, run_for
from world.machines.runner import Scripting


@pytest.fixture(scope="module")
def owners():
    return players(fresh_world(scripting=Scripting(time.thread_time)), "reckless", "careful")


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_ends_in_a_failed_process_and_a_healthy_world(owners, name):
    reckless, careful = owners
    world = reckless.world
    runaway = machine(reckless, RUNAWAYS[name])
    rover = machine(careful, noting("arrived") + "world.move(1, 10, 0)", Movement(2))
    run_for(world, 0.75)
    [process] = processes_of(world, runaway)
    assert process.state == "Failed" and "fault in the server" not in process.last_error
    assert [each[1] for each in noted(careful, rover)] == ["arrived"]
    reckless.do(DemolishEntity(runaway))
    careful.do(DemolishEntity(rover))
    run_for(world, 5)


async def test_a_server_that_is_given_runaways_stops_each_and_still_answers(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    case, computer = box("case", (0, 0.5, 0), (1, 1, 1), solid=False), [Computer(), Script("/main.lua", True)]
    names = list(RUNAWAYS)[:: usually(5, thorough=1)]
    # An owner each, or they would wait in line for one owner's share of the processor.
    designs = [
        Player(world, f"owner{number}").design(
            case, components=computer, scripts={"/main.lua": RUNAWAYS[name]}
        )
        for number, name in enumerate(names)
    ]
    world.commit()
    world.store.close()
    with serving(tmp_path) as server:
        for number, design in enumerate(designs):
            async with dial(server.url) as wire:
                await wire.hello(LoginName=f"owner{number}", Token=f"owner{number}-token")
                heard = await wire.heard(
                    action("spawn_blueprint", Blueprint=design, Position=point(0, 10, 0))
                )
                [built] = [each["Entity"] for each in heard if each["type"] == "action_result"]
                [process] = built["Components"]["computer"]["Processes"]
                assert process["State"] == "Failed", names[number]
                assert any(process["LastError"] in each.get("Text", "") for each in heard)
                await wire.heard(action("stop_script", Entity=built["Id"], Pid=1))
        assert server.json("/metrics")["LuaErrors"] >= len(names)
        assert server.stop() == 0
        assert "Traceback" not in server.log
