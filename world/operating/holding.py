"""Holding an account's scripts and agents, and letting them go on. The runner itself asks who is banned."""

from collections.abc import Iterator

from attrs import evolve

from protocol.rides import Drive, Rideable, Riding
from world.core.computing import Program, State
from world.core.entity import Mind, Straining
from world.core.records import Account
from world.core.world import World
from world.rules.accounts import answerable_for
from world.rules.boarding.following import let_go_of_controls
from world.rules.driving import release_controls
from world.rules.programs import START, show_state
from world.rules.signals import post, think_at


def hold(world: World, account: Account) -> int:
    """Returns how many processes are held."""
    programs = list(_programs_of(world, account))
    for program in programs:
        show_state(world, world.entities.existing(program.machine), program.pid, State.HELD)
        world.scripts.release(program.machine, program.pid)
    for agent in world.store.agents(account.owner):
        world.put_agent(agent.id, evolve(agent, is_thinking=False))
    _brake_vehicles(world, account)
    return len(programs)


def let_go(world: World, account: Account) -> int:
    """Each process runs again from the top, as after a restart. Returns how many there are."""
    programs = list(_programs_of(world, account))
    for program in programs:
        post(world, program, START, START)
    for agent in world.store.agents(account.owner):
        if world.entities.existing(agent.home)[Mind].is_outside and (agent.heard or not agent.is_finished):
            think_at(world, agent, world.now)
    return len(programs)


def _brake_vehicles(world: World, account: Account) -> None:
    """Whoever steered them can no longer let go. One that strains against a wall would set off when that went."""
    for identity in world.store.owned_with(account.owner, [Drive.key, Straining.key, Riding.key]):
        thing = world.entities.existing(identity)
        if not thing.is_vehicle:
            let_go_of_controls(world, thing)
        elif not thing[Rideable].rider:
            release_controls(world, thing)


def _programs_of(world: World, account: Account) -> Iterator[Program]:
    rows = world.store.machines
    for machine in dict.fromkeys(machine for machine, _ in rows.every_program()):
        programs = rows.programs_of(machine)
        if answerable_for(world, programs[0].owner) == account.owner:
            yield from programs
