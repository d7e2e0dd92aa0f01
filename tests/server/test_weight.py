"""Weight and moving parts, as a client of the installed command sees them."""

import math
from contextlib import asynccontextmanager
from itertools import pairwise

import pytest
import trio
from attrs import astuple
from pytest import approx

from protocol import Refused, connect
from protocol.actions import JumpEntity, MoveEntity, SpawnBlueprint, TakeBody, ThrowEntity, UseEntity
from protocol.codec import component
from protocol.components import Computer, Group, Journey, Movement, Physics, Script, Visual
from protocol.messages import Clock, ClockRequest, EntityDelta, SimulationControl, SimulationState
from protocol.motion import flight_end_ticks, flight_position
from protocol.values import ChunkId, WorldPosition
from tests.support.servers import PATIENCE_S, action, fresh_name, joined, point, serving
from tests.support.worlds import box, draft

FLAT = ("--terrain", "flat", "--no-rate-limits")
G = 9.81


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """Shared, so each test has a chunk of its own."""
    with serving(tmp_path_factory.mktemp("weight"), *FLAT) as server:
        yield server.url
        assert "Traceback" not in server.log


@asynccontextmanager
async def watching(url, x, z, **account):
    """A client that watches the chunk of a point. The clock is stopped until the test sets it going."""
    with trio.fail_after(PATIENCE_S):
        async with connect(url, **(account or {"name": fresh_name()})) as client:
            await set_speed(client, 0)
            await client.watch([ChunkId.containing(x, z)])
            yield client


async def set_speed(client, speed):
    await client.ask(SimulationControl(speed), SimulationState)


async def catch_up(client):
    await client.ask(ClockRequest(), Clock)


async def build(client, name, *at):
    return (await client.act(SpawnBlueprint(await client.design(name), WorldPosition(*at)))).entity.id


async def stand_at(client, *at):
    return (await client.act(TakeBody(at=WorldPosition(*at)))).entity.id


async def until(client, is_so):
    await catch_up(client)
    while not is_so():
        await client.receive()


def physics_of(client, entity):
    return component(client.entities[entity], Physics)


def place_of(client, entity):
    return astuple(client.position_of(client.entities[entity]))


async def legs_heard(client, entity):
    """Each arc and roll that is announced, until the thing rests."""
    legs = []
    while True:
        message = await client.receive()
        for updated in message.updated if isinstance(message, EntityDelta) else ():
            physics = component(updated, Physics) if updated.id == entity else None
            if physics and physics.origin is None and legs:
                return legs
            if physics and physics.origin and physics not in legs:
                legs.append(physics)


async def test_each_leg_that_a_watcher_evaluates_ends_where_the_next_begins(url):
    async with watching(url, 200, 50) as ada, connect(url) as watcher:
        await ada.act(draft(box("wall", (0, 2, 0), (0.2, 4, 8)), name="Wall"))
        await build(ada, "Wall", 202, 10, 50)
        ball = await build(ada, "Ball", 200, 10, 50)
        await watcher.watch([ChunkId.containing(200, 50)])
        await ada.act(ThrowEntity(ball, WorldPosition(4, 5, 1)))
        await set_speed(ada, 2)
        legs = await legs_heard(watcher, ball)

        assert legs[0].duration_seconds == approx(1.9 / 4, abs=1e-4)
        assert legs[1].velocity.x == approx(-0.6 * 4)
        assert legs[-1].acceleration is not None
        # Legs that start in one turn of the server share a delta, so a stalled machine can leave one unsaid.
        joins = [(a, b) for a, b in pairwise(legs) if b.start_time_ticks == flight_end_ticks(a)]
        assert len(joins) >= 3
        for leg, following in joins:
            end = flight_position(leg, following.start_time_ticks)
            assert astuple(end) == approx(astuple(following.origin), abs=1e-4)
        assert place_of(watcher, ball) == approx(astuple(flight_position(legs[-1], 2**62)), abs=1e-4)


async def test_the_client_places_a_thing_on_its_arc_and_on_its_roll(url):
    async with watching(url, 300, 50) as ada:
        flier, roller = await build(ada, "Ball", 300, 10, 50), await build(ada, "Ball", 300, 10, 60)
        await ada.act(ThrowEntity(flier, WorldPosition(1, 90, 0)))
        await ada.act(ThrowEntity(roller, WorldPosition(10, 0, 0)))
        thrown_at = ada.now()
        await set_speed(ada, 5)
        await trio.sleep(0.05)
        await set_speed(ada, 0)
        await catch_up(ada)
        t = (ada.now() - thrown_at) / 1e7
        assert t > 0.2
        assert place_of(ada, flier) == approx((300 + t, 10 + 90 * t - G * t * t / 2, 50))
        assert place_of(ada, roller) == approx((300 + 10 * t - 0.05 * G * t * t / 2, 10, 60))


async def test_a_velocity_that_is_too_fast_or_not_finite_is_refused_by_name(url):
    async with joined(url) as wire:
        built = action("spawn_blueprint", Blueprint=await wire.design("Ball"), Position=point(200, 10, 200))
        ball = (await wire.ask(built))["Entity"]["Id"]
        for up, words in ((100.1, "at most 100 m/s"), (math.inf, "finite"), (math.nan, "finite")):
            answer = await wire.ask(action("throw_entity", Entity=ball, Velocity=point(0, up, 0)))
            assert "Velocity" in answer["Error"] and words in answer["Error"]


async def test_a_walk_off_a_ledge_returns_once_the_walker_has_landed(url):
    async with watching(url, 450, 50) as ada:
        await ada.act(draft(box("tower", (0, 10, 0), (2, 20, 2)), name="Tower"))
        await build(ada, "Tower", 450, 10, 50)
        body = await stand_at(ada, 450, 30, 50)
        await set_speed(ada, 10)
        # The whole footprint, 0.25 m across, has left the top.
        assert astuple(await ada.walk_to(460, 50)) == approx((451.125, 10, 50), abs=1e-3)
        [fall] = await legs_heard(ada, body)
        assert fall.duration_seconds == approx(math.sqrt(2 * 20 / G))


async def test_a_running_jump_and_each_reason_to_refuse_one(url):
    async def refusal(client, entity):
        with pytest.raises(Refused) as refused:
            await client.act(JumpEntity(entity))
        return str(refused.value)

    async with watching(url, 830, 50) as ada, connect(url, name=fresh_name()) as bob:
        body = await stand_at(ada, 830, 10, 50)
        await ada.act(MoveEntity(body, WorldPosition(830, 10, 90), run=True))
        await ada.act(JumpEntity(body))
        await catch_up(ada)
        assert astuple(physics_of(ada, body).velocity) == approx((0, (2 * G * 0.9) ** 0.5, 4.2))
        assert "in the air" in await refusal(ada, body)
        assert "Control" in await refusal(bob, body)
        assert "no movement" in await refusal(ada, await build(ada, "Ball", 840, 10, 50))

        lifting = "events.on('use', function(who) world.carry(who) world.move(850, 90, 50) end)"
        parts = Movement(0.1), Computer(), Script("/main.lua", auto_start=True)
        deck = box("deck", (0, 0.1, 0), (4, 0.2, 4))
        await ada.act(draft(deck, name="Hoist", components=parts, scripts={"/main.lua": lifting}))
        hoist, rider = await build(ada, "Hoist", 850, 10, 50), await stand_at(bob, 850, 10.2, 50)
        assert "no weight" in await refusal(ada, hoist)
        await bob.act(UseEntity(hoist))
        await set_speed(ada, 1)
        await until(ada, lambda: rider in ada.entities and component(ada.entities[rider], Journey))
        assert "being carried" in await refusal(bob, rider)


async def test_a_visitor_opens_the_door_of_a_house_and_walks_in(url):
    async with watching(url, 570, 50) as visitor, connect(url, name=fresh_name()) as owner:
        await build(owner, "House", 570, 10, 50)
        await stand_at(visitor, 570, 10, 60)
        await catch_up(visitor)
        [door] = [each for each in visitor.entities.values() if each.type == "door"]
        assert component(door, Group).tag == "front_door"
        with pytest.raises(Refused, match="within 4 m"):
            await visitor.act(UseEntity(door.id))
        await set_speed(visitor, 10)
        assert (await visitor.walk_to(570, 50)).z > 53

        def leaf():
            return component(visitor.entities[door.id], Visual).parts.get("leaf")

        await visitor.act(UseEntity(door.id))
        await until(visitor, lambda: leaf().turn.from_ == 82)
        assert astuple(await visitor.walk_to(570, 50)) == approx((570, 10.2, 50))
        await set_speed(visitor, 50)
        await until(visitor, lambda: leaf() is None)
        assert (await visitor.walk_to(570, 60)).z < 53


async def test_two_walkers_stop_where_they_meet_and_can_part(url):
    async with watching(url, 700, 50) as ada, connect(url, name=fresh_name()) as bob:
        west, east = await stand_at(ada, 695, 10, 50), await stand_at(bob, 705, 10, 50)
        await ada.act(MoveEntity(west, WorldPosition(705, 0, 50)))
        await bob.act(MoveEntity(east, WorldPosition(695, 0, 50)))
        await set_speed(ada, 50)
        await until(ada, lambda: not any(component(ada.entities[each], Journey) for each in (west, east)))
        short_m = 700 - place_of(ada, west)[0]
        assert 0.2 < short_m < 0.3
        assert place_of(ada, east) == approx((700 + short_m, 10, 50))
        assert await ada.walk_to(690, 50) == WorldPosition(690, 10, 50)
        assert await bob.walk_to(710, 50) == WorldPosition(710, 10, 50)


async def test_after_sigkill_in_mid_flight_a_ball_lands_where_it_would_have(tmp_path):
    account = {"name": "ada", "token_file": tmp_path / "token"}

    async def throw_from(client, z):
        ball = await build(client, "Ball", 140, 10, z)
        await client.act(ThrowEntity(ball, WorldPosition(2, 40, 0)))
        return ball

    async def resting_place(client, ball):
        await set_speed(client, 50)
        await until(client, lambda: physics_of(client, ball).origin is None)
        return place_of(client, ball)

    with serving(tmp_path / "world", *FLAT) as server:
        async with watching(server.url, 140, 50, **account) as ada:
            undisturbed_x, _, _ = await resting_place(ada, await throw_from(ada, 20))
            await set_speed(ada, 0)
            ball = await throw_from(ada, 50)
            await set_speed(ada, 1)
            await trio.sleep(0.2)
            arc = physics_of(ada, ball)
            assert place_of(ada, ball)[1] > 15
            server.kill()

    with serving(tmp_path / "world", *FLAT) as server:
        async with watching(server.url, 140, 50, **account) as ada:
            assert physics_of(ada, ball) == arc
            assert await resting_place(ada, ball) == (undisturbed_x, 10, 50)
    assert undisturbed_x > 140 + 2 * (2 * 40 / G)
