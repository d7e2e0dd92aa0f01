"""What a design can do, in plain sentences."""

from collections.abc import Iterator, Mapping

from protocol import components, rides, routes
from protocol.breaking import Breakable, Knockable
from protocol.features import Features
from protocol.lying import Lying
from protocol.motions import Motions, Proximity
from protocol.rooms import Rooms, title_of
from protocol.values import JsonText
from world.designs.components import authored_components


def abilities_of(declared: Mapping[str, JsonText]) -> list[str]:
    return [words for each in authored_components(declared).values() for words in _sentences(each)]


def _sentences(component: components.Component) -> Iterator[str]:
    match component:
        case components.Movement(walk_speed, swim_speed):
            swims = f", and swims at {swim_speed:g} m/s" if swim_speed else ""
            yield f"It travels at up to {walk_speed:g} m/s{swims}."
        case components.Physics(_, bounce, _, rolls, floats, swims_in_water):
            ways = {"bounces": bounce, "rolls": rolls is not None, "floats": floats, "swims": swims_in_water}
            yield "It has weight, so it falls and can be thrown."
            if does := [verb for verb, is_so in ways.items() if is_so]:
                yield f"It {_listed(does)}."
        case components.Sensor(range_m):
            yield f"It notices things within {range_m:g} m."
        case components.Inventory(slots, items, named):
            yield f"It holds {_holding(slots, items)}."
            for name, it in named.items():
                yield f"Its compartment “{name}” holds {_holding(it.slots, it.items)}."
        case components.Energy(capacity_wh, draw_w):
            yield f"It has a battery of {capacity_wh:,g} Wh{f', and draws {draw_w:,g} W' if draw_w else ''}."
        case components.Computer(storage_bytes):
            yield f"It has a computer, with room for {storage_bytes:,} bytes of files."
        case components.Script(path, auto_start):
            yield f"It runs {path} {'as soon as it is built' if auto_start else 'when it is started'}."
        case components.Interactable(verb, range_m, when_used, back_after_s):
            yield f"It offers “{verb}” to people within {range_m:g} m."
            if changed := list(dict.fromkeys(each.part for each in when_used)):
                undone = f", for {back_after_s:g} s" if back_after_s else ""
                yield f"Using it changes {_listed(changed)}{undone}."
        case components.Readouts(by_key) if by_key:
            yield f"It shows {_listed([f'“{it.label or key}”' for key, it in by_key.items()])} above itself."
        case rides.Rideable(profile):
            yield f"It is driven as a {profile}." if profile else "It carries a passenger."
        case routes.Route(points, _, altitude_m):
            how = "" if altitude_m is None else f", {altitude_m:g} m above the ground"
            yield f"It follows a route of {len(points)} points{how}."
        case routes.Roam(radius_m, _, flee_range_m):
            flees = f", and runs from anybody who comes within {flee_range_m:g} m" if flee_range_m else ""
            yield f"It roams within {radius_m:g} m of where it is built{flees}."
        case rides.Seats(places):
            yield f"It seats {len(places)}: {_listed([seat.name for seat in places])}."
        case Breakable(pattern, speed, _, zones, after_s):
            names = _listed([zone.name for zone in zones]) if zones else ""
            yield f"A hit breaks away {names}." if zones else f"A hit at {speed:g} m/s makes it {pattern}."
            yield from [f"It mends itself after {after_s:,g} s."] if after_s else []
        case Knockable(speed, after_s):
            yield f"A push at {speed:g} m/s knocks it over{f', for {after_s:,g} s' if after_s else ''}."
        case Lying(lying) if placed := [each.item for each in lying if each.room]:
            yield f"In its rooms it starts with {_listed([f'{it.quantity:,} × {it.name}' for it in placed])}."
        case Rooms(rooms):
            yield f"It has {_listed([f'“{title_of(room)}”' for room in rooms if room.map.visible] or ['rooms'])}."
        case Features(features):
            shown = [it for it in features if it.visible]
            titles = [f"“{it.title or it.name}”" + (f" ({it.verb})" if it.verb else "") for it in shown]
            yield from [f"Its features are {_listed(titles)}."] if titles else []
        case Motions(cycles):
            yield f"It keeps {_listed(list(dict.fromkeys(each.part for each in cycles)))} moving."
        case Proximity(_, range_m):
            yield f"It opens for people who come within {range_m:g} m."


def _holding(slots: int, items: tuple[components.Item, ...]) -> str:
    room = "1 stack of goods" if slots == 1 else f"{slots} stacks of goods"
    stock = [f"{each.quantity:,} × {each.name}" for each in items]
    return f"{room}, and comes with {_listed(stock)}" if stock else room


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
