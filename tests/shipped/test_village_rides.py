import math

from pytest import approx

from protocol.actions import (
    BoardEntity,
    DemolishEntity,
    LeaveEntity,
    SteerEntity,
    StopEntity,
    TeleportEntity,
    ThrowEntity,
)
from protocol.components import Transform
from protocol.geometry import level_distance
from protocol.rides import Drive
from protocol.values import ChunkId, WorldPosition
from tests.support.worlds import Player, box, generated, make_world, run_for
from world.designs.solids import yaw_rad

RING_M = 11


def village(seed=1, path=":memory:"):
    world = make_world(generated(seed), path, village=True)
    things = world.entities.streamed_with(ChunkId(0, 0))
    rides = sorted((each for each in things if each.is_vehicle), key=lambda each: each.entity_type)
    assert [each.entity_type for each in rides] == ["bicycle", "bicycle", "car", "scooter", "skateboard"]
    return world, rides


def aboard(world, ride, name="visitor"):
    player, spawn = Player(world, name), world.terrain.spawn
    body = player.body((spawn.x, spawn.y, spawn.z))
    player.set_off(body, (spawn.x + ride.position.x) / 2, (spawn.z + ride.position.z) / 2)
    run_for(world, 4)
    player.do(BoardEntity(ride.id))
    return player


def go_to_the_middle(player):
    """Where no townsperson keeps passing, so that the world can come to rest."""
    spawn = player.world.terrain.spawn
    player.body((spawn.x, spawn.y, spawn.z))


def where(world, ride):
    return world.entities.existing(ride.id).transform_at(world.now)


def drive_off(world, player, ride):
    player.do(SteerEntity(ride.id, 0.5))
    run_for(world, 1.2)
    player.do(StopEntity(ride.id))
    run_for(world, 10)
    assert level_distance(where(world, ride).position, ride.position) > 1


def test_a_newcomer_drives_the_car_round_the_ring_without_touching_anything():
    world, (_, _, car, *_) = village(2)
    player, spawn, turned, last = aboard(world, car), world.terrain.spawn, 0.0, None
    for _ in range(120):
        here = where(world, car)
        east, north = here.position.x - spawn.x, here.position.z - spawn.z
        bearing = math.atan2(east, north)
        turned, last = turned + math.remainder(bearing - (last or bearing), math.tau), bearing
        if turned > math.tau:
            break
        aim = math.atan2(RING_M * math.sin(bearing + 0.5) - east, RING_M * math.cos(bearing + 0.5) - north)
        error = math.remainder(aim - yaw_rad(here.rotation), math.tau)
        player.do(SteerEntity(car.id, 0.25, max(-1, min(1, 2 * error))))
        run_for(world, 0.2)
        assert world.entities.existing(car.id)[Drive].slip == approx(0, abs=0.01)
        assert turned < 1.2 or math.hypot(east, north) == approx(RING_M, abs=0.6)
    assert turned > math.tau


def test_anybody_may_ride_and_nobody_may_take_a_ride_away_or_work_it_from_afar():
    world, rides = village()
    stranger, far = Player(world, "stranger"), WorldPosition(64, world.terrain.spawn.y, 64)
    for number, ride in enumerate(rides):
        assert "no movement" in stranger.refused(TeleportEntity(ride.id, far))
        assert "physics" in stranger.refused(ThrowEntity(ride.id, WorldPosition(0, 9, 0)))
        assert "not driving" in stranger.refused(SteerEntity(ride.id, 1))
        assert "Destroy" in stranger.refused(DemolishEntity(ride.id))
        rider = aboard(world, ride, f"rider{number}")
        drive_off(world, rider, ride)
        rider.do(LeaveEntity())
        go_to_the_middle(rider)
    run_for(world, 601)
    assert [where(world, each).position for each in rides] == [each.position for each in rides]


def test_a_ride_goes_back_ten_minutes_after_it_is_left_even_across_a_restart_and_beside_a_taken_stand(
    tmp_path,
):
    world, (_, _, car, *_) = village(path=tmp_path / "world.sqlite")
    player = aboard(world, car)
    drive_off(world, player, car)
    left_at = where(world, car)
    player.do(LeaveEntity())
    run_for(world, 500)
    player.do(BoardEntity(car.id))
    run_for(world, 700)
    player.do(LeaveEntity())
    run_for(world, 599)
    assert where(world, car) == left_at
    world.commit(even_the_time=True)
    world.store.close()

    world = make_world(path=tmp_path / "world.sqlite")
    at = car.position
    Player(world).build(box("post", (0, 1, 0), (0.3, 2, 0.3)), at=(at.x, at.y, at.z))
    run_for(world, 2)
    back = where(world, car)
    assert back != left_at and back.rotation == car[Transform].rotation
    assert 2.9 < level_distance(back.position, at) < 4.3
    go_to_the_middle(Player(world, "visitor"))
    run_for(world, 300)
    assert world.schedule.first() is None
