"""A lodge with two rooms below and a loft, in the friendly vocabulary."""

from protocol.actions import DescribePlace, GoToRoom
from tests.support.worlds import run_until_still
from world.designs.from_friendly import read_design
from world.workshop.submissions import settled_draft

FLOOR_M, LOFT_M = 0.2, 3.0


def square(west, south, east, north):
    return [{"x": x, "z": z} for x, z in ((west, south), (east, south), (east, north), (west, north))]


def slab(name, west, south, east, north, low, high, **others):
    middle = {"x": (west + east) / 2, "y": (low + high) / 2, "z": (south + north) / 2}
    size = {"width": east - west, "height": high - low, "depth": north - south}
    return {"id": name, "shape": "cube", "solid": True, **middle, **size, **others}


def lodge(**capability):
    """The hall is the east half, with a Door in its north wall and the stair. The kitchen is behind another."""
    return {
        "name": "Lodge",
        "parts": [
            slab("floor", -5, -4, 5, 4, 0, FLOOR_M),
            slab("west", -5.1, -4, -4.9, 4, 0, 6),
            slab("east", 4.9, -4, 5.1, 4, 0, 6),
            slab("south", -5, -4.1, 5, -3.9, 0, 6),
            slab("north_west", -5, 3.9, 1.3, 4.1, 0, 6),
            slab("north_east", 2.7, 3.9, 5, 4.1, 0, 6),
            slab("inner_south", -0.1, -4, 0.1, -0.7, 0, 2.8),
            slab("inner_north", -0.1, 0.7, 0.1, 4, 0, 2.8),
            slab("table", -3.5, -1, -2, 1, FLOOR_M, 1),
            slab(
                "tread", 3.7, 1.7, 4.9, 2, FLOOR_M, 0.4, repeat={"count": 14, "step": {"y": 0.2, "z": -0.3}}
            ),
            slab("loft", -5, -4, 3.7, 4, 2.8, LOFT_M),
            slab("landing", 3.7, -4, 5, -2.2, 2.8, LOFT_M),
        ],
        "includes": [
            {"design": "Door", "x": 2, "y": FLOOR_M, "z": 4, "tag": "front"},
            {"design": "Door", "y": FLOOR_M, "yaw": 90, "tag": "inner"},
        ],
        "capability": {
            "rooms": [
                {"name": "hall", "outline": square(0, -4, 5, 4), "floor": FLOOR_M, "ceiling": LOFT_M},
                {
                    "name": "kitchen",
                    "title": "The Old Kitchen",
                    "description": "Copper pans\n  hang here.\n",
                    "outline": square(-5, -4, 0, 4),
                    "floor": FLOOR_M,
                    "ceiling": LOFT_M,
                    "placements": [{"name": "table_top", "x": -3, "y": 1}],
                },
                {"name": "loft", "outline": square(-5, -4, 5, 4), "floor": LOFT_M, "map": {"visible": False}},
            ],
            "exits": [
                {"name": "front_door", "from": "hall", "x": 2, "y": FLOOR_M, "z": 4, "door": "front"},
                {"name": "kitchen_door", "from": "hall", "to": "kitchen", "y": FLOOR_M, "door": "inner"},
                {"name": "stairs", "from": "hall", "to": "loft", "x": 4.3, "y": LOFT_M, "z": -2.2},
            ],
            **capability,
        },
    }


def saved(player, friendly):
    return player.do(settled_draft(player.world, player.actor, read_design(friendly))).design.id


def place(player, entity=None):
    return player.do(DescribePlace(entity)).place


def go(player, walker, room=None, **others):
    """Returns the place where it comes to rest."""
    player.do(GoToRoom(walker, room, **others))
    run_until_still(player.world)
    return place(player, walker)
