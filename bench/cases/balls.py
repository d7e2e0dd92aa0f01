"""What one ball costs the whole world among 10,000 in the air, against its cost among 1,000."""

import math
import random
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count

from attrs import frozen

from bench.contest import Contest, Disagreement, Size, require_close
from protocol.actions import Action, SpawnBlueprint, ThrowEntity
from protocol.components import Physics
from protocol.limits import TICKS_PER_SECOND
from protocol.messages import Hello
from protocol.values import EMPTY_ID, EntityId, PlanetId, WorldPosition
from world.assembly import assemble
from world.core.outcome import Actor, Outcome
from world.core.records import WorldInfo
from world.designs.shipped import shipped_id
from world.rules.accounts import sign_in
from world.storage.sqlite_store import SqliteStore
from world.terrain.kinds import GENERATOR_VERSION
from world.terrain.source import TerrainKind, TerrainSpec

SPACING_M = 3.0
ROUND_S = 3.0
_GROUND_M = 10.0
_THROWS_A_PASS = 50
_LEAST_SHARE_IN_THE_AIR = 0.95


@frozen
class Juggled:
    ball: EntityId
    home_x: float
    home_z: float


class Juggler:
    """A flat world whose balls are thrown in turn, each once a round and again before it has stopped bouncing.

    So the load is steady, and the time between two throws holds one ball's share of the bounces and meetings.
    """

    def __init__(self, balls: int, side_m: float) -> None:
        store, founded = SqliteStore(":memory:"), datetime.now(UTC)
        flat = TerrainSpec(TerrainKind.FLAT, 0, GENERATOR_VERSION)
        store.found(WorldInfo(PlanetId(EMPTY_ID), "Balls", flat, b"bench", founded))
        self.world = assemble(store, lambda: founded, None)
        signed_in = sign_in(self.world, Hello(1, login_name="juggler"), "token")
        assert signed_in is not None
        self._actor = Actor(signed_in.account.owner)
        self._chance, self._turns = random.Random(6), count()
        self._balls = [self._build(side_m) for _ in range(balls)]
        for _ in range(balls // _THROWS_A_PASS):
            self.throw_some()

    def throw_some(self) -> list[Physics]:
        """Each thrown ball's first arc."""
        arcs = [self._throw_next() for _ in range(_THROWS_A_PASS)]
        self.world.commit()
        self.world.take_news()
        return arcs

    def share_in_the_air(self) -> float:
        states = [self.world.entities.require(each.ball)[Physics] for each in self._balls]
        return sum(each.origin is not None and each.acceleration is None for each in states) / len(states)

    def _build(self, side_m: float) -> Juggled:
        x, z = self._chance.uniform(0, side_m), self._chance.uniform(0, side_m)
        built = self._do(SpawnBlueprint(shipped_id("Ball"), WorldPosition(x, _GROUND_M, z))).entity
        assert built is not None
        return Juggled(built.id, x, z)

    def _throw_next(self) -> Physics:
        world, chance, juggled = self.world, self._chance, self._balls[next(self._turns) % len(self._balls)]
        world.advance(world.now + round(ROUND_S * TICKS_PER_SECOND / len(self._balls)))
        at = world.entities.require(juggled.ball).transform_at(world.now).position
        # Roughly homeward, so that the crowd does not thin out.
        east = (juggled.home_x - at.x) / ROUND_S + chance.uniform(-2, 2)
        north = (juggled.home_z - at.z) / ROUND_S + chance.uniform(-2, 2)
        self._do(ThrowEntity(juggled.ball, WorldPosition(east, chance.uniform(7, 10), north)))
        return world.entities.require(juggled.ball)[Physics]

    def _do(self, action: Action) -> Outcome:
        outcome = self.world.perform(self._actor, action)
        if outcome.error is not None:
            raise RuntimeError(outcome.error)
        return outcome


def contests(size: Size) -> Iterator[Contest[Physics, Physics]]:
    few, many = (1000, 10_000) if size is Size.FULL else (50, 200)
    wide_m = SPACING_M * math.sqrt(many)
    crowd = Juggler(many, wide_m)
    work = f"a ball among {few:,}; among {many:,}"
    yield _contest(f"{work}, same density", Juggler(few, SPACING_M * math.sqrt(few)), crowd, 1.5)
    yield _contest(f"{work}, same area", Juggler(few, wide_m), crowd, None)


def _contest(work: str, few: Juggler, many: Juggler, target: float | None) -> Contest[Physics, Physics]:
    def check(among_few: list[Physics], among_many: list[Physics]) -> None:
        arcs = among_few + among_many
        durations = [arc.duration_seconds or math.nan for arc in arcs]
        require_close("the times of flight and the formula's", durations, list(map(_flight_s, arcs)), 1e-6)
        for juggler in (few, many):
            if failed := juggler.world.counters.events_failed:
                raise Disagreement(f"{failed} events failed")
            if (share := juggler.share_in_the_air()) < _LEAST_SHARE_IN_THE_AIR:
                raise Disagreement(f"only {share:.0%} of the balls are in the air")

    return Contest(
        work=work,
        peer="stillworld",
        target=target,
        is_ceiling=True,
        operations=_THROWS_A_PASS,
        ours=few.throw_some,
        theirs=many.throw_some,
        check=check,
    )


def _flight_s(arc: Physics) -> float:
    if arc.origin is None or arc.velocity is None:
        return math.nan
    gravity, up = arc.gravity_meters_per_second_squared, arc.velocity.y
    return (up + math.sqrt(up * up + 2 * gravity * (arc.origin.y - _GROUND_M))) / gravity
