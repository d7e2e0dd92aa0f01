"""What a design may say of its features and hotspots, and which parts belong to each."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from protocol.blueprints import BlueprintPart
from protocol.components import Component, Interactable
from protocol.features import Feature, FeatureChange, Features, FeatureSnapshot, Hotspot
from protocol.limits import MAX_PARTS
from protocol.problems import choices, quoted
from protocol.rooms import Rooms
from world.designs import limits
from world.designs.fields import about, check_identifier, check_number, check_properties, check_text
from world.designs.motions import changes_made_by
from world.designs.part_changes import check_when_used
from world.designs.placement import Placement
from world.designs.repeats import PartNames

T = TypeVar("T")

MAX_FEATURES = 64
MAX_HOTSPOTS = 64
MAX_TRAITS = 16
MAX_PROPERTIES = 16
MAX_DESCRIPTION_CHARS = 1_000
MAX_PROPERTY_CHARS = 256
# Overrides go out with every change to their entity.
MAX_OVERRIDE_BYTES = 8 * 1024


def features_in(components: Mapping[str, Component | None]) -> Features:
    found = components.get(Features.key)
    return found if isinstance(found, Features) else Features()


def check_features(
    declared: Features, parts: PartNames, others: Mapping[str, Component | None]
) -> Iterator[str]:
    for field, entries, most in (
        ("Features", declared.features, MAX_FEATURES),
        ("Hotspots", declared.hotspots, MAX_HOTSPOTS),
    ):
        if len(entries) > most:
            yield f"has {len(entries):,} {field}, and the limit is {most}"
            return
    names = Counter(feature.name for feature in declared.features)
    yield from (f"{count} Features have the Name {quoted(it)}" for it, count in names.items() if count > 1)
    for feature in declared.features:
        yield from about(f"feature {quoted(feature.name)}:", _check_feature(feature, parts, others))
    for index, hotspot in enumerate(declared.hotspots):
        yield from about(f"Hotspots[{index}]:", _check_hotspot(hotspot, parts, names))
    yield from _shared_parts("belongs to two features", (it.parts for it in declared.features))
    yield from _shared_parts("is in two hotspots", (it.parts for it in declared.hotspots))
    own = changes_made_by({key: it for key, it in others.items() if key != Features.key})
    changed = [{it.part for it in each} for each in (own, *(it.when_used for it in declared.features))]
    yield from _shared_parts("is changed by two uses, and each would undo the other", map(sorted, changed))
    if (count := len(own) + sum(len(it.when_used) for it in declared.features)) > limits.MAX_PART_CHANGES:
        yield f"uses make {count:,} changes in all, and the limit is {limits.MAX_PART_CHANGES}"


def check_references(components: Mapping[str, Component], includes: Sequence[BlueprintPart]) -> Iterator[str]:
    """What features and hotspots name elsewhere in a design that is otherwise sound."""
    declared, found = features_in(components), components.get(Rooms.key)
    layout = found if isinstance(found, Rooms) else Rooms(())
    rooms, exits = [it.name for it in layout.rooms], [it.name for it in layout.exits]
    tags = [it.tag for it in includes if it.tag]
    for feature in declared.features:
        yield from about(f"feature {quoted(feature.name)}:", _check_known("room", feature.room, rooms))
    for index, hotspot in enumerate(declared.hotspots):
        faults = [
            *_check_known("exit", hotspot.target.exit, exits),
            *_check_known("include with the tag", hotspot.target.thing, tags),
        ]
        if (count := tags.count(hotspot.target.thing or "")) > 1:
            faults.append(f"{count} includes have that tag, so give the one that is meant a tag of its own")
        yield from about(f"Hotspots[{index}]:", faults)


def check_change(change: FeatureChange) -> Iterator[str]:
    given = {name: value for name, value in change.properties.items() if value is not None}
    yield from _check_words(change.title, change.description)
    # Room enough to drop all of one set and take up another.
    yield from _check_names("Traits", change.traits, 2 * MAX_TRAITS)
    yield from _check_values(given)


def check_standing(feature: FeatureSnapshot) -> Iterator[str]:
    """A design's figures hold for a feature with its overrides too."""
    yield from _check_names("Traits", feature.traits, MAX_TRAITS)
    yield from _check_values(feature.properties)


def holders_of(groups: Iterable[tuple[T, Sequence[str]]], placement: Placement) -> dict[str, T]:
    """Each part that a group names, or that hangs from one and is not itself named, with its group's key."""
    holders = {part: key for key, parts in groups for part in parts}
    for placed in placement.parts if holders else ():
        if placed.part.parent in holders:
            holders.setdefault(placed.part.id, holders[placed.part.parent])
    return holders


def _check_feature(
    feature: Feature, parts: PartNames, others: Mapping[str, Component | None]
) -> Iterator[str]:
    yield from about("Name", check_identifier(feature.name))
    yield from _check_words(feature.title, feature.description)
    yield from _check_parts(feature.parts, parts)
    yield from _check_names("Traits", feature.traits, MAX_TRAITS)
    yield from _check_values(feature.properties)
    yield from about("Verb", check_text(feature.verb))
    back_after_s = feature.and_back_after_seconds
    yield from about("RangeMeters", check_number(feature.range_meters, limits.USE_RANGE_M))
    yield from about("AndBackAfterSeconds", check_number(back_after_s, limits.BACK_AFTER_S))
    yield from check_when_used(
        Interactable(when_used=feature.when_used, and_back_after_seconds=back_after_s), parts
    )
    if feature.when_used and feature.verb is None and not feature.by_script:
        yield "WhenUsed needs a Verb, such as Open, or ByScript"
    if feature.by_script and "computer" not in others:
        yield "ByScript needs a computer, and a script to decide"


def _check_hotspot(hotspot: Hotspot, parts: PartNames, features: Collection[str]) -> Iterator[str]:
    target = hotspot.target
    if not hotspot.parts:
        yield "has no Parts to point at"
    yield from _check_parts(hotspot.parts, parts)
    if sum(each is not None for each in (target.feature, target.thing, target.exit)) > 1:
        yield "Target is one of Feature, Thing and Exit, and no more"
    yield from _check_known("feature", target.feature, features)


def _check_known(what: str, name: str | None, known: Collection[str]) -> Iterator[str]:
    if name is not None and name not in known:
        yield f"the design has no {what} {quoted(name)}" + (f"; {choices(name, known)}" if known else "")


def _check_parts(named: Sequence[str], parts: PartNames) -> Iterator[str]:
    if len(named) > MAX_PARTS:
        yield f"Parts has {len(named):,} entries, and the limit is {MAX_PARTS}"
    else:
        yield from (f"Parts names {parts.missing(part)}" for part in named if part not in parts)


def _shared_parts(fault: str, groups: Iterable[Sequence[str]]) -> Iterator[str]:
    counts = Counter(part for group in groups for part in dict.fromkeys(group))
    yield from (f"part {quoted(part)} {fault}" for part, count in counts.items() if count > 1)


def _check_words(title: str | None, description: str | None) -> Iterator[str]:
    yield from about("Title", check_text(title))
    yield from about("Description", check_text(description, MAX_DESCRIPTION_CHARS))


def _check_names(field: str, names: Collection[str], most: int) -> Iterator[str]:
    if len(names) > most:
        yield f"{field} has {len(names):,} entries, and the limit is {most}"
        return
    for name in names:
        yield from about(f"the name {quoted(name)} in {field}", check_identifier(name))


def _check_values(properties: Mapping[str, Any]) -> list[str]:
    return about("Properties", check_properties(properties, MAX_PROPERTIES, MAX_PROPERTY_CHARS))
