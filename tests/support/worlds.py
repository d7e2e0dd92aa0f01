"""Worlds with no server around them, and short ways to build and walk in them."""

from datetime import UTC, datetime

from protocol.actions import MoveEntity, SaveBlueprint, SpawnBlueprint, TakeBody, TeleportEntity
from protocol.blueprints import AssetPart, PathPoint, ProceduralAssetDefinition
from protocol.codec import encode
from protocol.geometry import from_degrees
from protocol.limits import TICKS_PER_SECOND
from protocol.messages import Hello
from protocol.values import EMPTY_ID, PrimitiveShape, WorldPosition
from world.assembly import assemble
from world.core.outcome import Actor
from world.core.records import WorldInfo
from world.designs.shipped import shipped_id
from world.machines.runner import Scripting
from world.rules.accounts import sign_in
from world.storage.sqlite_store import SqliteStore
from world.storage.steady_clock import Clocks
from world.terrain.esri import read_grid
from world.terrain.kinds import GENERATOR_VERSION
from world.terrain.source import TerrainKind, TerrainSpec

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
FLAT = TerrainSpec(TerrainKind.FLAT, 0, GENERATOR_VERSION)
STOPPED = Clocks(lambda: 0.0, lambda: 0.0)
"""No real time passes, so that what is stored is the same in every run."""
UNTIMED = Scripting(lambda: 0.0)
"""Scripts run, and take no processor time, so that no test depends on how busy the machine is."""


def generated(seed):
    return TerrainSpec(TerrainKind.GENERATED, seed, GENERATOR_VERSION)


def grid(height_at, size_m=256, cell_m=2):
    """Terrain whose height at (x, z) is `height_at(x, z)`, from the origin to `size_m` east and north."""
    stops = range(0, size_m + 1, cell_m)
    rows = (" ".join(repr(float(height_at(x, z))) for x in stops) for z in reversed(stops))
    header = f"ncols {len(stops)}\nnrows {len(stops)}\nxllcenter 0\nyllcenter 0\ncellsize {cell_m}\n"
    return TerrainSpec(TerrainKind.GRID, 0, GENERATOR_VERSION, read_grid((header + "\n".join(rows)).encode()))


def make_world(terrain=FLAT, path=":memory:", *, quotas=None, village=False, scripting=UNTIMED):
    """Founds a world, or opens the one at `path`."""
    store = SqliteStore(path, STOPPED)
    if not store.holds_a_world:
        store.found(WorldInfo(EMPTY_ID, "Test", terrain, b"test", NOON))
    world = assemble(store, lambda: NOON, quotas, scripting, lay_village=village)
    world.commit(even_the_time=True)
    return world


def part(name, shape, at, size, *, yaw=0, pitch=0, roll=0, solid=True, path=None, **others):
    return AssetPart(
        name,
        PrimitiveShape(shape),
        position=WorldPosition(*map(float, at)),
        scale=WorldPosition(*map(float, size)),
        rotation=from_degrees(yaw, pitch, roll),
        solid=solid,
        path=path and tuple(PathPoint(float(x), float(z)) for x, z in path),
        **others,
    )


def box(name, at, size, **others):
    return part(name, "Cube", at, size, **others)


def draft(*parts, name="Thing", components=(), **others):
    authored = {component.key: encode(component).decode() for component in components}
    return SaveBlueprint(name, "thing", ProceduralAssetDefinition(name, parts), authored, **others)


class Player:
    """An account that acts on a world directly. `do` insists on success, and `refused` on refusal."""

    def __init__(self, world, name="builder"):
        self.world = world
        token = f"{name}-token"
        self.actor = Actor(sign_in(world, Hello(1, token=token, login_name=name), token).account.owner)

    def do(self, action):
        outcome = self.world.perform(self.actor, action)
        assert outcome.error is None, outcome.error
        return outcome

    def refused(self, action):
        outcome = self.world.perform(self.actor, action)
        assert outcome.error is not None, f"{action} was not refused"
        assert self.world.counters.actions_failed == 0, "that was a fault, not a refusal"
        return outcome.error

    def design(self, *parts, **others):
        return self.do(draft(*parts, **others)).design.id

    def spawn(self, blueprint, at, yaw=0):
        """`blueprint` is an identity, or a shipped design's name."""
        blueprint = blueprint if blueprint.count("-") == 4 else shipped_id(blueprint)
        return self.do(SpawnBlueprint(blueprint, WorldPosition(*map(float, at)), from_degrees(yaw))).entity.id

    def build(self, *parts, at=(0, 10, 0), yaw=0, **others):
        return self.spawn(self.design(*parts, **others), at, yaw)

    def body(self, at):
        """Its Settler, put at `at`."""
        position = WorldPosition(*map(float, at))
        body = self.do(TakeBody(at=position)).entity.id
        self.do(TeleportEntity(body, position))
        return body

    def set_off(self, entity, x, z):
        self.do(MoveEntity(entity, WorldPosition(float(x), 0.0, float(z))))

    def walk(self, entity, x, z):
        """Walks, waits until all is still, and returns where the walker is."""
        self.set_off(entity, x, z)
        run_until_still(self.world)
        return position_of(self.world, entity)


def position_of(world, entity):
    at = world.entities.require(entity).transform_at(world.now).position
    return at.x, at.y, at.z


def run_for(world, seconds):
    world.advance(world.now + round(seconds * TICKS_PER_SECOND))
    assert world.counters.events_failed == 0


def run_until_still(world, most_events=100_000):
    for _ in range(most_events):
        event = world.schedule.first()
        if event is None:
            assert world.counters.events_failed == 0
            return
        world.advance(event.ticks)
    raise AssertionError("the world never came to rest")
