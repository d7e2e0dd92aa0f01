"""The bounds on what a design's components ask for, and what each needs of the others."""

from collections.abc import Iterator, Mapping

from attrs import frozen

from protocol.breaking import Breakable, Knockable
from protocol.components import (
    Component,
    Computer,
    Energy,
    Interactable,
    Inventory,
    Item,
    Movement,
    Physics,
    Readouts,
    Script,
    Sensor,
)
from protocol.features import Features
from protocol.lying import Lying
from protocol.motions import Motions, Proximity
from protocol.problems import quoted
from protocol.rides import Rideable, Seats
from protocol.rooms import Rooms
from protocol.routes import Roam, Route
from protocol.wire import wire_name
from world.designs import limits
from world.designs.breaking import check_breakable, check_knockable
from world.designs.features import check_features
from world.designs.fields import about, check_identifier, check_number, check_text
from world.designs.items import check_item, check_lying
from world.designs.motions import check_motions, check_proximity
from world.designs.part_changes import check_when_used
from world.designs.readouts import check_readouts
from world.designs.repeats import PartNames
from world.designs.rides import check_rideable, check_seats
from world.designs.rooms import check_rooms
from world.designs.routes import check_roam, check_route
from world.designs.scripts import stored_bytes

BOUNDS: Mapping[type[Component], Mapping[str, limits.Bounds]] = {
    Movement: {
        "max_speed_meters_per_second": limits.SPEED_M_PER_S,
        "swim_speed_meters_per_second": limits.SPEED_M_PER_S,
    },
    Physics: {
        "gravity_meters_per_second_squared": limits.GRAVITY_M_PER_S2,
        "restitution": limits.FRACTION,
        "friction": limits.FRACTION,
        "rolling_resistance": limits.FRACTION,
    },
    Sensor: {"range_meters": limits.SENSOR_RANGE_M, "max_results": limits.SENSOR_RESULTS},
    Computer: {"storage_bytes": limits.STORAGE_BYTES},
    Inventory: {"slots": limits.INVENTORY_SLOTS},
    Energy: {"capacity_wh": limits.CAPACITY_WH},
    Interactable: {"range_meters": limits.USE_RANGE_M, "and_back_after_seconds": limits.BACK_AFTER_S},
}


@frozen
class Surroundings:
    """The rest of the design. A component that was declared but could not be read is None."""

    components: Mapping[str, Component | None]
    parts: PartNames
    scripts: Mapping[str, str]


def check_component(component: Component, design: Surroundings) -> Iterator[str]:
    for field, bounds in BOUNDS.get(type(component), {}).items():
        yield from about(wire_name(field), check_number(getattr(component, field), bounds))
    match component:
        case Movement(swim_speed_meters_per_second=float()):
            physics = design.components.get(Physics.key, Physics())
            if isinstance(physics, Physics) and not physics.swims:
                yield "SwimSpeedMetersPerSecond needs a physics component with Swims"
        case Computer() if (needed := stored_bytes(design.scripts)) > component.storage_bytes:
            yield f"StorageBytes is {component.storage_bytes:,}, and the scripts take {needed:,}"
        case Script() if component.path not in design.scripts:
            yield f"Path is {quoted(component.path)}, which is not one of the design's Scripts"
        case Inventory():
            yield from _check_stock(component)
        case Energy() if component.draw_w != 0:
            yield from (f"DrawW {fault}, or 0" for fault in check_number(component.draw_w, limits.DRAW_W))
        case Interactable():
            yield from about("Verb", check_text(component.verb))
            yield from check_when_used(component, design.parts)
        case Readouts():
            yield from check_readouts(component, has_battery=Energy.key in design.components)
        case Rideable():
            yield from check_rideable(component)
        case Route():
            yield from check_route(component, design.components)
        case Roam():
            yield from check_roam(component, design.components)
        case Seats():
            yield from check_seats(component)
        case Breakable():
            yield from check_breakable(component, design.components)
        case Knockable():
            yield from check_knockable(component, design.components)
        case Lying():
            yield from check_lying(component, design.components)
        case Rooms():
            yield from check_rooms(component, design.components)
        case Features():
            yield from check_features(component, design.parts, design.components)
        case Motions():
            yield from check_motions(component, design.parts)
        case Proximity():
            yield from check_proximity(component, design.parts, design.components)


def _check_stock(inventory: Inventory) -> Iterator[str]:
    stock = [*inventory.items, *(item for named in inventory.named.values() for item in named.items)]
    total = sum(item.quantity for item in stock)
    if total > limits.STOCK_QUANTITY.most:
        yield f"Items come to {total:,}, and the limit is {limits.STOCK_QUANTITY.most:,} in all"
    yield from _check_items(inventory.slots, inventory.items)
    if len(inventory.named) > limits.MAX_NAMED_INVENTORIES:
        yield f"Named has {len(inventory.named):,} inventories, and the limit is {limits.MAX_NAMED_INVENTORIES}"
    for name, compartment in inventory.named.items():
        complaints = [
            *about("its name", check_identifier(name)),
            *about("Slots", check_number(compartment.slots, limits.INVENTORY_SLOTS)),
            *_check_items(compartment.slots, compartment.items),
        ]
        yield from about(f"Named[{quoted(name)}]:", complaints)


def _check_items(slots: int, items: tuple[Item, ...]) -> Iterator[str]:
    if len(items) > slots:
        yield f"Items has {len(items):,} stacks, and Slots is {slots:,}"
    for index, item in enumerate(items):
        yield from check_item(item, f"Items[{index}]")
