"""Employing agents in a world with no server."""

from protocol.actions import CreateAgent
from protocol.values import WorldPosition, agent_owner
from world.agents.thoughts import summary_of


def employ(player, brain="dummy", *, script=None, name="Wren", goals=("do the work",), at=None):
    """Returns the agent's id."""
    where = at and WorldPosition(*map(float, at))
    return player.do(CreateAgent(name, brain, tuple(goals), where, script)).agent


def summary(world, agent):
    return summary_of(world, world.store.agent(agent_owner(agent)))
