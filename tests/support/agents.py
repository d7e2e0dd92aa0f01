"""Employing agents in a world with no server."""

from protocol.actions import CreateAgent
from protocol.messages import ChatSend
from protocol.values import ChatScope, WorldPosition, agent_owner
from tests.support.machines import result_of
from tests.support.worlds import Player
from world.agents.thoughts import summary_of
from world.core.outcome import Actor
from world.rules.chat import say_aloud, speak


def employ(player, brain="dummy", *, script=None, name="Wren", goals=("do the work",), at=None):
    """Returns the agent's id."""
    where = at and WorldPosition(*map(float, at))
    return player.do(CreateAgent(name, brain, tuple(goals), where, script)).agent


def summary(world, agent):
    return summary_of(world, world.store.agent(agent_owner(agent)))


def say(player, text, to=None):
    """A Direct line, or without `to` a Local one. Returns the line as it is delivered."""
    world, line = player.world, ChatSend(text, ChatScope.DIRECT if to else ChatScope.LOCAL, to)
    with world.step():
        say_aloud(world, speech := speak(world, player.actor, line))
    return speech.line


def lines_said(world):
    """Since this was last asked."""
    return [speech.line for speech in world.take_news().speech]


class Hired(Player):
    """An agent with a Lua brain, which a test can also act as."""

    def __init__(self, employer, script="", name="Wren", at=(20, 10, 20), **others):
        self.world, self.employer = employer.world, employer
        self.id = employ(employer, script=script, name=name, at=at, **others)
        self.actor = Actor(agent_owner(self.id))

    @property
    def summary(self):
        return summary(self.world, self.id)

    def result_of(self, expression):
        """The values of a Lua expression, run on its home."""
        return result_of(self.employer, self.summary.home, expression)
