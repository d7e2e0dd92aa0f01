"""What stands around the buildings of an import, in plan."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon, STRtree
from shapely.geometry.base import BaseGeometry

from protocol.components import Movement, Physics, Transform
from protocol.geometry import add, rotate
from protocol.values import ChunkId, PersistenceClass, PrimitiveShape, WorldPosition
from world.core.area import Area, chunks_near
from world.core.entity import Entity
from world.core.props import area_of
from world.core.world import World
from world.designs.placement import PlacedPart, prism_outline
from world.designs.ribbons import Point, ribbon_edges
from world.importers.geojson import Points
from world.importers.outlines import polygons_in

Shapes = NDArray[np.object_]

# Things already standing are looked for this far out, since they may be what closes a courtyard.
_LOOK_AROUND_M = 64.0
# A gap narrower than twice this is no way through.
_ELBOW_ROOM_M = 0.25


class Surroundings:
    """The footprints about to be built, the solids already there, and the ground promised to doorways."""

    def __init__(self, world: World, footprints: Sequence[Polygon]) -> None:
        areas = [Area(*footprint.bounds).grown(_LOOK_AROUND_M) for footprint in footprints]
        nearby = world.entities.touching(sorted(chunks_near(areas)))
        standing = [plan for entity in nearby if _stays_put(entity) for plan in _plans(world, entity)]
        props = {
            prop.snapshot.id: prop
            for chunk in sorted(chunks_near(areas))
            for prop in world.props.within(area_of(chunk))
        }
        standing += [
            Polygon(prop.corners(each)) for prop in props.values() if prop.is_solid for each in prop.plan
        ]
        self._solids = STRtree([*footprints, *standing])
        self._place_of = {id(footprint): place for place, footprint in enumerate(footprints)}
        blocks = shapely.union_all(shapely.buffer(self._solids.geometries, _ELBOW_ROOM_M, quad_segs=2))
        self._blocks = STRtree([Polygon(block.exterior) for block in polygons_in(blocks)])
        self._promised: dict[ChunkId, list[Polygon]] = {}

    def are_clear(self, shapes: Shapes, but_for: Polygon | None = None) -> NDArray[np.bool_]:
        """Which of `shapes` meet nothing solid, `but_for` one of the footprints."""
        shape, solid = self._solids.query(shapes, predicate="intersects")
        clear = np.ones(len(shapes), dtype=np.bool_)
        clear[shape[solid != self._place_of.get(id(but_for), -1)]] = False
        return clear

    def are_outdoors(self, points: Points) -> NDArray[np.bool_]:
        """Which of `points` can be reached from open country."""
        shapes = np.asarray(shapely.points(points))
        point, block = self._blocks.query(shapes)
        blocks = self._blocks.geometries[block]
        shapely.prepare(blocks)
        outdoors = np.ones(len(points), dtype=np.bool_)
        outdoors[point[shapely.intersects(blocks, shapes[point])]] = False
        return outdoors

    def is_promised(self, shape: Polygon) -> bool:
        chunks = Area(*shape.bounds).chunks()
        return any(shapely.intersects(shape, self._promised.get(chunk, [])).any() for chunk in chunks)

    def promise(self, shape: Polygon) -> None:
        for chunk in Area(*shape.bounds).chunks():
            self._promised.setdefault(chunk, []).append(shape)


def _stays_put(entity: Entity) -> bool:
    return entity.persistence is PersistenceClass.BUILT and not (entity.has(Movement) or entity.has(Physics))


def _plans(world: World, entity: Entity) -> Iterator[BaseGeometry]:
    stands = entity[Transform]
    for placed in world.entities.design(entity).placement.parts:
        if placed.part.solid and not placed.part.draped:
            corners = [add(stands.position, rotate(stands.rotation, corner)) for corner in _corners(placed)]
            yield shapely.make_valid(Polygon([(corner.x, corner.z) for corner in corners]))


def _corners(placed: PlacedPart) -> Iterator[WorldPosition]:
    part = placed.part
    outline: list[Point]
    if part.primitive == PrimitiveShape.PRISM:
        outline = prism_outline(part)
    elif part.primitive == PrimitiveShape.RIBBON:
        left, right = ribbon_edges(part)
        outline = left + right[::-1]
    else:
        outline = [
            (x * part.scale.x / 2, z * part.scale.z / 2) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
    return (add(placed.pivot, rotate(placed.rotation, WorldPosition(x, 0.0, z))) for x, z in outline)
