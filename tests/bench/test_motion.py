"""The checks of the walks and the throws catch a wrong answer on either side."""

import importlib
import sys
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from bench import suite
from bench.contest import Absent, Disagreement, Size

PEERS = {"jolt": "culverin", "rapier": "rapier3d", "embree": "embreex"}


@cache
def answered(module):
    """Each row's check, with both sides' answers."""
    pytest.importorskip(PEERS[module.partition("_")[0]])
    every = importlib.import_module(f"bench.motion.{module}").sides(Size.TINY)
    return [(sides.check, list(sides.ours()), list(sides.theirs())) for sides in every]


def spoiled(answers, spoil):
    """Spoils the first answer that `spoil` does not return None for."""
    place = next(place for place, answer in enumerate(answers) if spoil(answer) is not None)
    return [*answers[:place], spoil(answers[place]), *answers[place + 1 :]]


def overshoot(walk):
    if not walk.slides or walk.points[1][3] > 20:
        return None
    start, following = np.array(walk.points[:2])
    return SimpleNamespace(points=[start, start + (following - start) * 30 / following[3]], obstacle=0)


def stay(walk):
    return SimpleNamespace(points=walk.points[:1], obstacle=0)


@pytest.mark.parametrize("module", ["jolt_walks", "rapier_walks"])
@pytest.mark.parametrize("spoil", [overshoot, stay])
def test_a_cast_catches_a_walk_that_passes_a_wall_or_stops_short(module, spoil):
    check, walks, hits = answered(module)[-1]
    with pytest.raises(Disagreement, match="differ in 1 of"):
        check(spoiled(walks, spoil), hits)


@pytest.mark.parametrize("error_m", [-0.05, 0.05])
def test_a_cast_that_meets_a_wall_in_the_wrong_place_is_caught(error_m):
    def shift(hit):
        if hit is None or abs(hit[1].normal1.y) > 0.01:
            return None
        handle, contact = hit
        late = contact.time_of_impact + error_m / 30
        return handle, SimpleNamespace(
            time_of_impact=late, normal1=contact.normal1, witness1=contact.witness1
        )

    ((check, walks, hits),) = answered("rapier_walks")
    with pytest.raises(Disagreement, match="differ in 1 of"):
        check(walks, spoiled(hits, shift))


def test_a_stepped_character_catches_a_walk_through_a_wall_and_walks_that_go_nowhere():
    for check, walks, ends in answered("jolt_walks")[:2]:
        with pytest.raises(Disagreement, match="our walk passes a wall"):
            check(spoiled(walks, overshoot), ends)
        with pytest.raises(Disagreement, match="somewhere else"):
            check(list(map(stay, walks)), ends)
        with pytest.raises(Disagreement, match="differ in 1 of"):
            check(walks, spoiled(ends, lambda end: np.add(end, 40)))


@pytest.mark.parametrize("error_s", [-0.02, 0.02])
def test_an_arc_that_ends_early_or_late_is_caught(error_s):
    def mistimed(leg):
        end = np.add(leg.end, np.multiply(leg.end_velocity, error_s))
        return SimpleNamespace(seconds=leg.seconds + error_s, end=end, end_velocity=leg.end_velocity)

    check, legs, steps = answered("rapier_throws")[0]
    with pytest.raises(Disagreement, match="differ in 1 of"):
        check(spoiled(legs, mistimed), steps)


@pytest.mark.parametrize("module", ["jolt_throws", "rapier_throws"])
def test_stepping_that_lands_sooner_or_always_later_than_the_arc_is_caught(module):
    for check, legs, steps in answered(module):
        with pytest.raises(Disagreement, match="differ in 1 of"):
            check(legs, spoiled(steps, lambda count: count - 3))
        with pytest.raises(Disagreement, match="went past"):
            check(legs, [count + 2 for count in steps])


def test_chords_that_land_at_other_times_are_caught():
    ((check, legs, (seconds,)),) = answered("embree_throws")
    with pytest.raises(Disagreement, match="not ours in 40 of 40"):
        check(legs, [seconds + 0.02])


def test_a_missing_peer_leaves_only_its_own_rows_missing(monkeypatch):
    pytest.importorskip("rapier3d")
    monkeypatch.setitem(sys.modules, "culverin", None)
    rows = [(entry.peer, isinstance(entry, Absent)) for entry in suite.contests("walk", Size.TINY)]
    assert rows == [("culverin", True)] * 3 + [("rapier3d", False)]
