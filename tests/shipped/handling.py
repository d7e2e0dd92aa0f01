"""Short ways to work the shipped machines, and to read what they show."""

from protocol.actions import UseEntity
from protocol.components import Group, Readouts, Visual
from tests.support.sharing import answer, questions
from tests.support.worlds import run_for

MOMENT_S = 0.05


def use(player, machine):
    """Returns the questions that then wait for the player."""
    player.do(UseEntity(machine))
    run_for(player.world, MOMENT_S)
    return questions(player)


def reply(player, option, **values):
    answer(player, option, **values)
    run_for(player.world, MOMENT_S)
    return questions(player)


def choose(player, machine, option, **values):
    use(player, machine)
    return reply(player, option, **values)


def options_of(prompts):
    [prompt] = prompts
    return [option.name for option in prompt.options]


def reading(world, machine, key):
    return world.entities.require(machine)[Readouts].by_key[key]


def lamp_of(world, machine):
    return world.entities.require(machine)[Visual].parts["lamp"].colour


def pieces_by_tag(world, root):
    return {world.entities.require(piece)[Group].tag: piece for piece in world.store.pieces_of(root)}
