"""Each refusal to board or leave, as a client of the installed command hears it."""

import os
from contextlib import asynccontextmanager

import pytest
import trio

from protocol.codec import to_plain
from tests.support.seating import bench, pen, vehicle
from tests.support.servers import PATIENCE_S, action, dial, joined, point, serving
from tests.support.worlds import box, draft

FLAT = ("--terrain", "flat", "--no-rate-limits")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("boarding"), *FLAT) as server:
        yield server.url
        assert "Traceback" not in server.log


class Person:
    def __init__(self, wire):
        self.wire = wire

    async def result(self, name, **fields):
        heard = await self.wire.heard(action(name, **fields))
        return next(each for each in heard if each["type"] == "action_result")

    async def do(self, name, **fields):
        result = await self.result(name, **fields)
        assert result["Success"], result["Error"]
        return result

    async def refusal(self, name, **fields):
        result = await self.result(name, **fields)
        assert not result["Success"]
        return result["Error"]

    async def build(self, design, x, z, y=10):
        fields = {key: value for key, value in to_plain(design).items() if key != "action"}
        saved = (await self.do("save_blueprint", **fields))["Design"]["Id"]
        return (await self.do("spawn_blueprint", Blueprint=saved, Position=point(x, y, z)))["Entity"]["Id"]

    async def stand(self, x, z, y=10):
        self.body = (await self.do("take_body", At=point(x, y, z)))["Entity"]["Id"]
        await self.do("teleport_entity", Entity=self.body, Destination=point(x, y, z))

    async def components(self, entity):
        return (await self.do("inspect_entity", Entity=entity))["Entity"]["Components"]

    async def until(self, entity, holds):
        with trio.fail_after(PATIENCE_S):
            while not holds(await self.components(entity)):  # noqa: ASYNC110
                await trio.sleep(0.05)

    async def set_speed(self, speed):
        await self.wire.heard({"type": "simulation_control", "Speed": speed})


@asynccontextmanager
async def people(url):
    async with joined(url) as one, joined(url) as other:
        yield Person(one), Person(other)


async def test_each_refusal_to_board_says_why(url):
    async with people(url) as (ada, bo):
        car, pew = await ada.build(vehicle(), 300, 300), await ada.build(bench(), 300, 305)
        assert "take_body" in await ada.refusal("board_entity", Entity=car)
        await ada.stand(307.1, 300)
        assert "6.1 m away, and boarding reaches 6 m" in await ada.refusal("board_entity", Entity=car)
        await ada.stand(306.9, 300)
        wall = await ada.build(draft(box("wall", (0, 1, 0), (0.05, 2, 4))), 304, 300)
        assert "part 'wall'" in await ada.refusal("board_entity", Entity=car)
        assert "no rideable or seats" in await ada.refusal("board_entity", Entity=wall)
        await ada.do("demolish_entity", Entity=wall)
        high = await ada.build(bench(), 308, 300, y=12.9)
        assert "more than 2.8 m above you" in await ada.refusal("board_entity", Entity=high)

        await bo.stand(300, 303)
        assert "needs Control" in await bo.refusal("board_entity", Entity=car)
        await ada.do("set_public_access", Entity=car, Permissions="Control")
        assert "you are not driving" in await bo.refusal("steer_entity", Entity=car, Throttle=1)
        riding = (await ada.do("board_entity", Entity=car))["Entity"]["Components"]["riding"]
        assert (riding["Entity"], riding["Offset"]) == (car, point(-0.5, 0.45, 1))
        assert "already aboard" in await ada.refusal("board_entity", Entity=car)
        assert "already has a driver" in await bo.refusal("board_entity", Entity=car)
        for name in ("steer_entity", "boost_entity", "stop_entity", "jump_entity"):
            assert "somebody else is driving" in await bo.refusal(name, Entity=car)
        assert "needs Control" in await bo.refusal("leave_entity", Entity=ada.body)
        for name, fields in (
            ("move_entity", {"Entity": ada.body, "Destination": point(0, 0, 0)}),
            ("navigate_entity", {"Entity": ada.body, "Destination": point(0, 0, 0)}),
            ("throw_entity", {"Entity": ada.body, "Velocity": point(0, 5, 0)}),
            ("board_entity", {"Entity": pew}),
        ):
            assert "is driving 'Plain car'; steer_entity moves it" in await ada.refusal(name, **fields)
        await ada.do("leave_entity")
        assert "not aboard anything" in await ada.refusal("leave_entity")

        assert "cannot be driven" in await ada.refusal("steer_entity", Entity=pew)
        assert "no seat 'lefty'" in await bo.refusal("board_entity", Entity=pew, Seat="lefty")
        await ada.stand(300, 307)
        await ada.do("board_entity", Entity=pew, Seat="left")
        assert "seat 'left' of 'Pew' is taken" in await bo.refusal("board_entity", Entity=pew, Seat="left")
        await bo.do("board_entity", Entity=pew)
        async with people(url) as (cy, _), dial(url) as watcher:
            await cy.stand(301, 307)
            assert "every seat" in await cy.refusal("board_entity", Entity=pew)
            await ada.do("set_public_access", Entity=pew, Permissions="Inspect")
            assert "needs Use" in await cy.refusal("board_entity", Entity=pew)
            await watcher.hello()
            assert "spectator" in await Person(watcher).refusal("board_entity", Entity=pew)


async def test_leaving_is_refused_when_walled_in_and_in_flight_and_the_spawn_is_always_open(url):
    async with people(url) as (ada, _):
        car = await ada.build(vehicle(), 500, 500)
        await ada.stand(497, 500)
        await ada.do("board_entity", Entity=car)
        await ada.build(draft(*pen(1.1, 2.1)), 500, 500)
        assert "all sides of 'Plain car' are blocked" in await ada.refusal("leave_entity")

        plane = await ada.build(vehicle("plane"), 600, 0)
        await ada.stand(597, 0)
        await ada.do("board_entity", Entity=plane)
        await ada.do("steer_entity", Entity=plane, Throttle=1, Climb=1)
        await ada.set_speed(10)
        await ada.until(plane, lambda it: it["transform"]["Position"]["Y"] > 12)
        await ada.set_speed(1)
        assert "in flight" in await ada.refusal("leave_entity")
        await ada.do("teleport_entity", Entity=ada.body, Destination=point(0, 10, 0))
        assert (await ada.components(plane))["rideable"]["Rider"] is None


async def test_a_car_stops_when_its_driver_hangs_up(url):
    async with people(url) as (ada, _):
        car = await ada.build(vehicle(), 900, 300)
        await ada.stand(897, 300)
        await ada.do("board_entity", Entity=car)
        await ada.do("steer_entity", Entity=car, Throttle=1)
        await ada.until(car, lambda it: "drive" in it)
    async with people(url) as (bo, _):
        await bo.until(car, lambda it: "drive" not in it)
        assert (await bo.components(car))["rideable"]["Rider"] == ada.body


@pytest.mark.skipif(
    float(os.environ.get("STILLWORLD_TRIALS", "1")) <= 1, reason="starts two servers; set STILLWORLD_TRIALS=2"
)
async def test_a_driver_is_aboard_after_a_kill(tmp_path):
    with serving(tmp_path, *FLAT) as server:
        async with joined(server.url) as wire:
            ada, token = Person(wire), wire.bootstrap["Player"]["Token"]
            car = await ada.build(vehicle(), 300, 300)
            await ada.stand(297, 300)
            await ada.do("board_entity", Entity=car)
            await ada.do("steer_entity", Entity=car, Throttle=1)
            server.kill()
    with serving(tmp_path, *FLAT) as server:
        async with dial(server.url) as ada.wire:
            await ada.wire.hello(Token=token)
            assert (await ada.components(ada.body))["riding"]["Entity"] == car
            await ada.do("steer_entity", Entity=car, Throttle=1)
