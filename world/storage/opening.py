"""From a data directory to a world that is ready to run."""

import secrets
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from attrs import frozen

from protocol.limits import MAX_NAME_CHARS
from protocol.values import PlanetId
from world.assembly import assemble
from world.core.outcome import Refusal
from world.core.records import WorldInfo
from world.core.world import Quotas, World
from world.machines.runner import Scripting
from world.storage.damage import Damaged
from world.storage.files import PRIVATE_DIRECTORY
from world.storage.files import WORLD_FILE as WORLD_FILE
from world.storage.guarded_store import GuardedStore
from world.storage.lock import LockHeld, locked
from world.storage.readying import make_ready
from world.storage.restoring import finish_restoring
from world.storage.sqlite_store import SqliteStore
from world.terrain.esri import MAX_GRID_FILE_BYTES, GridError, read_grid
from world.terrain.kinds import GENERATOR_VERSION
from world.terrain.source import TerrainKind, TerrainSpec

DEFAULT_NAME = "Stillworld"


class OpeningError(Exception):
    """One line that says why a world cannot be opened as asked."""


class WorldInUse(OpeningError):
    """Another process holds it."""


@frozen
class WorldOptions:
    """None means whatever the world already has, or the default for a new one."""

    data: Path
    seed: int | None = None
    terrain: str | None = None
    """`generated`, `flat`, or the path of an ESRI ASCII grid."""
    name: str | None = None
    empty: bool = False
    """Whether a new world goes without its starter village."""


@frozen
class _AskedTerrain:
    kind: TerrainKind
    grid: bytes | None = None


@contextmanager
def open_world(
    options: WorldOptions, quotas: Quotas | None, *, holds_scripts: bool = False
) -> Iterator[World]:
    """The world in `options.data`, made on first use. What the caller has not committed is dropped."""
    # What can be judged without the directory comes first, so that a mistake leaves nothing behind.
    _check_seed_and_name(options)
    terrain = None if options.terrain is None else _asked_terrain(options.terrain)
    with ExitStack() as held:
        held.enter_context(directory_held(options.data))
        finish_restoring(options.data)
        make_ready(options.data / WORLD_FILE)
        store = held.enter_context(closing(GuardedStore(options.data / WORLD_FILE)))
        open_it = _reopen if store.holds_a_world else _found
        scripting = Scripting(time.thread_time, holds_scripts)
        world = open_it(store, options, terrain, partial(assemble, store, _wall_time, quotas, scripting))
        held.callback(world.scripts.close)
        yield world


@contextmanager
def directory_held(directory: Path) -> Iterator[None]:
    """Makes it if need be, and keeps every other writer out."""
    with ExitStack() as held:
        _take_directory(directory, held)
        yield


@contextmanager
def scratch_world() -> Iterator[World]:
    """Flat ground and the shipped designs, in memory alone."""
    with closing(SqliteStore(":memory:")) as store:
        flat = _AskedTerrain(TerrainKind.FLAT)
        world = _found(store, WorldOptions(Path(), seed=0), flat, partial(assemble, store, _wall_time, None))
        with closing(world.scripts):
            yield world


def _check_seed_and_name(options: WorldOptions) -> None:
    if options.seed is not None and not -(2**63) <= options.seed < 2**63:
        raise OpeningError("--seed must fit in a signed 64-bit integer")
    name = options.name
    if name is not None and not (name.strip() and len(name) <= MAX_NAME_CHARS and name.isprintable()):
        raise OpeningError(f"--name must be 1 to {MAX_NAME_CHARS} printable characters")


def _asked_terrain(terrain: str) -> _AskedTerrain:
    if terrain.lower() in (TerrainKind.GENERATED, TerrainKind.FLAT):
        return _AskedTerrain(TerrainKind(terrain.lower()))
    try:
        with Path(terrain).open("rb") as file:
            return _AskedTerrain(TerrainKind.GRID, read_grid(file.read(MAX_GRID_FILE_BYTES + 1)))
    except OSError as error:
        raise OpeningError(
            f"--terrain must be generated, flat or an ESRI ASCII grid file; {terrain}: {error.strerror}"
        ) from error
    except GridError as error:
        raise OpeningError(f"{terrain}: {error}") from error


def _take_directory(directory: Path, held: ExitStack) -> None:
    try:
        directory.mkdir(PRIVATE_DIRECTORY, parents=True, exist_ok=True)
        held.enter_context(locked(directory))
    except LockHeld as holder:
        raise WorldInUse(f"the world in {directory} is in use by {holder}; stop that first") from None
    except FileExistsError:
        raise OpeningError(f"--data must be a directory, and {directory} is not one") from None
    except OSError as error:
        raise OpeningError(f"cannot keep a world in {directory}: {error.strerror}") from error


def _found(
    store: SqliteStore, options: WorldOptions, terrain: _AskedTerrain | None, assembled: Callable[..., World]
) -> World:
    terrain = terrain or _AskedTerrain(TerrainKind.GENERATED)
    # Small enough for any client to hold exactly.
    seed = secrets.randbelow(2**31) if options.seed is None else options.seed
    store.found(
        WorldInfo(
            planet_id=PlanetId(str(uuid.uuid4())),
            name=options.name or DEFAULT_NAME,
            terrain=TerrainSpec(terrain.kind, seed, GENERATOR_VERSION, terrain.grid),
            id_key=secrets.token_bytes(32),
            created_at=_wall_time(),
        )
    )
    lay_village = terrain.kind is TerrainKind.GENERATED and not options.empty
    world = assembled(lay_village=lay_village)
    world.commit(even_the_time=True)
    return world


def _reopen(
    store: SqliteStore, options: WorldOptions, terrain: _AskedTerrain | None, assembled: Callable[..., World]
) -> World:
    try:
        info = store.info()
        _check_against(info.terrain, options, terrain)
        new_name = None if options.name == info.name else options.name
        if new_name:
            store.rename(new_name)
        world = assembled()
    except (ValueError, LookupError, Refusal) as error:
        raise Damaged(options.data / WORLD_FILE, f"{error!r:.200}") from error
    world.commit(even_the_time=bool(new_name))
    return world


def _check_against(stored: TerrainSpec, options: WorldOptions, terrain: _AskedTerrain | None) -> None:
    the_world = f"the world in {options.data}"
    advice = "leave the flag out, or give another --data"
    if stored.generator_version > GENERATOR_VERSION:
        raise OpeningError(
            f"{the_world} needs terrain generator {stored.generator_version}, "
            f"and this Stillworld has {GENERATOR_VERSION}; upgrade Stillworld"
        )
    if options.seed not in (None, stored.seed):
        raise OpeningError(f"{the_world} has seed {stored.seed}, not --seed {options.seed}; {advice}")
    if terrain not in (None, _AskedTerrain(stored.kind, stored.grid)):
        made_from = (
            "a different grid" if terrain and terrain.kind is stored.kind else f"{stored.kind} terrain"
        )
        raise OpeningError(f"{the_world} has {made_from}, not --terrain {options.terrain}; {advice}")


def _wall_time() -> datetime:
    return datetime.now(UTC)
