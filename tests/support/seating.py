"""Plain things to ride and sit on, and short ways to see who is aboard."""

from protocol.components import Movement
from protocol.rides import Rideable, Riding, Seat, Seats
from protocol.values import WorldPosition
from tests.support.worlds import box, draft
from world.rules.boarding import riders_of

TWO_SEATS = Seats(
    (Seat("left", WorldPosition(-0.5, 0.45, 0.0)), Seat("right", WorldPosition(0.5, 0.45, 0.0)))
)


def bench(*components):
    """Faces +Z, with a solid back behind."""
    parts = box("seat", (0, 0.225, 0), (2, 0.45, 0.5)), box("back", (0, 0.5, -0.3), (2, 1, 0.1))
    return draft(*parts, name="Pew", components=[TWO_SEATS, *components])


def vehicle(profile="car", *components, **others):
    """2 m wide, 4 m long and 1 m high, with its driver on the left."""
    ride = Rideable(profile, WorldPosition(-0.5, 0.45, 1.0))
    body = box("body", (0, 0.5, 0), (2, 1, 4))
    return draft(body, name=f"Plain {profile}", components=[ride, *components], **others)


def tram(*components, **others):
    """Its passenger sits 2 m to the right of the line that it travels."""
    ride = Rideable(None, WorldPosition(2.0, 0.3, 0.0))
    deck = box("deck", (0, 0.15, 0), (5, 0.3, 2))
    return draft(deck, name="Tram", components=[ride, *(components or [Movement(2)])], **others)


def pen(half_x, half_z, height=3):
    """Four walls round the origin, whose inner faces are that far from it."""
    x, z, y = half_x + 0.1, half_z + 0.1, height / 2
    return [
        *(box(name, (side * x, y, 0), (0.2, height, 2 * z)) for name, side in (("west", -1), ("east", 1))),
        *(box(name, (0, y, side * z), (2 * x, height, 0.2)) for name, side in (("south", -1), ("north", 1))),
    ]


def put(player, design, x, z, y=10, yaw=0):
    return player.spawn(player.do(design).design.id, (x, y, z), yaw)


def ridden_by(world, body):
    riding = world.entities.existing(body).get(Riding)
    return riding and riding.entity


def aboard(world, thing):
    return riders_of(world.entities.existing(thing))
