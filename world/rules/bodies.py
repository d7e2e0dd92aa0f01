"""An account's one body."""

import math
from collections.abc import Iterator

from attrs import evolve

from protocol.actions import TakeBody
from protocol.components import Movement, Transform
from protocol.limits import HIGHEST_Y_M
from protocol.problems import quoted
from protocol.values import EntityId, WorldPosition
from world.core.area import Area
from world.core.catalogue import Design
from world.core.entity import Newcomer
from world.core.outcome import Actor, Outcome, Refusal
from world.core.world import World
from world.designs.shipped import shipped_id
from world.rules.accounts import account_of, body_of
from world.rules.authority import require_account
from world.rules.bounds import require_in_world
from world.rules.building import new_entity, require_room
from world.rules.inspecting import describe
from world.rules.standing import stance_at, why_blocked

TALLEST_BODY_M = 3.0
LONGEST_REACH_M = 1.0
_ROUNDING_M = 1e-6
_ELBOW_ROOM_M = 1.5
_SEARCH_RINGS = 40


def take_body(world: World, actor: Actor, action: TakeBody) -> Outcome:
    owner = require_account(actor)
    account = account_of(world, owner)
    if account is None:
        raise Refusal("only an account can take a body")
    if body := body_of(world, owner):
        return describe(world, actor, body)
    if action.blueprint is None:
        design = world.catalogue.newest(world.catalogue.require(shipped_id("Settler")))
    else:
        design = world.catalogue.require(action.blueprint)
    _require_fit_for_a_body(design)
    require_room(world, owner, 1)
    position = _free_ground(world, design) if action.at is None else _standing_at(world, design, action.at)

    body = new_entity(world, EntityId(world.new_id()), owner, design, Transform(position))
    body = world.entities.put(body if action.at else body.having(Newcomer()))
    world.put_account(evolve(account, body=body.id))
    return describe(world, actor, body)


def _require_fit_for_a_body(design: Design) -> None:
    problems = []
    if Movement.key not in design.components:
        problems.append("it has no movement component")
    if design.height_m > TALLEST_BODY_M + _ROUNDING_M:
        problems.append(f"it is {design.height_m:.3g} m tall, and the limit is {TALLEST_BODY_M:g} m")
    if (reach_m := design.placement.reach_m) > LONGEST_REACH_M + _ROUNDING_M:
        problems.append(f"its reach is {reach_m:.3g} m, and the limit is {LONGEST_REACH_M:g} m")
    if design.definition.is_composite:
        problems.append("it includes other designs, which would not travel with it")
    if problems:
        raise Refusal(f"{quoted(design.name)} cannot be a body: {'; '.join(problems)}")


def _standing_at(world: World, design: Design, at: WorldPosition) -> WorldPosition:
    require_in_world("At", at)
    stance = stance_at(world, design, at.x, at.y, at.z)
    if stance.in_water:
        raise Refusal("that is open water; take a body on dry ground")
    if stance.obstacle:
        raise Refusal(why_blocked(world, design, stance))
    return WorldPosition(at.x, stance.y, at.z)


def _free_ground(world: World, design: Design) -> WorldPosition:
    """The nearest place to the spawn under open sky; failing that, under a roof; failing that, on one."""
    spawn = world.terrain.spawn
    searched = Area(spawn.x, spawn.z, spawn.x, spawn.z).grown(_SEARCH_RINGS * _ELBOW_ROOM_M)
    taken = {
        (
            round((other.position.x - spawn.x) / _ELBOW_ROOM_M),
            round((other.position.z - spawn.z) / _ELBOW_ROOM_M),
        )
        for other in world.entities.movers_near(searched)
        if other.has(Movement) and not other.is_travelling
    }
    for from_above, needs_sky in ((False, True), (False, False), (True, False)):
        for east, north in _rings():
            if (east, north) in taken:
                continue
            x, z = spawn.x + east * _ELBOW_ROOM_M, spawn.z + north * _ELBOW_ROOM_M
            stance = stance_at(world, design, x, HIGHEST_Y_M if from_above else world.space.ground(x, z), z)
            if stance.obstacle or stance.in_water:
                continue
            if not needs_sky or math.isclose(world.space.surface(x, HIGHEST_Y_M, z), stance.y):
                return WorldPosition(x, stance.y, z)
    raise Refusal("there is no free ground near the spawn; say where to stand with At")


def _rings() -> Iterator[tuple[int, int]]:
    yield 0, 0
    for ring in range(1, _SEARCH_RINGS + 1):
        for along in range(-ring, ring):
            yield from ((along, ring), (ring, -along), (-along, -ring), (-ring, along))
