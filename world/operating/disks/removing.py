"""The orders that list disks and remove one."""

from collections.abc import Iterable, Iterator

from protocol.problems import quoted
from protocol.values import ChunkId
from world.core.area import Area
from world.core.disks import InstalledDisk, Traces
from world.core.entities import is_in_world
from world.core.outcome import Refusal
from world.core.props import area_of
from world.core.world import World
from world.operating.disks.scenery import drop_designs, take_down_scenery
from world.operating.orders import Report, Work
from world.rules.earthworks import lift_disk_pads
from world.rules.woods import SPROUT_ALARM, SPROUTS_AFTER_TICKS


def listing(world: World) -> Report:
    return {"disks": [described(world, disk) for disk in world.props.disks.values()]}


def described(world: World, disk: InstalledDisk) -> Report:
    return {
        "id": disk.id,
        "name": disk.name,
        "digest": disk.digest,
        "structures": disk.structures,
        "buildings": disk.buildings,
        "scenery": len(world.store.disks.traces(disk.id).things),
        "has_astronomy": disk.astronomy is not None,
        "sets_the_sky": disk.astronomy is not None and disk.astronomy is world.props.astronomy,
    }


def remove(world: World, subject: str) -> Work:
    _require(world, subject)
    yield from warm_scenery(world, subject)
    report, traces = described(world, _require(world, subject)), world.store.disks.traces(subject)
    was_under = chunks_under(world, subject)
    with world.script_event():
        with world.step():
            world.store.disks.set_contents(subject, {}, ())
            world.store.disks.drop_unused_files()
            world.props.put(subject, None)
            world.disturb(list(map(area_of, was_under)))
        clear_traces(world, subject, traces)
        drop_designs(world, traces.designs)
    return report


def warm_scenery(world: World, disk: str) -> Iterator[None]:
    for identity in world.store.disks.traces(disk).things:
        if thing := world.entities.get(identity):
            world.entities.populate(thing.chunk)
        yield


def chunks_under(world: World, disk: str) -> list[ChunkId]:
    """Those where its props are, and something that can move may be."""
    bounds = world.store.disks.index(disk)[:, 3:].tolist()
    return in_use(world, {chunk for each in bounds for chunk in Area(*each).chunks()})


def in_use(world: World, chunks: Iterable[ChunkId]) -> list[ChunkId]:
    return [chunk for chunk in sorted(chunks) if is_in_world(chunk) and world.store.touching(chunk)]


def clear_traces(world: World, disk: str, traces: Traces) -> None:
    """In steps of its own, once the disk's props have gone or been replaced."""
    with world.step():
        take_down_scenery(world, traces.things)
    with world.step():
        lift_disk_pads(world, disk)
        for tree in traces.trees:
            world.schedule.set(SPROUT_ALARM, tree, world.now + SPROUTS_AFTER_TICKS)


def _require(world: World, subject: str) -> InstalledDisk:
    if subject not in world.props.disks:
        held = ", ".join(world.props.disks) or "none"
        raise Refusal(f"the world has no disk {quoted(subject)}; it has {held}")
    return world.props.disks[subject]
