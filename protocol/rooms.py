"""Named places in a design, and the ways between them. Positions are metres in the design's frame."""

from attrs import frozen

from protocol.components import Component
from protocol.values import Permission, WorldPosition

FLOOR_MARGIN_M = 0.25
"""A room holds a base from this far under its floor to this far under its ceiling, so that whoever stands on a
floor is never in the room below."""
USUAL_HEIGHT_M = 3.0
ANY_ISSUER = "anybody"


@frozen
class RoomCorner:
    """A corner of a room's outline, in metres."""

    x: float = 0.0
    z: float = 0.0


@frozen
class RoomPlacement:
    """A named spot in a room, where items can lie."""

    name: str
    """An identifier, unique in the room."""
    position: WorldPosition
    title: str | None = None
    """What people call it, such as "the desk"."""


@frozen
class Holding:
    """Goods that somebody must be carrying."""

    name: str
    issuer: str | None = None
    """Whose goods count: an owner's id, or `"anybody"`. By default, those of the building's own builder."""


@frozen
class RoomCondition:
    """Who may come in. All that are given must hold."""

    holding: Holding | None = None
    permission: Permission | None = None
    """One permission, held on the building."""
    script: bool = False
    """The building's script is asked."""
    refusal: str | None = None
    """The room's words for somebody who is turned away."""


@frozen
class RoomProgram:
    """What happens when somebody enters a room, leaves it or is turned away."""

    say: str | None = None
    """Words for whoever it is."""
    script: bool = False
    """The building's script is told."""


@frozen
class MapHint:
    """How a room or an exit appears on a floor plan. It hides nothing from anybody who is there."""

    label: str | None = None
    """By default, a room's title."""
    visible: bool = True


@frozen
class Room:
    """An outline and a range of heights, with a name."""

    name: str
    """An identifier, unique in the design."""
    outline: tuple[RoomCorner, ...]
    """A simple polygon, either way round."""
    floor: float = 0.0
    """Metres up."""
    ceiling: float = USUAL_HEIGHT_M
    """Metres up. Under another room, that room's floor."""
    title: str | None = None
    """What people call it."""
    description: str | None = None
    placements: tuple[RoomPlacement, ...] = ()
    condition: RoomCondition | None = None
    on_enter: RoomProgram | None = None
    on_exit: RoomProgram | None = None
    on_reject: RoomProgram | None = None
    map: MapHint = MapHint()


@frozen
class RoomExit:
    """A way between two rooms, or between one and the outside. It is passed in both directions."""

    name: str
    """An identifier, unique in the design."""
    from_: str
    """A room's name."""
    position: WorldPosition
    """The middle of the doorway's foot, or a point on the stairs."""
    to: str | None = None
    """A room's name. Null is outside."""
    door: str | None = None
    """The `Tag` of an include, or else the id of a part."""
    description: str | None = None
    map: MapHint = MapHint()


@frozen
class Rooms(Component):
    """A design's rooms and exits. They never change, so they are read from the design, and no entity carries them."""

    key = "rooms"
    rooms: tuple[Room, ...]
    exits: tuple[RoomExit, ...] = ()


def title_of(named: Room | RoomPlacement) -> str:
    """Its `title`, or else its name with spaces."""
    return named.title or named.name.replace("_", " ")
