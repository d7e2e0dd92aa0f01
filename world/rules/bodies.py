"""An account's or an agent's one body."""

from attrs import evolve

from protocol.actions import TakeBody
from protocol.components import Movement, Readout, Readouts, Transform
from protocol.problems import quoted
from protocol.values import ChunkId, EntityId, Permission, WorldPosition
from world.core.catalogue import Design
from world.core.entity import Embodies, Entity, Newcomer
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Agent
from world.core.world import World
from world.designs.shipped import shipped_id
from world.rules.accounts import body_of, somebody_of
from world.rules.authority import require_account, require_permission
from world.rules.bounds import require_in_world
from world.rules.building import new_entity, require_room
from world.rules.energy import start_draining
from world.rules.goods import with_purse
from world.rules.inspecting import describe
from world.rules.programs import start_automatically
from world.rules.rooms.conditions import require_admitted
from world.rules.spawn_ground import free_ground
from world.rules.standing import stance_at, why_blocked

TALLEST_BODY_M = 3.0
LONGEST_REACH_M = 1.0
_ROUNDING_M = 1e-6


def take_body(world: World, actor: Actor, action: TakeBody) -> Outcome:
    owner = require_account(actor)
    somebody = somebody_of(world, owner)
    if somebody is None:
        raise Refusal("only an account or an agent can take a body")
    if body := body_of(world, owner):
        return describe(world, actor, body)
    design = settler(world) if action.blueprint is None else world.catalogue.require(action.blueprint)
    require_fit_for_a_body(design)
    require_room(world, owner, [design])
    position = (
        free_ground(world, design) if action.at is None else _standing_at(world, actor, design, action.at)
    )

    body = new_entity(world, EntityId(world.new_id()), owner, design, Transform(position))
    body = body if action.at else body.having(Newcomer())
    if isinstance(somebody, Agent):
        # No purse, or employing and dismissing would mint coins.
        body = as_body_of(world, somebody, body)
        world.put_agent(somebody.id, evolve(somebody, body=body.id))
    else:
        paid = None if somebody.has_had_purse else with_purse(world, body)
        body = paid or body
        world.put_account(
            evolve(somebody, body=body.id, has_had_purse=somebody.has_had_purse or paid is not None)
        )
    if action.at:
        require_admitted(world, body, position)
    body = world.entities.put(body)
    start_draining(world, body)
    start_automatically(world, [body])
    return describe(world, actor, world.entities.require(body.id))


def as_body_of(world: World, agent: Agent, body: Entity) -> Entity:
    return body.having(
        Embodies(agent.home),
        Readouts({"name": Readout(label="agent", text=agent.name, as_of_ticks=world.now)}),
    )


def settler(world: World) -> Design:
    return world.catalogue.newest(world.catalogue.require(shipped_id("Settler")))


def require_fit_for_a_body(design: Design) -> None:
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


def _standing_at(world: World, actor: Actor, design: Design, at: WorldPosition) -> WorldPosition:
    require_in_world("At", at)
    require_permission(world, actor, ChunkId.containing(at.x, at.z), Permission.TELEPORT)
    stance = stance_at(world, design, at.x, at.y, at.z)
    if stance.in_water:
        raise Refusal("that is open water; take a body on dry ground")
    if stance.obstacle:
        raise Refusal(why_blocked(world, design, stance))
    return WorldPosition(at.x, stance.y, at.z)
