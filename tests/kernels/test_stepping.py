"""The kernels that a step leans on, against the public formulas and the codec."""

import math
import pickle
import random
from itertools import product

import pytest

from protocol.codec import encode
from protocol.components import Journey, Physics, Transform, Visual, Waypoint
from protocol.geometry import from_degrees, rotate
from protocol.limits import TICKS_PER_SECOND
from protocol.motion import journey_leg, journey_position, transform_at
from protocol.snapshots import EntitySnapshot
from protocol.values import EMPTY_ID, ORIGIN, UNTURNED, ChunkId, PersistenceClass, WorldPosition
from world._chunks import box_bounds, chunks_along, chunks_within
from world._journeys import leaving_ticks, leg_at, timed_journey, transform_on
from world._spelling import entry_of
from world.core.area import Area, line_areas
from world.core.entity import Arrival, Course, Entity, Goal


def journeys():
    """Some keep to a border, turn on one, or go straight up."""
    rng = random.Random(1)
    for _ in range(300):
        points, metres = [(rng.choice([128.0, rng.uniform(-200, 200)]), 0.0, rng.uniform(-200, 200), 0.0)], 0
        for _ in range(rng.randint(1, 6)):
            x, y, z, _ = points[-1]
            to_x = rng.choice([x, 0.0, x + rng.uniform(-90, 90)])
            to_z = rng.choice([z, z + rng.uniform(-90, 90)])
            metres += math.hypot(to_x - x, to_z - z)
            points.append((to_x, y + rng.uniform(-1, 1), to_z, metres))
        journey = timed_journey(points, rng.uniform(0.5, 9), False, rng.randrange(10**13))
        between = rng.randint(journey.start_time_ticks, journey.end_time_ticks)
        yield journey, [between, *(point.ticks + off for point in journey.waypoints for off in (-1, 0, 1))]


def test_waypoints_are_timed_by_distance_and_at_least_a_tick_apart():
    points = [(0.0, 1.0, 0.0, 0.0), (3.0, 1.0, 0.0, 3.0), (3.0, 0.0, 0.0, 3.0)]
    there = 5 + 3 * TICKS_PER_SECOND // 2
    waypoints = Waypoint(0, 1, 0, 5), Waypoint(3, 1, 0, there), Waypoint(3, 0, 0, there + 1)
    assert timed_journey(points, 2.0, True, 5) == Journey(5, there + 1, 2.0, True, waypoints)


def test_a_traveller_is_exactly_where_a_client_puts_it():
    start = Transform(ORIGIN, from_degrees(40))
    for journey, times in journeys():
        for ticks in times:
            assert transform_on(journey, ticks, start.rotation) == transform_at(start, journey, None, ticks)
            assert leg_at(journey, ticks) == journey_leg(journey, ticks)


def test_a_traveller_leaves_its_chunk_at_the_first_tick_outside():
    def chunk(journey, ticks):
        at = journey_position(journey, ticks)
        return ChunkId.containing(at.x, at.z)

    crossings = 0
    for journey, (now, *_) in journeys():
        due, here = leaving_ticks(journey, now), chunk(journey, now)
        before = [point.ticks for point in journey.waypoints if now < point.ticks < due]
        assert {chunk(journey, ticks) for ticks in (*before, max(now, due - 1))} == {here}
        assert chunk(journey, due) != here or due == journey.end_time_ticks
        crossings += due < journey.end_time_ticks
    assert crossings > 50


@pytest.mark.parametrize("count", [0, 1])
def test_a_journey_with_too_few_waypoints_is_an_error(count):
    with pytest.raises(IndexError):
        transform_on(Journey(0, 1, 1.0, False, (Waypoint(0.0, 0.0, 0.0, 0),) * count), 0, UNTURNED)


@pytest.mark.parametrize("margin_m", [0, 1.3, 150])
def test_a_line_touches_the_chunks_of_its_areas(margin_m):
    for journey, _ in journeys():
        corners = [(point.x, point.z) for point in journey.waypoints]
        for line in (corners, corners[:1]):
            expected = {chunk for area in line_areas(line) for chunk in area.grown(margin_m).chunks()}
            assert chunks_along(line, margin_m) == expected


def test_a_box_has_its_own_chunks_however_many_were_asked_about_before():
    rng = random.Random(3)
    for _ in range(3000):
        x, z = rng.uniform(-2000, 2000), rng.uniform(-2000, 2000)
        box = x, z, x + rng.uniform(0, 300), z + rng.uniform(0, 300)
        low, high = ChunkId.containing(*box[:2]), ChunkId.containing(*box[2:])
        expected = [ChunkId(*each) for each in product(range(low.x, high.x + 1), range(low.z, high.z + 1))]
        assert Area(*box).chunks() == expected
        assert chunks_within(*box) == set(expected) == chunks_within(*box)


def test_a_box_is_bounded_by_its_turned_corners():
    rng = random.Random(2)
    for _ in range(100):
        low, high, at = (WorldPosition(*(rng.uniform(-9, 9) for _ in "xyz")) for _ in range(3))
        turn, scale = from_degrees(*(rng.uniform(0, 360) for _ in "xyz")), rng.uniform(0.5, 2)
        corners = product((low.x, high.x), (low.y, high.y), (low.z, high.z))
        turned = [rotate(turn, WorldPosition(*corner)) for corner in corners]
        xs, zs = [at.x + each.x * scale for each in turned], [at.z + each.z * scale for each in turned]
        assert box_bounds(low, high, Transform(at, turn), scale) == (min(xs), min(zs), max(xs), max(zs))


def test_every_version_of_an_entity_is_spelled_as_the_codec_spells_it():
    first = Entity(EMPTY_ID, "thing", "world", PersistenceClass.BUILT, {}, 2).having(
        Transform(ORIGIN), Visual(EMPTY_ID), Physics(), Arrival(1)
    )
    first.components_json()
    walking = first.having(next(journeys())[0], Goal(1.5, 2.0, (1, 2)), Arrival(2)).at_version(3)
    thrown = walking.having(
        Physics(origin=ORIGIN, duration_seconds=1e-7),
        Course("CONTACT", ORIGIN, ORIGIN, ORIGIN, True, 1, 2),
        without=(Journey, Goal),
    )
    # The first comes again, as it does after a step has been undone.
    for entity in (walking, thrown, first):
        assert entity.components_json() == encode(entity.components).decode()
        sent = {
            key: part for key, part in entity.components.items() if key not in ("arrival", "goal", "course")
        }
        snapshot = EntitySnapshot(EMPTY_ID, "thing", "world", PersistenceClass.BUILT, entity.version, sent)
        assert encode(entity.json) == encode(snapshot)
        assert pickle.loads(pickle.dumps(entity)) == entity != entity.at_version(9)


def test_figures_and_text_are_spelled_as_the_codec_spells_them():
    """Figures are parted at commas, and text may hold those, or anything else."""
    figures = 0.0, -0.0, 1e-7, 1e22, 5e-324, 1 / 3, -7, 2**62, math.nan
    for part in (
        Course('a,"b"\0é', ORIGIN, ORIGIN, ORIGIN, False, 0, 1, "[1,2]", None),
        Journey(0, 1, 1.0, False, ()),
        *(Goal(figure, -figure, (1, 2) * 200) for figure in figures),
    ):
        assert b"{%b}" % entry_of(part.key, part) == encode({part.key: part})
