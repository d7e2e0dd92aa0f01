"""Puts a world together: a store, and the rules of every ability."""

from collections.abc import Callable
from datetime import datetime

from protocol import actions
from world.core.store import Store
from world.core.world import Quotas, Rulebook, World
from world.rules import (
    authoring,
    bodies,
    building,
    crossing,
    flight,
    founding,
    inspecting,
    meetings,
    using,
    walking,
)

RULEBOOK = Rulebook(
    actions={
        actions.SaveBlueprint: authoring.save_blueprint,
        actions.DeleteBlueprint: authoring.delete_blueprint,
        actions.SpawnBlueprint: building.spawn_blueprint,
        actions.DemolishEntity: building.demolish_entity,
        actions.RemoveNatural: building.remove_natural,
        actions.InspectEntity: inspecting.inspect_entity,
        actions.TakeBody: bodies.take_body,
        actions.MoveEntity: walking.move_entity,
        actions.StopEntity: walking.stop_entity,
        actions.TeleportEntity: walking.teleport_entity,
        actions.ThrowEntity: flight.throw_entity,
        actions.UseEntity: using.use_entity,
    },
    events={
        crossing.JOURNEY_EVENT: walking.JOURNEY_RULE,
        crossing.FLIGHT_EVENT: flight.FLIGHT_RULE,
        meetings.MEETING_EVENT: meetings.MEETING_RULE,
        using.PARTS_EVENT: using.PARTS_RULE,
    },
    listeners=[walking.plan_again, flight.follow_changes, meetings.predict_meetings],
)


def assemble(
    store: Store, wall_time: Callable[[], datetime], quotas: Quotas | None, *, lay_village: bool = False
) -> World:
    """The world in `store`, with the shipped designs up to date. Nothing is committed."""
    world = World(store, RULEBOOK, wall_time, quotas)
    founding.stock_catalogue(world)
    if lay_village:
        founding.lay_village(world)
    world.take_news()
    return world
