"""`create_agent` and `dismiss_agent`."""

import math
from collections.abc import Iterator
from importlib.resources import files

from attrs import evolve

from protocol.actions import CreateAgent, DismissAgent
from protocol.components import Readout, Readouts, Script, Transform
from protocol.limits import SEA_LEVEL_M
from protocol.problems import choices, quoted
from protocol.snapshots import AgentGoalSummary
from protocol.values import AgentId, ChunkId, EntityId, Permission, WorldPosition, agent_owner
from world.core.catalogue import Design
from world.core.computing import Shelf
from world.core.entity import Embodies, Mind
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Agent
from world.core.world import World
from world.designs.fields import about, check_source
from world.designs.limits import MAX_SCRIPT_BYTES
from world.designs.shipped import shipped_id
from world.designs.shipped.agent_home import AGENT_HOME
from world.rules.accounts import account_named, account_of, body_of, checked_name
from world.rules.authority import require_account, require_permission
from world.rules.bodies import as_body_of, settler
from world.rules.bounds import require_in_world
from world.rules.building import new_entity, require_room
from world.rules.chat import one_line
from world.rules.files import require_room_to_keep
from world.rules.goods import holds_goods
from world.rules.land import may_build_on
from world.rules.programs import require_room_to_run, start
from world.rules.signals import think_at
from world.rules.spawn_ground import free_ground

SHIPPED_BRAINS = ("city", "dummy", "surveyor")
SCRIPTED = "lua"
"""The brain of an agent that was given a `Script`."""
BRAIN_PATH = "/brain.lua"
MOST_GOALS = 16
LONGEST_GOAL_CHARS = 120
# Clear of the starter village.
_NEAREST_TO_SPAWN_M = 48
_PLACES_TRIED = 200
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def brains_of(world: World) -> tuple[str, ...]:
    return (*SHIPPED_BRAINS, *world.outside_brains)


def create_agent(world: World, actor: Actor, action: CreateAgent) -> Outcome:
    employer = require_account(actor)
    if account_of(world, employer) is None:
        raise Refusal("only an account can employ an agent")
    name, goals, sources = (
        _free_name(world, actor, action.name),
        _goals(action.goals),
        _sources(world, action),
    )
    if world.quotas and len(world.store.agents(employer)) >= world.quotas.agents:
        raise Refusal(f"an account may employ {world.quotas.agents} agents; dismiss one first")
    figure = settler(world)
    machine = world.catalogue.newest(world.catalogue.require(shipped_id(AGENT_HOME)))
    require_room(world, employer, [figure, machine])
    require_room_to_run(world, employer, bool(sources))
    require_room_to_keep(
        world, employer, sum(len(source.encode(errors="replace")) for source in sources.values())
    )
    near = action.at or _somewhere_free(world, actor)
    require_in_world("At", near)

    identity, home_id, body_id = AgentId(world.new_id()), EntityId(world.new_id()), EntityId(world.new_id())
    agent = Agent(
        identity,
        name,
        action.brain.lower() if action.script is None else SCRIPTED,
        employer,
        home_id,
        body_id,
        goals,
    )
    world.put_agent(identity, agent)
    body = new_entity(
        world, body_id, agent.owner, figure, _room_near(world, actor, figure, near, Permission.TELEPORT)
    )
    body = world.entities.put(as_body_of(world, agent, body))
    home = new_entity(
        world, home_id, agent.owner, machine, _room_near(world, actor, machine, near, Permission.BUILD)
    )
    sign = Readouts({"name": Readout(label="home of", text=name, as_of_ticks=world.now)})
    home = world.entities.put(home.having(Mind(is_outside=not sources), sign))
    for path, source in sources.items():
        world.machines.notes[home_id, Shelf.FILES, path] = source
    if sources:
        start(world, home.having(Script(BRAIN_PATH, auto_start=True)), BRAIN_PATH)
    else:
        think_at(world, agent, world.now)
    return Outcome(entity=body, agent=identity)


def dismiss_agent(world: World, actor: Actor, action: DismissAgent) -> Outcome:
    employer, agent = require_account(actor), world.store.agent(agent_owner(action.agent))
    if agent is None or agent.is_dismissed:
        raise Refusal(f"there is no agent {action.agent}; agent_list_request lists those there are")
    if agent.employer != employer:
        raise Refusal(f"the agent {quoted(agent.name)} is not yours to dismiss")
    body, gone = body_of(world, agent.owner), [agent.home]
    if body and holds_goods(body):
        # Left standing, so that its employer can take the goods out.
        world.entities.put(body.having(without=(Embodies,)))
    elif body:
        gone.append(body.id)
    store, owner = world.store, agent.owner
    leaves_work = (
        store.count_entities(owner) > len(gone) or store.count_designs(owner) or store.count_claimed(owner)[0]
    )
    for entity in gone:
        world.remove(entity)
    world.put_agent(agent.id, evolve(agent, is_dismissed=True, body=None) if leaves_work else None)
    return Outcome(removed=True)


def _free_name(world: World, actor: Actor, name: str) -> str:
    """Chat finds an agent by its name."""
    name = checked_name("Name", name)
    if account_named(world, "Name", name):
        raise Refusal(f"{quoted(name)} is somebody's login name; call the agent something else")
    if world.store.agents(actor.owner, name):
        raise Refusal(f"you already have an agent called {quoted(name)}")
    return name


def _goals(goals: tuple[str, ...]) -> tuple[AgentGoalSummary, ...]:
    if not 1 <= len(goals) <= MOST_GOALS:
        raise Refusal(f"Goals must have 1 to {MOST_GOALS} entries, not {len(goals):,}")
    return tuple(
        AgentGoalSummary(one_line(f"Goals[{index}]", goal, LONGEST_GOAL_CHARS), False)
        for index, goal in enumerate(goals)
    )


def _sources(world: World, action: CreateAgent) -> dict[str, str]:
    """The files of its home. A shipped brain is copied, so that an upgrade never changes one that is at work."""
    if action.script is not None:
        for problem in about("Script", check_source(action.script, MAX_SCRIPT_BYTES)):
            raise Refusal(problem)
        return {BRAIN_PATH: action.script}
    brain = action.brain.lower()
    if brain not in brains_of(world):
        raise Refusal(f"Brain cannot be {quoted(action.brain)}; {choices(brain, brains_of(world))}")
    folder = (files("lua.brains") / brain).iterdir() if brain in SHIPPED_BRAINS else ()
    return {
        f"/{file.name}": file.read_text(encoding="utf-8") for file in folder if file.name.endswith(".lua")
    }


def _somewhere_free(world: World, employer: Actor) -> WorldPosition:
    for x, z in _outward(world.terrain.spawn, world.store.count_agents()):
        if (
            may_build_on(world, employer, ChunkId.containing(x, z))
            and (y := world.space.ground(x, z)) > SEA_LEVEL_M
        ):
            return WorldPosition(x, y, z)
    raise Refusal("there is no free dry ground near the spawn; give At")


def _outward(spawn: WorldPosition, first: int) -> Iterator[tuple[float, float]]:
    for step in range(_PLACES_TRIED):
        distance_m, bearing = _NEAREST_TO_SPAWN_M + 4 * step, (first + step) * _GOLDEN_ANGLE
        yield (
            float(round(spawn.x + distance_m * math.sin(bearing))),
            float(round(spawn.z + distance_m * math.cos(bearing))),
        )


def _room_near(
    world: World, employer: Actor, design: Design, near: WorldPosition, needed: Permission
) -> Transform:
    at = free_ground(world, design, around=near)
    require_in_world("At", at)
    require_permission(world, employer, ChunkId.containing(at.x, at.z), needed)
    return Transform(at)
