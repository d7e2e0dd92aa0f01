"""Meetings among neighbours, against every pair looked at every millisecond."""

import math
import random

import attrs
import numpy as np

from tests.support.scenes import PLACES
from tests.support.scenes_random import noting, seeds
from world._crowd import Crowd

TICKS = 10**7
TIMES = np.arange(0, 6, 0.001)
CLEARLY = 1e-4


@attrs.frozen
class Track:
    """The arguments of `Crowd.add`."""

    name: str
    start_ticks: int
    stretches: list
    reach: float
    height: float
    kind: int
    meets_kinds: int

    def at(self, now, times):
        """NaN once it has ended."""
        times, start = times + (now - self.start_ticks) / TICKS, 0
        points = np.full((len(times), 3), np.nan)
        for end, *vectors in self.stretches:
            position, velocity, acceleration = np.reshape(vectors, (3, 3))
            during = (start <= times) & (times < end)
            elapsed = times[during, None] - start
            points[during], start = position + velocity * elapsed + acceleration * elapsed**2 / 2, end
        return points


def random_track(rng, name, place, now):
    def between(low, high):
        return rng.randint(low * 2, high * 2) / 2 if aligned else rng.uniform(low, high)

    aligned, style = rng.random() < 0.4, rng.choice(["still", "arc", "roll", "walk"])
    at = np.array([place[0] + between(-5, 5), rng.choice([0, 0, between(0, 3)]), place[1] + between(-5, 5)])
    way, still = np.array([between(-4, 4), 0, between(-4, 4)]), (0, 0, 0)
    if style == "still":
        stretches = [(math.inf, *at, *still, *still)]
    elif style == "arc":
        velocity = way * rng.choice([0, 1, 1, 15]) + (0, between(-2, 9), 0)
        stretches = [(between(1, 3), *at, *velocity, 0, -rng.choice([9.81, 1.62]), 0)]
    elif style == "roll":
        stretches = [(between(1, 5), *at, *way, *(way * rng.uniform(-0.2, 0.5)))]
    else:
        stretches = []
        for second in range(1, 6):
            stretches.append((second, *at, *way, *still))
            at, way = at + way, np.array([between(-4, 4), between(-1, 1), between(-4, 4)])
    start_ticks, size = now - rng.choice([0, rng.randrange(TICKS)]), rng.choice([0.25, 0.25, 0.5, 2])
    return Track(
        name, start_ticks, stretches, size, rng.choice([0.5, 1.75]), rng.choice([1, 2]), rng.randrange(4)
    )


def overlap(a, b, a_points, b_points):
    """How far two cylinders are into each other."""
    x, y, z = (a_points - b_points).T
    return np.minimum(a.reach + b.reach - np.hypot(x, z), np.minimum(b.height - y, a.height + y))


def first_clear_meeting(depths):
    has_been_apart = np.logical_or.accumulate(depths < -CLEARLY)
    return TIMES[has_been_apart & (depths > CLEARLY)].min(initial=math.inf)


def test_the_next_meeting_is_the_first_that_any_pair_comes_to():
    meetings = 0
    for seed in seeds(30):
        rng, crowd = random.Random(seed), Crowd()
        place, now = rng.choice(PLACES), rng.choice([TICKS, 3 * 10**15])
        tracks = {}
        for _ in range(24):
            name = str(rng.randrange(20))
            tracks[name] = random_track(rng, name, place, now)
            crowd.add(*attrs.astuple(tracks[name], recurse=False))
        crowd.remove(tracks.popitem()[0])
        points = {name: track.at(now, TIMES) for name, track in tracks.items()}
        for a in tracks.values():
            others = {b.name: b for b in tracks.values() if a.meets_kinds & b.kind or b.meets_kinds & a.kind}
            others.pop(a.name, None)
            soonest = min(
                (first_clear_meeting(overlap(a, b, points[a.name], points[b.name])) for b in others.values()),
                default=math.inf,
            )
            found = crowd.next_meeting(a.name, now)
            with noting("seed", seed, a, found, soonest):
                assert (found[0] - now) / TICKS <= soonest + 1e-7 if found else soonest == math.inf
                if found:
                    meetings += 1
                    b, around = others[found[1]], np.array([-1e-7, 0, 1e-7]) + (found[0] - now) / TICKS
                    depths = overlap(a, b, a.at(now, around), b.at(now, around))
                    assert np.nanmin(np.abs(depths)) < CLEARLY, "they are not touching then"
    assert meetings


def test_long_tracks_are_found_only_along_their_way_and_meet_tracks_of_any_length():
    def going(x, z, east, north):
        return [(1400, x, 0, z, east, 0, north, 0, 0, 0)]

    crowd = Crowd()
    crowd.add("long", 0, going(0, 0, 1, 1), 1, 1, 1, 1)
    assert crowd.near(700, 700, 701, 701) == ["long"]
    assert crowd.near(700, 740, 701, 741) == crowd.near(700, 700, 701, 701, 2) == []

    still = [(math.inf, 700, 0, 700, 0, 0, 0, 0, 0, 0)]
    for other, seconds in ((still, 700 - 2**0.5), (going(1400, 0, -1, 1), 699)):
        crowd.add("other", 0, other, 1, 1, 1, 1)
        for one, partner in (("long", "other"), ("other", "long")):
            ticks, met = crowd.next_meeting(one, 0)
            assert met == partner
            assert abs(ticks / TICKS - seconds) < 1e-5
    crowd.add("long", 0, still, 1, 1, 1, 1)
    assert crowd.near(100, 100, 101, 101) == []
    assert crowd.near(1300, 100, 1301, 101) == ["other"]
    crowd.remove("other")
    assert crowd.near(0, 0, 1400, 1400) == ["long"]


def test_those_near_are_found_however_many_have_come_and_gone():
    rng, crowd, places = random.Random(1), Crowd(), {}
    for step in range(10_000):
        thing = str(rng.randrange(600))
        if rng.random() < 0.3:
            crowd.remove(thing)
            places.pop(thing, None)
        else:
            x, z = places[thing] = rng.uniform(-200, 200), rng.uniform(-200, 200)
            crowd.add(thing, 0, [(math.inf, x, 0, z, 0, 0, 0, 0, 0, 0)], 1, 1)
        if step % 50 == 0:
            east, north = rng.uniform(-150, 150), rng.uniform(-150, 150)
            near = [it for it, (x, z) in places.items() if max(abs(x - east), abs(z - north)) <= 51]
            assert crowd.near(east - 50, north - 50, east + 50, north + 50) == sorted(near)
