"""From Dream text to the designs that it describes."""

from collections.abc import Iterator, Mapping
from itertools import islice

from attrs import frozen

from protocol.limits import MAX_NAME_CHARS
from protocol.problems import quoted
from world.designs.limits import MAX_COMPOSITE_PARTS, MAX_INCLUDES
from world.dream.constructs import Construct
from world.dream.designs import DreamDesign, Titles
from world.dream.expanding import expand
from world.dream.grammar import check_grammar
from world.dream.notes import Notes
from world.dream.objects import DreamObject
from world.dream.places import Placed, Route, placed, scene
from world.dream.syntax import parse
from world.text.decoding import Mistake

MOST_MISTAKES = 50
# With a design for each sixteen places and one for the whole, that is all the things that a composite may have.
MAX_PLACES = MAX_INCLUDES * (MAX_INCLUDES - 1)
_MOST = {"material": 256, "object": 64, "route": MAX_PLACES, "place": MAX_PLACES}
_MAX_PARTS_IN_ALL = MAX_COMPOSITE_PARTS - MAX_INCLUDES


class UnreadableDream(Exception):
    """Its arguments are `Mistake`s."""


@frozen
class Dream:
    """Its designs have yet to be validated."""

    designs: tuple[DreamDesign, ...]
    """In the order to save them. If anything is placed, building the last builds all that is."""
    objects: tuple[DreamDesign, ...]
    """Each object at its measured size, to be looked at."""
    notes: tuple[tuple[int, str], ...]
    """Each after its line."""


def read_dream(text: str, name: str) -> Dream:
    """`name` is for the design that holds several places. Raises `UnreadableDream`."""
    try:
        statements = parse(text)
        if mistakes := list(islice(check_grammar(statements), MOST_MISTAKES)):
            raise UnreadableDream(*mistakes)
        return _dream(expand(statements), name[:MAX_NAME_CHARS])
    except Mistake as mistake:
        raise UnreadableDream(mistake) from None


def _dream(file: Construct, name: str) -> Dream:
    for kind, most in _MOST.items():
        for excess in islice(file.each(kind), most, None):
            raise excess.mistake(f"a file may have {most} {kind}s, and this is one more")
    notes = Notes()
    colours = {key: _colour(each, notes) for key, each in _declared(file, "material").items()}
    objects = dict(_objects(file, colours, notes))
    routes = {key: Route(each) for key, each in _declared(file, "route").items()}
    places = [placed(each, objects, routes) for each in file.each("place")]
    if not objects:
        raise Mistake("the file declares no object", 1)
    parts = 0
    for each in places:
        parts = _counted(parts, each.thing, each.source)
    titles, used = Titles(), {each.thing for each in places}
    designs = [thing.design(titles.fresh(thing.label)) for thing in objects.values() if thing not in used]
    things = _designs_of(places, titles)
    designs += dict.fromkeys(design for _, design in things)
    if len(things) > 1:
        designs += scene(name, titles, things)
    return Dream(tuple(designs), tuple(thing.design(thing.label) for thing in objects.values()), tuple(notes))


def _declared(file: Construct, kind: str) -> dict[str, Construct]:
    found: dict[str, Construct] = {}
    for each in file.each(kind):
        if found.setdefault(each.name, each) is not each:
            raise each.mistake(f"it is declared already, on line {found[each.name].line}")
    return found


def _colour(material: Construct, notes: Notes) -> str:
    """The second colour is the shade, which the sun gives."""
    if (style := material.word("style", default="toon")) != "toon":
        notes.add(material.line, f"the style {quoted(style)} is approximated by the material's first colour")
    return material.colours("colors")[0]


def _objects(file: Construct, colours: Mapping[str, str], notes: Notes) -> Iterator[tuple[str, DreamObject]]:
    parts = 0
    for key, source in _declared(file, "object").items():
        thing = DreamObject(source, colours, notes)
        parts = _counted(parts, thing, source)
        yield key, thing


def _counted(parts: int, thing: DreamObject, source: Construct) -> int:
    if parts + len(thing.pieces) > _MAX_PARTS_IN_ALL:
        raise source.mistake(f"this takes the file past the limit of {_MAX_PARTS_IN_ALL:,} parts")
    return parts + len(thing.pieces)


def _designs_of(places: list[Placed], titles: Titles) -> list[tuple[Placed, DreamDesign]]:
    """A size and a route are a design's own, so places share one only if they agree in those."""
    alike: dict[object, list[Placed]] = {}
    for each in places:
        alike.setdefault((each.thing, each.scale, each.route, each.offset_m), []).append(each)
    designs: dict[Placed, DreamDesign] = {}
    for group in alike.values():
        first = group[0]
        differs = sum(each.thing is first.thing for each in places) > len(group)
        name = titles.fresh(first.thing.label, first.source.name if differs else "")
        journey = first.route.journey(first.offset_m) if first.route else None
        designs |= dict.fromkeys(group, first.thing.design(name, first.scale, journey))
    return [(each, designs[each]) for each in places]
