"""What can be named in a place, apart from its items."""

from collections.abc import Iterator
from typing import cast

from attrs import frozen

from protocol.places import PlaceSnapshot
from protocol.values import EntityId, WorldPosition
from world.cli.play import prose


@frozen
class Thing:
    """A feature, a door, a person or an object."""

    name: str
    entity: EntityId
    feature: str | None = None
    description: str | None = None
    position: WorldPosition | None = None
    is_open: bool | None = None
    """None unless it is a door."""


def things_in(place: PlaceSnapshot) -> Iterator[Thing]:
    doors = {way.door_feature: way for way in place.exits}
    for feature in place.features:
        way = doors.get(feature.name)
        state = f" It is {way.door}." if way else ""
        at, is_open = (way.position, way.door == "open") if way else (None, None)
        words = f"{feature.description or ''}{state}".strip()
        yield Thing(feature.title, cast("EntityId", place.building), feature.name, words, at, is_open)
    for way in (*place.exits, *(way for building in place.nearby[:1] for way in building.entrances)):
        if all(way.door_feature != it.name for it in place.features):
            words = way.description or f"The way to {way.to_title}."
            words += f" It is {way.door}." if way.door else ""
            entity, is_open = way.door_entity or way.building, way.door == "open" if way.door else None
            yield Thing(prose.spaced(way.name), entity, way.door_feature, words, way.position, is_open)
    for it in place.occupants:
        words = f"{it.distance_meters:.0f} m away." + (f" Using it: {it.verb}." if it.verb else "")
        yield Thing(it.name, it.id, None, words, it.position)
