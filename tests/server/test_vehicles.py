"""Each profile, and each refusal of the controls, over a socket."""

import pytest
import trio

from protocol.actions import BoostEntity, InspectEntity, JumpEntity, SpawnBlueprint, SteerEntity, StopEntity
from protocol.client import Refused, connect
from protocol.codec import component
from protocol.components import Energy
from protocol.driving import drive_speed
from protocol.rides import Drive
from protocol.values import ChunkId, WorldPosition
from tests.support.servers import PATIENCE_S, fresh_name, serving
from tests.support.vehicles import vehicle_draft

# Land 1 m high to X = 200, and sea from X = 400.
COAST = "ncols 4\nnrows 4\nxllcenter 0\nyllcenter 0\ncellsize 200\n" + "1 1 -5 -5\n" * 4
ACCELERATIONS = {"car": 9, "bicycle": 4.5, "skateboard": 3.5, "scooter": 4, "boat": 4, "plane": 8}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    directory = tmp_path_factory.mktemp("coast")
    (directory / "coast.asc").write_text(COAST)
    with serving(directory, "--terrain", directory / "coast.asc", "--no-rate-limits") as server:
        yield server.url


async def build(client, profile, x, y, z, *components):
    design = (await client.act(vehicle_draft(profile, *components))).design.id
    return (await client.act(SpawnBlueprint(design, WorldPosition(float(x), float(y), float(z))))).entity.id


async def leg_of(client, vehicle):
    return component((await client.act(InspectEntity(vehicle))).entity, Drive)


async def refusal(client, action):
    with pytest.raises(Refused) as refused:
        await client.act(action)
    return str(refused.value)


async def until(condition):
    with trio.fail_after(PATIENCE_S):
        while not await condition():  # noqa: ASYNC110
            await trio.sleep(0.02)


async def test_each_profile_goes_by_its_own_rules_and_is_stopped(url):
    async def ride(profile, x):
        vehicle = await build(client, profile, x, 0 if profile == "boat" else 1, 10)
        await client.act(SteerEntity(vehicle, 1.0, 1.0 * (profile == "boat"), 1.0))
        leg = await leg_of(client, vehicle)
        assert (leg.acceleration, leg.heights is None) == (ACCELERATIONS[profile], profile == "boat")
        assert (leg.slip_rate > 0) == (profile == "boat")

        async def has_gone():
            return vehicle in client.entities and client.position_of(client.entities[vehicle]).z > 10.2

        async def is_aloft():
            return (await leg_of(client, vehicle)).heights is None

        async def is_parked():
            return await leg_of(client, vehicle) is None

        await until(has_gone)
        if profile == "plane":
            await until(is_aloft)
            assert drive_speed(await leg_of(client, vehicle), 0) >= 19.99
            return
        if profile in ("bicycle", "skateboard", "scooter"):
            await client.act(JumpEntity(vehicle))
            assert (await leg_of(client, vehicle)).climb_acceleration == -9.81
            assert "in the air" in await refusal(client, JumpEntity(vehicle))
        await client.act(StopEntity(vehicle))
        await until(is_parked)

    async with connect(url, name=fresh_name()) as client, trio.open_nursery() as nursery:
        await client.watch([ChunkId(0, 0), ChunkId(3, 0)])
        for index, profile in enumerate(ACCELERATIONS):
            nursery.start_soon(ride, profile, 450 if profile == "boat" else 10 + 15 * index)


async def test_each_refusal_says_why(url):
    async with connect(url, name=fresh_name()) as client:
        car, bicycle = await build(client, "car", 20, 1, 300), await build(client, "bicycle", 30, 1, 300)
        boat, wading = await build(client, "boat", 40, 1, 300), await build(client, "car", 230, 0.1, 300)
        flat = await build(client, "car", 50, 1, 300, Energy(capacity_wh=1.0, draw_w=10_000.0))

        assert "Throttle is 1.5" in await refusal(client, SteerEntity(car, throttle=1.5))
        assert "Steer is -2" in await refusal(client, SteerEntity(car, steer=-2.0))
        assert "Climb is 9" in await refusal(client, SteerEntity(car, climb=9.0))
        assert "aground" in await refusal(client, SteerEntity(boat, 1.0))
        assert "only a car" in await refusal(client, BoostEntity(bicycle))
        assert "only a bicycle" in await refusal(client, JumpEntity(car))

        await client.act(SteerEntity(car, -1.0))
        assert "brakes or reverses" in await refusal(client, BoostEntity(car))
        await client.act(StopEntity(car))

        async def is_parked():
            return await leg_of(client, car) is None

        await until(is_parked)
        await client.act(BoostEntity(car))
        assert (await leg_of(client, car)).acceleration == 26
        assert "recharging" in await refusal(client, BoostEntity(car))

        async def is_wet():
            return client.position_of((await client.act(InspectEntity(wading))).entity).y < 0

        await client.act(SteerEntity(wading, 1.0, 1.0))
        await until(is_wet)
        assert "dry ground" in await refusal(client, BoostEntity(wading))

        async def is_flat():
            return component((await client.act(InspectEntity(flat))).entity, Energy).charge_wh == 0

        await until(is_flat)
        assert "flat" in await refusal(client, SteerEntity(flat, 1.0))
