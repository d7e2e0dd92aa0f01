"""An `object` in the friendly vocabulary."""

from collections.abc import Iterator, Mapping

from attrs import astuple, frozen

from protocol.geometry import is_upright
from world.designs.limits import SIZE_M
from world.designs.rides import Profile
from world.dream.constructs import LEAST_SIZE, UNITS_PER_M, Construct
from world.dream.designs import DreamDesign, Words, point_words, rounded
from world.dream.figures import bind_bones
from world.dream.frames import OUR_AXIS, Frame, vector
from world.dream.notes import Notes
from world.dream.pieces import Assembly, Piece

_OPENING_DEG_PER_S = 180
# A solid body has no inside, and this tells the review not to look for a room there.
_MASS = "mass"


@frozen
class Journey:
    """A route in the friendly vocabulary, and as it was declared."""

    words: Words
    source: Construct


class DreamObject:
    """Raises `Mistake`."""

    def __init__(self, source: Construct, colours: Mapping[str, str], notes: Notes) -> None:
        self.source, self.label = source, source.text("label", source.name)
        assembly = Assembly(colours, notes)
        assembly.gather(source, Frame(), None, None)
        self.pieces = assembly.pieces
        if all(piece.is_pivot for piece in self.pieces):
            raise source.mistake("it has no part or beam")
        self._kind, self._unit_m = self._measured(source.only("measure"))
        self._ride, self._body = source.only("rideable"), source.only("body")
        self._interaction = self._interaction_of(self._body)
        self._solids = self._choose_solids(notes)
        bind_bones(assembly)

    def design(self, name: str, scale: float = 1.0, journey: Journey | None = None) -> DreamDesign:
        unit_m = self._unit_m * scale
        lines = {piece.id: piece.source.line for piece in self.pieces}
        able: Words = {}
        ability_lines: dict[str, int] = {}
        for word, line, given in self._abilities(unit_m, journey, lines):
            able[word], ability_lines[word] = given, line
        if "opensWhenNear" in able:
            ability_lines["proximity"] = ability_lines["opensWhenNear"]
        parts = [self._part(piece, unit_m) for piece in self.pieces]
        words = {"name": name, "type": self._kind, "parts": parts, "capability": able}
        return DreamDesign(words, self.source.line, lines, ability_lines)

    def _measured(self, measure: Construct | None) -> tuple[str, float]:
        """Its type, and the metres in one of its units."""
        if measure is None:
            return "thing", 1 / UNITS_PER_M
        kind, axis = measure.word("kind", default="custom"), OUR_AXIS[measure.word("axis", OUR_AXIS)]
        ends = [end for piece in self.pieces if not piece.is_pivot for end in piece.form.extent(axis)]
        unit_m = measure.number("meters", least=LEAST_SIZE) / max(max(ends) - min(ends), LEAST_SIZE)
        return "thing" if kind == "custom" else kind, unit_m

    @staticmethod
    def _interaction_of(body: Construct | None) -> str:
        if body is None:
            return "decor"
        for key in ("radius", "height"):
            body.number(key, 1.0, least=LEAST_SIZE)
        return body.word("interaction", ("decor", "solid", "knockable"))

    def _choose_solids(self, notes: Notes) -> set[Piece]:
        if self._body is None or self._interaction == "decor":
            return set()
        still = [piece for piece in self.pieces if not (piece.moves or piece.is_pivot)]
        for piece in still:
            piece.form = piece.form.stood_up()
        solids = {piece for piece in still if is_upright(piece.form.frame.turn)}
        stand_in = (
            "its upright parts that do not move" if solids else "nothing, as no part is upright and still"
        )
        notes.add(self._body.line, f"a body's cylinder is not used: what is solid is {stand_in}")
        return solids

    def _part(self, piece: Piece, unit_m: float) -> Words:
        frame = piece.form.frame.within(piece.parent.form.frame) if piece.parent else piece.form.frame
        sizes = (rounded(size * unit_m) for size in astuple(piece.form.size))
        words: Words = {"id": piece.id, "shape": piece.form.shape, **point_words(frame.at, unit_m)}
        for word, size in zip(("width", "height", "depth"), sizes, strict=True):
            words[word] = max(size, SIZE_M.least)
        words |= dict(zip(("yaw", "pitch", "roll"), map(rounded, frame.degrees()), strict=True))
        optional = {
            "parent": piece.parent and piece.parent.id,
            "colour": piece.colour
            or next((it.colour for it in self.pieces if it.parent is piece and it.colour), None),
            "tag": piece.tag or (_MASS if piece in self._solids else None),
            "solid": piece in self._solids,
        }
        return words | {word: given for word, given in optional.items() if given}

    def _abilities(
        self, unit_m: float, journey: Journey | None, lines: dict[str, int]
    ) -> Iterator[tuple[str, int, object]]:
        """Each word of `capability`, with its line. Adds the lines of their entries to `lines`."""
        moving = [(piece.id, piece.motion) for piece in self.pieces if piece.motion]
        if cycles := [(part, motion) for part, motion in moving if motion.kind != "open"]:
            lines |= {f"motions[{index}]": motion.line for index, (_, motion) in enumerate(cycles)}
            yield "motions", cycles[-1][1].line, [_cycle(*each, is_routed=bool(journey)) for each in cycles]
        if doors := [(part, motion) for part, motion in moving if motion.kind == "open"]:
            lines |= {f"changes[{index}]": motion.line for index, (_, motion) in enumerate(doors)}
            widest = max((motion for _, motion in doors), key=lambda motion: motion.number("radius"))
            opening = {"range": widest.metres("radius"), "changes": [_opening(*each) for each in doors]}
            yield "opensWhenNear", widest.line, opening
        if journey:
            lines |= {f"points[{index}]": point.line for index, point in enumerate(journey.source.body)}
            yield "route", journey.source.line, journey.words
        if ride := self._ride:
            seat, control = point_words(vector(ride, "at"), unit_m), ride.word("control", list(Profile), "")
            yield "rideable", ride.line, seat | ({"profile": control} if control and not journey else {})
        if self._body and self._interaction == "knockable":
            yield "knockable", self._body.line, {}
        if declared := list(self.source.each("fragment")):
            fragments: dict[str, list[str]] = {}
            for piece in self.pieces:
                if piece.fragment:
                    fragments.setdefault(piece.fragment, []).append(piece.id)
            named = [{"name": name, "parts": parts} for name, parts in fragments.items()]
            yield "breakable", declared[0].line, {"fragments": named}


def _cycle(part: str, motion: Construct, *, is_routed: bool) -> Words:
    words = {"part": part, "kind": motion.kind, "axis": OUR_AXIS[motion.word("axis", OUR_AXIS)]}
    if motion.kind == "spin":
        return words | {"hertz": -motion.number("deg_s") / 360}
    return words | {
        "degrees": -motion.number("deg"),
        "hertz": motion.number("hz"),
        "phase": motion.number("phase_deg", 0.0) % 360,
        "whileMoving": is_routed,
    }


def _opening(part: str, motion: Construct) -> Words:
    axis = OUR_AXIS[motion.word("axis", OUR_AXIS)]
    return {"part": part, "axis": axis, "turnTo": -motion.number("deg"), "turnRate": _OPENING_DEG_PER_S}
