"""Short ways to claim land, stock things and answer questions, and to see that a world has not changed."""

from collections import Counter
from functools import cache, partial

from protocol.actions import AnswerPrompt, ClaimLand, InspectEntity, InspectLand
from protocol.components import Inventory, Item
from protocol.values import ChunkId, WorldPosition
from tests.support.worlds import FLAT, NOON, STOPPED, UNTIMED, Player, box, make_world
from world.agents.brain_api import BRAINS
from world.assembly import RULEBOOK
from world.core.world import World
from world.machines.runner import Runner
from world.rules.prompts import waiting_for
from world.storage.sqlite_store import SqliteStore


@cache
def _founded(terrain):
    return make_world(terrain).store._db._db.serialize("main")


def fresh_world(terrain=FLAT, *, quotas=None, scripting=UNTIMED):
    """A copy of what `make_world` makes, since checking the shipped designs is most of a small test's time."""
    store = SqliteStore(":memory:", STOPPED)
    store._db._db.deserialize("main", _founded(terrain))
    return World(store, RULEBOOK, lambda: NOON, quotas, partial(Runner, scripting, BRAINS))


def at(x, z, y=10):
    return WorldPosition(float(x), float(y), float(z))


def claim(player, *chunks):
    player.do(ClaimLand(tuple(ChunkId(*chunk) for chunk in chunks)))


def held_on(player, subject):
    """The player's permissions on an entity, or at a position."""
    action = InspectLand(subject) if isinstance(subject, WorldPosition) else InspectEntity(subject)
    return player.do(action).permissions


def chest(player, x, z, *items, slots=8, named=None):
    """A fixed 0.5 m box. An item is an `Item`, or a name and a quantity."""
    stock = tuple(item if isinstance(item, Item) else Item(*item) for item in items)
    components = [Inventory(slots, stock, named or {})]
    return player.build(box("chest", (0, 0.25, 0), (0.5, 0.5, 0.5)), at=(x, 10, z), components=components)


def stacks_in(world, entity, name=None):
    inventory = world.entities.require(entity)[Inventory]
    return (inventory.named[name] if name else inventory).items


def goods_in(world, entity, name=None):
    """Quantities by name."""
    return dict(sum((Counter({s.name: s.quantity}) for s in stacks_in(world, entity, name)), Counter()))


def questions(player):
    return waiting_for(player.world, player.actor)


def answer(player, option="yes", **values):
    [prompt] = questions(player)
    return player.do(AnswerPrompt(prompt.id, option, values))


def restarted(world, path, *players, **options):
    """The same world, read back from `path`, with the players moved into it."""
    world.commit(even_the_time=True)
    world.store.close()
    reopened = make_world(path=path, **options)
    for player in players:
        player.world = reopened
    return reopened


def players(world, *names):
    return [Player(world, name) for name in names]


def state_of(world, chunks):
    """Everything stored, and what is in memory of the schedule and the chunks."""
    rows = world.store._db.rows
    tables = [name for (name,) in rows("SELECT name FROM sqlite_schema WHERE type = 'table'")]
    return (
        {name: rows(f"SELECT * FROM {name}") for name in tables},
        (len(world.schedule), world.schedule.first()),
        world.entities.touching(chunks),
        [world.ground.of(chunk).heights_mm.tobytes() for chunk in chunks],
    )


def refused_unchanged(player, action):
    before = state_of(player.world, [ChunkId(0, 0), ChunkId(1, 0)])
    refusal = player.refused(action)
    assert state_of(player.world, [ChunkId(0, 0), ChunkId(1, 0)]) == before
    return refusal
