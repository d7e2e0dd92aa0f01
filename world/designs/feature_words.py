"""The friendly words for features and hotspots, and their translation both ways."""

from collections.abc import Mapping
from typing import Any

from attrs import asdict, evolve, frozen

from protocol import features as wire
from protocol.limits import MAX_NAME_CHARS, MAX_PARTS
from world.designs import limits
from world.designs.change_words import Change, changes_from_wire, changes_to_wire
from world.designs.features import MAX_DESCRIPTION_CHARS, MAX_TRAITS
from world.designs.room_words import unwrapped
from world.designs.words import word


@frozen
class Feature:
    name: str = word("Unique.", most=limits.MAX_IDENTIFIER_CHARS)
    title: str | None = word("What people call it.", None, most=MAX_NAME_CHARS)
    description: str | None = word("What a look shows.", None, most=MAX_DESCRIPTION_CHARS)
    room: str | None = word("The room that it is used from.", None)
    parts: tuple[str, ...] = word("Ids.", (), most=MAX_PARTS)
    traits: tuple[str, ...] = word("Such as locked.", (), most=MAX_TRAITS)
    properties: Mapping[str, Any] | None = word("Strings, numbers and booleans.", None)
    verb: str | None = word("Lets it be used, such as Open.", None, most=MAX_NAME_CHARS)
    range: float | None = word("Metres from its parts.", None, limits.USE_RANGE_M)
    when_used: tuple[Change, ...] = word("What using it does.", (), most=limits.MAX_PART_CHANGES)
    and_back_after: float | None = word("Seconds.", None, limits.BACK_AFTER_S)
    by_script: bool = word("Only world.setFeature sets off whenUsed.", False)
    enabled: bool = word("Whether it can be used.", True)
    visible: bool = word("Whether it is listed.", True)

    def to_wire(self) -> wire.Feature:
        return wire.Feature(
            **_alike(evolve(self, description=unwrapped(self.description))),
            properties=self.properties or {},
            range_meters=self.range,
            when_used=changes_to_wire(self.when_used),
            and_back_after_seconds=self.and_back_after,
        )

    @classmethod
    def of(cls, saved: wire.Feature) -> "Feature":
        return cls(
            **_alike(saved),
            properties=saved.properties or None,
            range=saved.range_meters,
            when_used=changes_from_wire(saved.when_used),
            and_back_after=saved.and_back_after_seconds,
        )


@frozen
class Target:
    feature: str | None = word("Its name.", None)
    thing: str | None = word("An include's tag.", None)
    exit: str | None = word("Its name.", None)


@frozen
class Hotspot:
    parts: tuple[str, ...] = word("Ids.", most=MAX_PARTS)
    target: Target = word("One of these, or none for the thing itself.", Target())

    def to_wire(self) -> wire.Hotspot:
        return wire.Hotspot(self.parts, wire.HotspotTarget(**asdict(self.target)))

    @classmethod
    def of(cls, saved: wire.Hotspot) -> "Hotspot":
        return cls(parts=saved.parts, target=Target(**asdict(saved.target)))


def _alike(feature: Feature | wire.Feature) -> dict[str, Any]:
    names = (
        "name",
        "title",
        "description",
        "room",
        "parts",
        "traits",
        "verb",
        "by_script",
        "enabled",
        "visible",
    )
    return {name: getattr(feature, name) for name in names}
