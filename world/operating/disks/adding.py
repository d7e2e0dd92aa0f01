"""The order that adds a disk, or replaces one.

Whatever is slow is done first, in pieces that change nothing that can be seen. The last piece changes everything.
"""

import logging
from collections.abc import Iterator
from functools import reduce

from world.core.area import Area
from world.core.disks import DiskLabel, InstalledDisk, PreparedDisk, Traces
from world.core.naturals import natural_address
from world.core.outcome import Refusal
from world.core.props import area_of
from world.core.world import World
from world.operating.disks.neighbours import neighbours_of
from world.operating.disks.removing import chunks_under, clear_traces, described, in_use, warm_scenery
from world.operating.disks.scenery import Layout, build_scenery, drop_designs, lay_out_all, pieces_of_scenery
from world.operating.disks.site import Site, survey
from world.operating.orders import Report, Work
from world.rules.making_way import make_way
from world.rules.woods import is_tree

log = logging.getLogger(__name__)


def add(world: World, prepared: str, force: bool) -> Work:
    """`prepared` names a `PreparedDisk`. `force` lets its props stand on players' things and claims."""
    source = world.store.disks.prepared(prepared)
    label = source.label()
    if not _is_there(world, label):
        site = yield from survey(world, source.placings())
        layout = yield from lay_out_all(world, label)
        yield from warm_scenery(world, label.id)
        try:
            for _ in _keep_files(world, source, label):
                yield
            if source.is_withdrawn:
                raise Refusal("adding the disk was called off")
            if not _is_there(world, label):
                return _add_at_once(world, source, label, site, layout, force)
        except Refusal:
            world.store.disks.drop_unused_files()
            world.note_written()
            raise
    return {"outcome": "unchanged", "disk": described(world, world.props.disks[label.id])}


def _is_there(world: World, label: DiskLabel) -> bool:
    return label.id in world.props.disks and world.props.disks[label.id].digest == label.digest


def _keep_files(world: World, source: PreparedDisk, label: DiskLabel) -> Iterator[None]:
    for digest in label.files.values():
        if not world.store.disks.has_file(digest):
            world.store.disks.keep_file(digest, source.file(digest))
            world.note_written()
            yield


def _add_at_once(
    world: World, source: PreparedDisk, label: DiskLabel, site: Site, layout: Layout, force: bool
) -> Report:
    old, traces = world.props.disks.get(label.id), world.store.disks.traces(label.id)
    neighbours = neighbours_of(world, site, label.id, pieces_of_scenery(world, traces))
    if neighbours.buried and not force:
        raise Refusal(
            f"the disk would stand on players' things or land: {neighbours.in_words}. Nothing was changed. "
            "Move its anchors, or give --force, which leaves all that where it is"
        )
    # Another order may have dropped them as unused.
    for _ in _keep_files(world, source, label):
        pass
    changed = in_use(world, {*chunks_under(world, label.id), *site.by_chunk})
    unseen = [chunk for chunk in site.cleared if not world.entities.is_populated(chunk)]
    try:
        with world.script_event():
            _fell_unseen(world, site)
            with world.step():
                _fell_the_rest(world, site)
                _store(world, label, site, old)
                moved = sum(make_way(world, world.entities.existing(each)) for each in neighbours.movers)
                world.disturb(list(map(area_of, changed)))
            clear_traces(world, label.id, traces)
            built = build_scenery(world, layout)
            drop_designs(world, [each for each in traces.designs if each not in built.designs])
            trees = tuple(each.id for cleared in site.cleared.values() for each in cleared if is_tree(each))
            world.store.disks.set_traces(label.id, Traces(tuple(built.things), tuple(built.designs), trees))
    except Exception:
        # Undoing has put trees in chunks that are not populated.
        for chunk in unseen:
            world.entities.depopulate(chunk)
            world.space.forget(chunk.x, chunk.z)
        raise
    for line in label.left_out:
        log.warning("left out part of a disk", extra={"disk": label.id, "part": line})
    return {
        "outcome": "replaced" if old else "added",
        "disk": described(world, world.props.disks[label.id]),
        "scenery_left_out": dict(built.left_out),
        "stands_on": neighbours.buried,
        "stands_on_the_worlds": neighbours.worlds_own,
        "moved_aside": moved,
    }


def _fell_unseen(world: World, site: Site) -> None:
    """This step disturbs nothing, so no chunk is read before the store has heard of it."""
    with world.step():
        for chunk, naturals in site.cleared.items():
            if naturals and not world.entities.is_populated(chunk):
                felled = world.store.felled(chunk)
                for natural in naturals:
                    if (address := natural_address(natural.id)) and address[1] not in felled:
                        world.entities.fell_unseen(natural)


def _fell_the_rest(world: World, site: Site) -> None:
    for chunk, naturals in site.cleared.items():
        # Where the chunk is not in memory, only a tree that is growing back can be left.
        if naturals and (world.entities.is_populated(chunk) or any(world.store.felled(chunk).values())):
            for natural in naturals:
                if world.entities.get(natural.id):
                    world.remove(natural.id)


def _store(world: World, label: DiskLabel, site: Site, old: InstalledDisk | None) -> None:
    areas, serial = list(map(site.area_of, range(len(site.rows)))), world.next_serial()
    disk = InstalledDisk(
        id=label.id,
        name=label.name,
        digest=label.digest,
        serial=serial,
        first_serial=old.first_serial if old else serial,
        astronomy=label.astronomy,
        structures=label.structures,
        buildings=len(site.rows) - label.structures,
        area=reduce(Area.joined, areas) if areas else None,
        sight_m=max((row.sight_m for row in site.rows), default=0.0),
    )
    world.store.disks.set_contents(label.id, label.files, site.rows)
    world.store.disks.drop_unused_files()
    world.props.put(label.id, disk)
