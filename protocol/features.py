"""Named parts of a room or a thing, and the parts that can be pointed at."""

from collections.abc import Mapping
from typing import Any

from attrs import Factory, frozen

from protocol.components import Component, PartChange
from protocol.snapshots import EntityAffordance
from protocol.wire import omitted_when_null


@frozen
class Feature:
    """Something that can be named, looked at and perhaps used: a drawer, a portrait, a smell of damp."""

    name: str
    """An identifier."""
    title: str | None = None
    """What people call it. By default, its name with spaces for underscores."""
    description: str | None = None
    room: str | None = None
    """The room that it belongs to, and is used from."""
    parts: tuple[str, ...] = ()
    """What hangs from these is of the feature too."""
    traits: tuple[str, ...] = ()
    """Identifiers, to which the server gives no meaning."""
    properties: Mapping[str, Any] = Factory(dict)
    """Strings, numbers and booleans, under identifiers."""
    verb: str | None = None
    """With none, it can only be looked at."""
    range_meters: float | None = None
    """How near to its parts a user must be. By default, as for the whole thing."""
    when_used: tuple[PartChange, ...] = ()
    """Using it again undoes these."""
    and_back_after_seconds: float | None = None
    by_script: bool = False
    """Using it only tells the thing's scripts, which decide whether to set `InUse`."""
    enabled: bool = True
    """While false, it cannot be used."""
    visible: bool = True
    """While false, it is neither listed nor usable. Its parts are drawn all the same."""


@frozen
class HotspotTarget:
    """At most one field is given. With none, the target is the thing itself."""

    feature: str | None = None
    thing: str | None = None
    """The `Tag` of one of the design's includes."""
    exit: str | None = None


@frozen
class Hotspot:
    """Parts to point at, and what that means. It has no behaviour of its own."""

    parts: tuple[str, ...]
    target: HotspotTarget = HotspotTarget()


@frozen
class Features(Component):
    """A design's features and hotspots. It stays in the design, and no entity carries it."""

    key = "features"
    features: tuple[Feature, ...] = ()
    hotspots: tuple[Hotspot, ...] = ()


@frozen
class FeatureOverride:
    """How one feature of one entity differs from its design. What is left out is as designed."""

    title: str | None = omitted_when_null()
    description: str | None = omitted_when_null()
    traits: Mapping[str, bool] = Factory(dict)
    """True for one that it has gained, and false for one that it has lost."""
    properties: Mapping[str, Any] = Factory(dict)
    enabled: bool | None = omitted_when_null()
    visible: bool | None = omitted_when_null()


@frozen
class FeatureOverrides(Component):
    """Present while any of a thing's features differs from its design. It is the server's."""

    key = "feature_overrides"
    by_name: Mapping[str, FeatureOverride]


@frozen
class FeatureChange:
    """A change to one feature. What is left out stays as it is."""

    title: str | None = None
    description: str | None = None
    traits: Mapping[str, bool] = Factory(dict)
    """True gives a trait, and false takes it away."""
    properties: Mapping[str, Any] = Factory(dict)
    """Strings, numbers and booleans. A null puts one back as designed."""
    enabled: bool | None = None
    visible: bool | None = None
    in_use: bool | None = None
    """True makes its `WhenUsed` changes, and false undoes them."""
    reset: bool = False
    """Forgets every override before applying the rest."""


@frozen
class FeatureSnapshot:
    """A feature as it now is: its design, with the entity's overrides laid over it."""

    name: str
    title: str
    description: str | None
    room: str | None
    traits: tuple[str, ...]
    properties: Mapping[str, Any]
    verb: str | None
    enabled: bool
    visible: bool
    in_use: bool
    """Whether its `WhenUsed` changes stand."""


@frozen
class HotspotSnapshot:
    """What pointing at some of a thing's parts comes to, for whoever asked."""

    parts: tuple[str, ...]
    """Every one of them, with those that hang from others."""
    affordance: EntityAffordance
    """The one action to send. It needs nothing filled in."""
