"""Who may work a vehicle's controls."""

from protocol.rides import Rideable, Riding
from protocol.values import Permission
from world.core.entity import Entity
from world.core.outcome import Actor, Refusal
from world.core.world import World
from world.rules.authority import commands, has_permission, is_in_charge, name_of, require_party


def require_driver(world: World, actor: Actor, vehicle: Entity) -> None:
    """Whoever controls its driver may. With none, only its owner or its script, so nobody steers from afar."""
    rideable = vehicle.get(Rideable)
    if rideable is None or rideable.profile is None:
        raise Refusal(
            f"{name_of(world, vehicle)} cannot be driven: its design has no rideable with a Profile"
        )
    if rideable.rider is not None:
        driver = world.entities.get(rideable.rider)
        if driver and has_permission(world, actor, driver, Permission.CONTROL):
            return
        require_party(actor)
        raise Refusal(f"somebody else is driving {name_of(world, vehicle)}")
    if is_in_charge(world, actor, vehicle.owner) or (
        actor.machine and commands(world, actor.machine, vehicle)
    ):
        return
    require_party(actor)
    raise Refusal(f"you are not driving {name_of(world, vehicle)}; board_entity gets you aboard")


def driven_by(world: World, rider: Entity) -> Entity | None:
    """The vehicle whose driver this is. A passenger or a sitter has none."""
    riding = rider.get(Riding)
    ridden = world.entities.get(riding.entity) if riding and riding.seat is None else None
    return ridden if ridden and ridden[Rideable].profile else None
