"""Where a disk's structures and buildings go, short of the height of the ground."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from attrs import evolve

from protocol.geometry import from_degrees
from protocol.snapshots import PropCollider, PropSnapshot
from protocol.values import WorldPosition
from world.disks.limits import BUILDING_VISIBLE_M
from world.disks.manifest import MEDIA, Anchor, Building, Disk, Footprint, Place, Structure
from world.disks.plans import plan_of
from world.disks.props import Placing, Prop, Rectangle, digest_of, prop_id

SUNK_M = 1.0
_LEAST_RADIUS_M = 1.0
_MOST_COLLIDERS = 4
_LEAST_HEIGHT_M = 0.01


def placings_of(disk: Disk) -> Iterator[Placing]:
    """The structures, and then the buildings. Each one's id has its place in that order."""
    placer, anchors = _Placer(disk), {place.id: place.anchor for place in disk.places}
    structures = [(place, place.structure) for place in disk.places if place.structure]
    for number, (place, structure) in enumerate(structures):
        yield placer.structure(number, place, structure)
    for number, building in enumerate(disk.buildings, len(structures)):
        yield placer.building(number, anchors[building.place], building)


class _Placer:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._digest = cache(lambda model: digest_of(disk.files[MEDIA + model]))
        self._plan = cache(lambda models, scale_m: plan_of([disk.models[each] for each in models], scale_m))

    def structure(self, number: int, place: Place, structure: Structure) -> Placing:
        scale_m, ground, offset = structure.scale_m, structure.ground_m, structure.offset_m
        collision = structure.collision or structure.model
        models = tuple(sorted({structure.model, collision}))
        snapshot = self._snapshot(
            number,
            place.name or place.id,
            models=(structure.model, collision),
            at=WorldPosition(
                place.anchor.x + offset.x, offset.y - ground.y * scale_m, place.anchor.z - offset.z
            ),
            yaw_deg=structure.yaw_deg,
            scale=WorldPosition(scale_m, scale_m, scale_m),
        )
        prop = Prop(
            evolve(snapshot, visible_m=structure.visible_m, has_mesh=not structure.at_sea),
            math.radians(structure.yaw_deg),
            None if structure.at_sea else self._digest(collision),
            self._plan(models, scale_m),
        )
        return Placing(prop, None if structure.at_sea else (ground.x * scale_m, -ground.z * scale_m) * 2)

    def building(self, number: int, anchor: Anchor, building: Building) -> Placing:
        # Its front is south until it is turned.
        yaw_deg, size, scale = building.yaw_deg - 180, building.footprint, building.scale
        snapshot = self._snapshot(
            number,
            PurePosixPath(building.model).stem,
            models=(building.model,),
            at=WorldPosition(anchor.x + building.x, -SUNK_M, anchor.z - building.z),
            yaw_deg=yaw_deg,
            scale=WorldPosition(scale.x, scale.y, scale.z),
        )
        plot: Rectangle = -size.x / 2, -size.z / 2, size.x / 2, size.z / 2
        prop = Prop(snapshot, math.radians(yaw_deg), None, [plot])
        colliders = tuple(_colliders(prop, size))
        reach_m = math.hypot(max(size.x / 2, _LEAST_RADIUS_M), max(size.z / 2, _LEAST_RADIUS_M))
        snapshot = evolve(snapshot, colliders=colliders, radius_m=max(snapshot.radius_m, _up(reach_m)))
        return Placing(evolve(prop, snapshot=snapshot), plot)

    def _snapshot(
        self,
        number: int,
        name: str,
        models: tuple[str, ...],
        at: WorldPosition,
        yaw_deg: float,
        scale: WorldPosition,
    ) -> PropSnapshot:
        """The first model is the one that is drawn."""
        corners = [
            end for model in map(self._disk.models.__getitem__, models) for end in (model.low, model.high)
        ]
        xs, ys, zs = zip(*corners, strict=True)
        return PropSnapshot(
            id=prop_id(self._disk.id, number),
            name=name,
            model=f"disk:{self._disk.id}:{models[0]}",
            model_digest=self._digest(models[0]),
            position=WorldPosition(round(at.x, 4), at.y, round(at.z, 4)),
            rotation=from_degrees(yaw_deg),
            scale_m=max(scale.x, scale.y, scale.z),
            scale_xyz=scale,
            visible_m=BUILDING_VISIBLE_M,
            radius_m=_up(math.hypot(max(map(abs, xs)) * scale.x, max(map(abs, zs)) * scale.z)),
            height_m=max(_up(max(ys) * scale.y), _LEAST_HEIGHT_M),
            has_mesh=False,
            colliders=(),
        )


def _colliders(prop: Prop, size: Footprint) -> Iterator[PropCollider]:
    """In a row along the longer side, from one end to the other."""
    longer_m, radius_m = max(size.x, size.z), max(min(size.x, size.z) / 2, _LEAST_RADIUS_M)
    count = min(math.ceil(longer_m / (2 * radius_m)), _MOST_COLLIDERS)
    for index in range(count):
        along_m = (longer_m - 2 * radius_m) * (index / (count - 1) - 0.5) if count > 1 else 0.0
        x, z = prop.to_world(*((along_m, 0.0) if size.x >= size.z else (0.0, along_m)))
        yield PropCollider(round(x, 3), round(z, 3), radius_m)


def _up(metres: float) -> float:
    """To the millimetre."""
    return math.ceil(round(metres * 1000, 3)) / 1000
