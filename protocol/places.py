"""What somebody is told of where they are. Positions are in the world's frame, as of the asking."""

from attrs import frozen

from protocol.components import Item
from protocol.features import FeatureSnapshot
from protocol.values import EntityId, WorldPosition


@frozen
class ExitSnapshot:
    """A way on from here."""

    name: str
    """With `building`, what `go_to_room` takes."""
    building: EntityId
    position: WorldPosition
    bearing: str
    """A point of the compass from the middle of the room, or else from the asker; or `"up"` or `"down"`."""
    to: str | None
    """The name of the room beyond. Null is outside."""
    to_title: str
    description: str | None = None
    door: str | None = None
    """`"open"` or `"shut"`. Null if it has none."""
    door_entity: EntityId | None = None
    """What to use, to open or shut it."""
    restricted: bool = False
    """The room beyond has a condition."""
    door_feature: str | None = None
    """The feature of `door_entity` to use, if the door is one of its parts."""


@frozen
class PlacementSnapshot:
    """A spot in the room where items can lie."""

    name: str
    title: str
    position: WorldPosition


@frozen
class LyingSnapshot:
    """A stack that lies at one of the room's placements."""

    item: Item
    placement: str
    position: WorldPosition
    guarded: bool = False
    """Picking it up needs Handle on the building."""


@frozen
class Occupant:
    """Somebody or something that is here."""

    id: EntityId
    name: str
    """A person's login name, or a thing's design's."""
    type: str
    position: WorldPosition
    distance_meters: float
    is_person: bool = False
    verb: str | None = None
    """What using it does, if it can be used."""


@frozen
class RoomName:
    """A room that can be gone to."""

    name: str
    title: str
    building: EntityId


@frozen
class NearbyBuilding:
    """A thing with rooms, seen from outside them."""

    id: EntityId
    name: str
    distance_meters: float
    bearing: str
    """A point of the compass."""
    entrances: tuple[ExitSnapshot, ...] = ()


@frozen
class PlaceSnapshot:
    """A room, or a spot outdoors, with what is there now."""

    position: WorldPosition
    """Of whoever it is described for."""
    title: str
    """The room's, or `"outside"`."""
    room: str | None = None
    """Its name. Null outdoors."""
    building: EntityId | None = None
    """In a composite, the piece whose design has the room."""
    building_name: str | None = None
    description: str | None = None
    exits: tuple[ExitSnapshot, ...] = ()
    placements: tuple[PlacementSnapshot, ...] = ()
    occupants: tuple[Occupant, ...] = ()
    """People, then things, the nearest first. Outdoors, those close by that are in no room."""
    rooms: tuple[RoomName, ...] = ()
    """Those of the whole building that are on its map."""
    nearby: tuple[NearbyBuilding, ...] = ()
    """The nearest first. In a room, those that stand in it."""
    features: tuple[FeatureSnapshot, ...] = ()
    """The visible ones of `building` that are in this room or its walls, or nowhere in particular."""
    lying: tuple[LyingSnapshot, ...] = ()
    """The items that lie in this room."""
    on_its_way: bool = False
    """Whoever it is described for is travelling, looking for a way, or waiting for a door."""
    stopped_by: str | None = None
    """Why they last gave up on the way, until they are next moved."""
