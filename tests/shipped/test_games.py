"""The football pitch and the basketball hoop, played by a stranger on grounds that are turned."""

import math

import pytest
from pytest import approx

from protocol.actions import ClaimLand, DemolishEntity, SetPublicAccess, ThrowEntity, UseEntity
from protocol.geometry import add, from_degrees, rotate, seen_from
from protocol.values import ChunkId, Permission, WorldPosition
from tests.shipped.handling import pieces_by_tag, reading
from tests.support.machines import machine, refusal_of
from tests.support.worlds import Player, make_world, position_of, run_for, run_until_still

HOME = WorldPosition(125.0, 10.0, 60.0)


class Ground:
    """Its places are in its design's frame."""

    def __init__(self, world, name, yaw):
        self.world, self.turn = world, from_degrees(yaw)
        self.owner, self.player = Player(world), Player(world, "visitor")
        self.id = self.owner.spawn(name, (HOME.x, HOME.y, HOME.z), yaw)
        self.ball = pieces_by_tag(world, self.id)["ball"]

    def at(self, x, z):
        at = add(HOME, rotate(self.turn, WorldPosition(x, 0.04, z)))
        return at.x, at.y, at.z

    def come(self, start, end):
        self.player.set_off(self.player.body(self.at(*start)), *self.at(*end)[::2])
        run_until_still(self.world)

    def play(self):
        self.player.do(UseEntity(self.id))
        run_until_still(self.world)

    @property
    def ball_at(self):
        at = seen_from(HOME, self.turn, WorldPosition(*position_of(self.world, self.ball)))
        return at.x, at.z

    def score(self, *keys):
        return tuple(reading(self.world, self.id, key).value for key in keys)


@pytest.mark.parametrize("yaw", [0, 125])
def test_a_ball_is_dribbled_and_kicked_scores_once_and_comes_back(world, said, yaw):
    pitch = Ground(world, "Football Pitch", yaw)
    pitch.come((0, -5), (0, -4))
    pitch.play()
    assert said == ["visitor, go up to the ball on foot first."] and pitch.ball_at == approx((0, 0), abs=1e-6)
    pitch.come((0, -2), (0, 3))
    assert 0.3 < math.dist(pitch.ball_at, (0, 3)) < 1.6 and pitch.score("red", "blue") == (0, 0)
    pitch.play()
    assert pitch.score("red", "blue") == (1, 0) and said[1:] == ["Goal for Red! Red 1, Blue 0."]
    assert pitch.ball_at == approx((0, 0), abs=1e-6)
    pitch.come((0, 2), (0, 1.5))
    pitch.play()
    assert pitch.score("red", "blue") == (1, 1)


def test_a_ball_that_goes_out_scores_nothing_and_five_goals_win(world, said):
    pitch = Ground(world, "Football Pitch", 0)
    for velocity in ((0, 8, 9), (30, 10, 0), (2.9, 2, 12)):
        pitch.owner.do(ThrowEntity(pitch.ball, WorldPosition(*velocity)))
        run_for(world, 4.5)
    run_until_still(world)
    assert said == [] and abs(pitch.ball_at[0]) < 5.6 and abs(pitch.ball_at[1]) < 9.1
    pitch.owner.do(ThrowEntity(pitch.ball, WorldPosition(30, 10, 0)))
    for speed in (4, 8, 20, 50, 100):
        run_until_still(world)
        pitch.owner.do(ThrowEntity(pitch.ball, WorldPosition(0, 0, speed)))
    run_until_still(world)
    assert len(said) == 5 and said[-1] == "Red wins! Red 5, Blue 0." and pitch.score("red") == (0,)
    pitch.owner.do(DemolishEntity(pitch.ball))
    pitch.come((0, -2), (0, -1))
    pitch.play()
    assert said[-1] == "The ball is gone."


def test_a_restart_with_the_ball_in_the_air_or_in_the_net_neither_loses_nor_repeats_the_goal(tmp_path):
    pitch = Ground(make_world(path=tmp_path / "world.sqlite"), "Football Pitch", 90)
    pitch.come((0, -2), (0, -1.5))
    pitch.player.do(UseEntity(pitch.id))
    for seconds, goals in ((0.4, 0), (1.0, 1), (8, 1)):
        run_for(pitch.world, seconds)
        pitch.world.commit(even_the_time=True)
        pitch.world.store.close()
        pitch.world = make_world(path=tmp_path / "world.sqlite")
        assert pitch.score("red", "blue") == (goals, 0)
    assert pitch.ball_at == approx((0, 0), abs=1e-6)


def test_a_shot_scores_by_its_distance_if_the_player_faces_the_ring(world, said):
    court = Ground(world, "Basketball Hoop", 200)
    court.owner.do(ClaimLand((ChunkId(0, 0), ChunkId(1, 0))))
    court.come((0, -4), (0, -3))
    court.play()
    assert court.score("points") == (3,) and court.ball_at == approx((0, -1.5), abs=1e-6)
    court.come((0, -3), (0, 0.5))
    court.play()
    assert said == ["visitor scores 3!", "visitor scores 2!"]
    court.come((-0.5, -3.5), (0, -3))
    court.owner.do(SetPublicAccess(at=HOME, permissions=Permission.USE))
    court.play()
    assert court.score("points") == (5,) and len(said) == 2


def test_a_machine_places_only_what_it_controls_and_only_on_itself(world):
    owner = Player(world)
    box, ball = machine(owner, ""), owner.spawn("Ball", (5, 10, 0))
    assert "needs Control" in refusal_of(owner, box, f"world.place(0, 11, 0, '{ball}')")
    owner.do(SetPublicAccess(entity=ball, permissions=Permission.CONTROL))
    assert "not within" in refusal_of(owner, box, f"world.place(2, 11, 0, '{ball}')")
    assert "only another thing" in refusal_of(owner, box, "world.place(0, 11, 0, world.self())")
    neighbour = Player(world, "neighbour")
    neighbour.do(ClaimLand((ChunkId(0, 0),)))
    neighbour.do(SetPublicAccess(at=WorldPosition(1, 10, 1), permissions=Permission.USE))
    assert "needs Teleport" in refusal_of(owner, box, f"world.place(0.2, 11, 0.2, '{ball}')")
