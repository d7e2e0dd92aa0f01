"""An `object`'s parts, beams and joints as a flat list of pieces, each in the object's own frame."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import partial

from attrs import define, field

from protocol.limits import MAX_PARTS
from protocol.values import ORIGIN
from world.designs.limits import MAX_IDENTIFIER_CHARS
from world.dream.constructs import Construct
from world.dream.frames import Frame, frame_of
from world.dream.notes import Notes
from world.dream.shapes import Form, approximated, form_of


@define(eq=False)
class Piece:
    """What becomes one of a design's parts. A pivot has no size: it is there to be turned, and to be hung from."""

    id: str
    source: Construct
    form: Form
    parent: "Piece | None"
    fragment: str | None
    colour: str | None = None
    motion: Construct | None = None
    tag: str | None = None

    @property
    def is_pivot(self) -> bool:
        return self.colour is None

    @property
    def moves(self) -> bool:
        return self.motion is not None or self.parent is not None


class Names:
    """Hands out identifiers, since a name within a `repeat` is used many times."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._counts: Counter[str] = Counter()

    def fresh(self, name: str) -> str:
        stem = identifier = re.sub("^_+", "p_", name.lower())[:MAX_IDENTIFIER_CHARS]
        while identifier in self._taken:
            self._counts[stem] += 1
            ending = f"_{self._counts[stem] + 1}"
            identifier = stem[: MAX_IDENTIFIER_CHARS - len(ending)] + ending
        self._taken.add(identifier)
        return identifier


@define
class Assembly:
    colours: Mapping[str, str]
    notes: Notes
    pieces: list[Piece] = field(factory=list)
    """Parents first."""
    names: Names = field(factory=Names)
    _fragments: Names = field(factory=Names)

    def gather(self, whole: Construct, frame: Frame, parent: Piece | None, fragment: str | None) -> None:
        for each in whole.body:
            if each.kind == "fragment":
                self.gather(each, frame, parent, self._fragments.fresh(each.name))
            elif each.kind == "joint":
                inner = frame.then(frame_of(each))
                # A joint that never turns needs no part, and so uses none of the depth that a chain may have.
                turns = "motion" in each or "bone" in each
                self.gather(
                    each, inner, self._pivot(each, inner, parent, fragment) if turns else parent, fragment
                )
            elif each.kind in ("part", "beam"):
                self._shape(each, form_of(each, frame), parent, fragment)

    def _shape(self, part: Construct, whole: Form, parent: Piece | None, fragment: str | None) -> None:
        colour = self.colours[part.word("material", self.colours)]
        forms = approximated(whole, part.number("taper", 1.0, least=0), partial(self.notes.add, part.line))
        motion = part.motion()
        if motion and len(forms) > 1:
            parent, motion = self._pivot(part, whole.frame, parent, fragment), None
        for form in forms:
            self._add(Piece(self.names.fresh(part.name), part, form, parent, fragment, colour, motion))

    def _pivot(self, source: Construct, frame: Frame, parent: Piece | None, fragment: str | None) -> Piece:
        form = Form("cube", frame, ORIGIN)
        return self._add(
            Piece(self.names.fresh(source.name), source, form, parent, fragment, None, source.motion())
        )

    def _add(self, piece: Piece) -> Piece:
        if len(self.pieces) == MAX_PARTS:
            raise piece.source.mistake(
                f"this takes the object past the limit of {MAX_PARTS} parts, of which a capsule or a taper is several"
            )
        self.pieces.append(piece)
        return piece
