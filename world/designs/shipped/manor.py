"""A small house with a puzzle in it: the example of rooms, features, items and a room's condition."""

from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.blueprints import BlueprintPart
from protocol.components import Item, ItemLook, PartChange
from protocol.features import Feature, Features, Hotspot, HotspotTarget
from protocol.lying import Lying, LyingItem
from protocol.rooms import (
    Holding,
    Room,
    RoomCondition,
    RoomCorner,
    RoomExit,
    RoomPlacement,
    RoomProgram,
    Rooms,
)
from protocol.values import WorldRotation
from world.designs.shipped.identity import shipped_id
from world.designs.shipped.kit import CUBE, CYLINDER, machine, spot
from world.designs.shipped.manor_fabric import (
    EAVES_M,
    FLOOR_M,
    FRONT_M,
    HALL_M,
    KITCHEN_DOOR_Z,
    LOFT_M,
    SIDE_M,
    STAIR_HEAD_Z,
    STAIR_X,
    TREADS,
    fabric,
)

_KEY = "brass key"
_TOLD = RoomProgram(script=True)
_FACING_EAST = WorldRotation(0.0, 0.707106781, 0.0, 0.707106781)
_FRONT_DOOR = BlueprintPart(shipped_id("Door"), spot(0, FLOOR_M, FRONT_M), tag="front_door")
_KITCHEN_DOOR = BlueprintPart(
    shipped_id("Door"), spot(-HALL_M, FLOOR_M, KITCHEN_DOOR_Z), _FACING_EAST, tag="kitchen_door"
)


def manor() -> SaveBlueprint:
    drafted = machine("Manor", "manor", fabric(), "/manor.lua", _rooms(), _features(), _items())
    return evolve(drafted, includes=(_FRONT_DOOR, _KITCHEN_DOOR))


def _room(name: str, west: float, east: float, description: str, *placements: RoomPlacement) -> Room:
    corners = ((west, -FRONT_M), (east, -FRONT_M), (east, FRONT_M), (west, FRONT_M))
    outline = tuple(RoomCorner(x, z) for x, z in corners)
    return Room(name, outline, FLOOR_M, LOFT_M, name.title(), description, placements, None, _TOLD, _TOLD)


def _rooms() -> Rooms:
    hall = _room(
        "hall",
        -HALL_M,
        HALL_M,
        "A red runner leads past the stairs to a portrait. Nobody has answered the door here for years.",
        RoomPlacement("table", spot(0.8, 1.0, -3.5), "the hall table"),
    )
    kitchen = _room(
        "kitchen",
        -SIDE_M,
        -HALL_M,
        "Copper pans hang beside a cold range. Something is chalked on a slate on the wall.",
        RoomPlacement("table", spot(-4.3, 1.0, -2.0), "the kitchen table"),
    )
    study = _room(
        "study",
        HALL_M,
        SIDE_M,
        "Books line one wall, and a tall window stands open to the garden. The visitors' book waits on the desk.",
        RoomPlacement("desk", spot(3.9, 1.0, -2.3), "the desk"),
    )
    loft = _room(
        "loft",
        -SIDE_M,
        SIDE_M,
        "One long, dusty room runs under the beams. An old trunk has been pushed into its darkest corner.",
        RoomPlacement("floor", spot(1.0, LOFT_M, 0.0), "the floorboards"),
        RoomPlacement("trunk", spot(4.0, 3.56, -3.0), "the trunk"),
    )
    locked = RoomCondition(Holding(_KEY), refusal="The study admits nobody without its brass key.")
    return Rooms(
        (hall, kitchen, evolve(study, condition=locked), evolve(loft, floor=LOFT_M, ceiling=EAVES_M)),
        (
            RoomExit("front_door", "hall", _FRONT_DOOR.offset, door=_FRONT_DOOR.tag),
            RoomExit("kitchen_door", "hall", _KITCHEN_DOOR.offset, "kitchen", _KITCHEN_DOOR.tag),
            RoomExit("study_door", "hall", spot(HALL_M, FLOOR_M, 0), "study", "study_door"),
            RoomExit("stairs", "hall", spot(STAIR_X, LOFT_M, STAIR_HEAD_Z), "loft"),
        ),
    )


def _features() -> Features:
    portrait = "The last lady of the house holds a brass key, and looks at the ceiling. The frame reads: "
    return Features(
        (
            Feature(
                "portrait", None, f"{portrait}Let whoever finds my study sign my book.", "hall", ("portrait",)
            ),
            Feature("slate", None, "Study key put away in the loft. Take a light.", "kitchen", ("slate",)),
            Feature("range", None, "Black iron, and long cold.", "kitchen", ("range",)),
            Feature(
                "trunk",
                "old trunk",
                "It has brass straps, and a catch somewhere round the back.",
                "loft",
                ("trunk",),
                verb="Open",
                when_used=(PartChange("lid", axis="x", turn_to=-100.0, turn_rate=120.0),),
                by_script=True,
            ),
            Feature(
                "study_door",
                description="Dark oak, with a brass lock.",
                parts=("study_door",),
                verb="Open",
                range_meters=6.0,
                when_used=(PartChange("study_door", turn_to=85.0, turn_rate=140.0),),
                and_back_after_seconds=20.0,
                by_script=True,
            ),
            Feature(
                "book",
                "visitors' book",
                "Nobody has signed it yet.",
                "study",
                ("book",),
                verb="Sign",
                by_script=True,
            ),
            Feature("bookcase", None, "Sermons, almanacs and a treatise on locks.", "study", ("bookcase",)),
        ),
        (
            Hotspot(tuple(f"tread_{number + 1}" for number in range(TREADS)), HotspotTarget(exit="stairs")),
            Hotspot(("doorstep",), HotspotTarget(exit="front_door")),
        ),
    )


def _items() -> Lying:
    lantern = Item(
        "lantern",
        1,
        stack_limit=1,
        description="It burns with a small, steady flame.",
        look=ItemLook(CYLINDER, "#ffd772", 0.16, 0.3, 0.16),
    )
    key = Item(
        _KEY,
        1,
        stack_limit=1,
        description="Its label says: Study.",
        look=ItemLook(CUBE, "#e0b542", 0.2, 0.03, 0.07),
    )
    return Lying((LyingItem(lantern, "kitchen", "table", recallable=True), LyingItem(key, recallable=True)))
