"""A flat town of any size, on disk. The rules build one chunk of it, whose rows are then copied outward."""

import random
import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count, islice, product
from pathlib import Path

import apsw
from attrs import frozen

from protocol.actions import Action, SaveBlueprint, SpawnBlueprint
from protocol.blueprints import AssetPart, ProceduralAssetDefinition
from protocol.limits import CHUNK_SIZE_M
from protocol.values import BlueprintId, OwnerId, PrimitiveShape, WorldPosition
from world.core.outcome import Actor, Outcome
from world.core.world import Quotas, World
from world.designs.shipped import shipped_id
from world.rules.accounts import register
from world.storage.opening import WORLD_FILE, WorldOptions, open_world
from world.terrain.flat import FLAT_Y_M

THINGS_IN_A_CHUNK = 40
STREETS_APART_M = 32
"""Nothing stands within 6 m of a line on which X or Z is a multiple of this."""

_SEAT = AssetPart("seat", PrimitiveShape.CUBE, position=WorldPosition(0.0, 0.5, 0.0), solid=True)
BENCH = SaveBlueprint("Bench", "bench", ProceduralAssetDefinition("Bench", (_SEAT,)))
_POSITION = re.compile(r'"Position":\{"X":([^,]+),"Y":([^,]+),"Z":([^}]+)\}')
_CACHE_KIB = 1 << 19


@frozen
class Town:
    data: Path
    owners: list[OwnerId]
    """They own its chunks in turn. Number n signs in with `token_of(n)`."""
    bench: BlueprintId
    """The first owner's design, from which a tenth of the town is built."""


def token_of(owner: int) -> str:
    return f"token-{owner}"


def outward() -> Iterator[tuple[int, int]]:
    """The points of a grid, in square rings round the origin."""
    yield 0, 0
    for ring in count(1):
        for along in range(-ring, ring):
            yield from ((along, ring), (ring, -along), (-along, -ring), (-ring, along))


def chunks_of_town(things: int) -> list[tuple[int, int]]:
    return list(islice(outward(), things // THINGS_IN_A_CHUNK))


def found_town(data: Path, things: int, owners: int) -> Town:
    with open_world(WorldOptions(data, 7, "flat"), Quotas()) as world:
        with world.step():
            named = [register(world, f"owner-{n}", f"Owner {n}", token_of(n)).owner for n in range(owners)]
        bench = _build_first_chunk(world, Actor(named[0]))
        world.commit()
    with closing(apsw.Connection(str(data / WORLD_FILE))) as db:
        _copy_first_chunk(db, chunks_of_town(things), named)
    return Town(data, named, bench)


def perform(world: World, actor: Actor, action: Action) -> Outcome:
    outcome = world.perform(actor, action)
    if outcome.error is not None:
        raise RuntimeError(outcome.error)
    return outcome


def _build_first_chunk(world: World, builder: Actor) -> BlueprintId:
    """Sixteen houses with their doors, and something beside every other one."""
    bench = perform(world, builder, BENCH).design
    assert bench is not None
    beside = [bench.id, shipped_id("Street Lamp"), bench.id, shipped_id("Crate")]
    middles = range(STREETS_APART_M // 2, CHUNK_SIZE_M, STREETS_APART_M)
    for lot, (x, z) in enumerate(product(middles, repeat=2)):
        house = shipped_id("Cottage" if lot % 2 else "House")
        perform(world, builder, SpawnBlueprint(house, WorldPosition(x, FLAT_Y_M, z)))
        if lot % 2:
            perform(world, builder, SpawnBlueprint(beside[lot // 2 % 4], WorldPosition(x + 8, FLAT_Y_M, z)))
    return bench.id


def _copy_first_chunk(db: apsw.Connection, chunks: list[tuple[int, int]], owners: Sequence[OwnerId]) -> None:
    db.pragma("journal_mode", "off")
    db.pragma("cache_size", -_CACHE_KIB)
    originals = [
        (identity, kind, persistence, blueprint, root, version, _POSITION.split(components, maxsplit=1))
        for identity, kind, _, persistence, blueprint, root, version, components in db.execute(
            "SELECT * FROM entities"
        )
    ]
    chance = random.Random(1)
    with db:
        for number, (east, north) in enumerate(chunks[1:], 1):
            new = {each[0]: str(uuid.UUID(int=chance.getrandbits(128), version=4)) for each in originals}
            owner, rows = owners[number % len(owners)], []
            for identity, kind, persistence, blueprint, root, version, (before, x, y, z, after) in originals:
                at = f'"X":{float(x) + east * CHUNK_SIZE_M},"Y":{y},"Z":{float(z) + north * CHUNK_SIZE_M}'
                components = f'{before}"Position":{{{at}}}{after.replace(root, new[root]) if root else after}'
                rows.append(
                    (new[identity], kind, owner, persistence, blueprint, new.get(root), version, components)
                )
            db.executemany("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
            db.executemany("INSERT INTO presence VALUES (?, ?, ?)", [(east, north, row[0]) for row in rows])
        db.execute("UPDATE progress SET entity_count = (SELECT count(*) FROM entities)")
    db.pragma("journal_mode", "wal")
