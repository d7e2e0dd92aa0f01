"""Reads the components that a design declares, and writes them in one canonical spelling."""

from collections.abc import Iterator, Mapping
from typing import Any

import orjson
from attrs import evolve

from protocol.breaking import Breakable, Knockable
from protocol.codec import decode, to_plain
from protocol.components import (
    Component,
    Computer,
    Energy,
    Interactable,
    Inventory,
    Movement,
    PartChange,
    Physics,
    ReadoutChange,
    Readouts,
    Script,
    Sensor,
)
from protocol.features import Features
from protocol.lying import Lying
from protocol.motions import Motions, Proximity
from protocol.problems import MOST_PROBLEMS, WireError, choices, quoted
from protocol.rides import Rideable, Seats
from protocol.rooms import Rooms
from protocol.routes import Roam, Route
from protocol.values import JsonText
from world.designs import routes
from world.designs.breaking import completed
from world.designs.component_bounds import Surroundings, check_component
from world.designs.fields import about
from world.designs.limits import MAX_COMPONENT_CHARS
from world.designs.placement import Placement
from world.designs.readouts import readouts_from
from world.designs.repeats import PartNames
from world.designs.rides import EXAMPLES, REPLACED_BY_A_PROFILE, profile_of

AUTHORED_KINDS: Mapping[str, type[Component]] = {
    kind.key: kind
    for kind in (
        Movement,
        Physics,
        Sensor,
        Computer,
        Script,
        Inventory,
        Energy,
        Interactable,
        Readouts,
        Rideable,
        Seats,
        Route,
        Roam,
        Motions,
        Proximity,
        Breakable,
        Knockable,
        Features,
        Rooms,
        Lying,
    )
}
KEPT_IN_THE_DESIGN = frozenset({Rooms.key, Features.key})
"""They never change, so no entity carries them."""
_SERVER_FIELDS: Mapping[str, tuple[str, ...]] = {
    Physics.key: ("Origin", "StartTimeTicks", "Velocity", "DurationSeconds", "Spin", "Acceleration"),
    Computer.key: ("Processes",),
    Energy.key: ("ChargeWh", "AsOfTicks"),
    Rideable.key: ("Rider", "BoostEndTicks", "BoostReadyTicks"),
    Roam.key: ("Centre",),
}
_SERVERS_OWN = "is the server's to set, and a design cannot declare it"
_REFUSED = dict.fromkeys(
    ("transform", "visual", "journey", "group", "riding", "drive", "damage", "feature_overrides", "lap"),
    _SERVERS_OWN,
) | {
    "growth": "is refused, because a design cannot know when it will be planted",
    "health": "is refused, because damage does not add up; see breakable",
}


def authored_components(components: Mapping[str, JsonText]) -> dict[str, Component]:
    """The components of a design that has passed `check_design`, by name."""
    return {name: _read(name, text) for name, text in components.items()}


def settle_components(
    declared: Mapping[str, JsonText], parts: PartNames, scripts: Mapping[str, str], problems: list[str]
) -> dict[str, JsonText]:
    """The components as they are stored, with whatever is wrong with them added to `problems`."""
    read: dict[str, Component | None] = {}
    texts = _authorable(declared, problems)
    for name, text in texts.items():
        try:
            read[name] = component = _read(name, text)
            complaints = list(_check_fields_given(component, text))
        except WireError as error:
            read[name], complaints = None, error.lines("it")
            if example := EXAMPLES.get(name) or routes.EXAMPLES.get(name):
                complaints = [*complaints[:-1], f"{complaints[-1]}; write it like {example}"]
        problems += about(f"component {name}:", complaints)
    if (scripts or Script.key in read) and Computer.key not in read:
        problems.append("the design has scripts, which need a computer component")

    design = Surroundings(read, parts, scripts)
    for name, readable in read.items():
        if readable is not None:
            problems += about(f"component {name}:", check_component(readable, design))
            texts[name] = _canonical(readable)
            if len(texts[name]) > MAX_COMPONENT_CHARS:
                problems.append(
                    f"component {name}: has {len(texts[name]):,} characters with its defaults filled in, "
                    f"and the limit is {MAX_COMPONENT_CHARS:,}"
                )
    left_out = REPLACED_BY_A_PROFILE if profile_of(read) else ()
    return {name: text for name, text in sorted(texts.items()) if name not in left_out}


def settle_breakable(text: JsonText, placement: Placement, problems: list[str]) -> JsonText:
    """With its fragments worked out, once the design is sound enough to be measured."""
    faults: list[str] = []
    whole = _canonical(completed(decode(text, Breakable), placement, faults))
    problems += about("component breakable:", faults)
    return whole


def _authorable(declared: Mapping[str, JsonText], problems: list[str]) -> dict[str, JsonText]:
    texts: dict[str, JsonText] = {}
    for count, (given, text) in enumerate(declared.items()):
        name = given.lower()
        if name in texts:
            problems.append(f"component {name} is given twice")
        elif name in AUTHORED_KINDS:
            texts[name] = text
        elif name in _REFUSED:
            problems.append(f"component {name} {_REFUSED[name]}")
        else:
            # Finding the nearest name is slow, and is no help to somebody who sent hundreds.
            hint = f"; {choices(given, AUTHORED_KINDS)}" if count < MOST_PROBLEMS else ""
            problems.append(f"component {quoted(given)} is unknown{hint}")
    return texts


def _read(name: str, text: JsonText) -> Component:
    if len(text) > MAX_COMPONENT_CHARS:
        raise WireError.of(f"has {len(text):,} characters, and the limit is {MAX_COMPONENT_CHARS:,}")
    if name == Readouts.key:
        return readouts_from(decode(text, Mapping[str, ReadoutChange]))  # type: ignore[type-abstract]
    match decode(text, AUTHORED_KINDS[name]):
        case Physics(swims=True) as swimmer:
            return evolve(swimmer, floats=True)
        case Interactable() as usable:
            return evolve(usable, when_used=_in_lower_case(usable.when_used))
        case Features(features, hotspots):
            return Features(
                tuple(evolve(it, when_used=_in_lower_case(it.when_used)) for it in features), hotspots
            )
        case Proximity() as door:
            return evolve(door, changes=_in_lower_case(door.changes))
        case Motions(cycles):
            return Motions(tuple(evolve(it, kind=it.kind.lower(), axis=it.axis.lower()) for it in cycles))
        case Rideable(profile=str(profile)) as vehicle:
            return evolve(vehicle, profile=profile.lower())
        case Route() as route:
            return evolve(route, mode=route.mode.lower())
        case component:
            return component


def _in_lower_case(changes: tuple[PartChange, ...]) -> tuple[PartChange, ...]:
    return tuple(evolve(change, axis=change.axis.lower()) for change in changes)


def _check_fields_given(component: Component, text: JsonText) -> Iterator[str]:
    """What defaults would hide once the text has been read."""
    given = {key.lower() for key, value in orjson.loads(text).items() if value not in (None, [])}
    for field in _SERVER_FIELDS.get(component.key, ()):
        if field.lower() in given:
            yield f"{field} {_SERVERS_OWN}"
    if isinstance(component, Interactable) and component.when_used and "verb" not in given:
        yield "WhenUsed needs a Verb, such as Open, since being used is what sets it off"


def _canonical(component: Component) -> JsonText:
    plain = to_plain(component)
    for field in _SERVER_FIELDS.get(component.key, ()):
        del plain[field]
    return JsonText(orjson.dumps(_without_nulls(plain)).decode())


def _without_nulls(plain: Any) -> Any:
    if isinstance(plain, dict):
        return {key: _without_nulls(value) for key, value in plain.items() if value is not None}
    if isinstance(plain, list | tuple):
        return [_without_nulls(value) for value in plain]
    return plain
