"""A `part` or a `beam` as one or more of our shapes."""

import math
from collections.abc import Callable

from attrs import astuple, evolve, frozen

from protocol.geometry import compose, from_degrees, is_upright
from protocol.values import WorldPosition
from world.dream.constructs import LEAST_SIZE, Construct
from world.dream.frames import Frame, frame_of, spanning, vector

_SHAPES = {"box": "cube", "sphere": "sphere", "cylinder": "cylinder", "cone": "cone", "capsule": "capsule"}
_MOST_STEPS = 5
_TAPER_PER_STEP = 0.15


@frozen
class Form:
    """A shape that fills a box, in our axes and the file's units."""

    shape: str
    frame: Frame
    size: WorldPosition

    def extent(self, axis: str) -> tuple[float, float]:
        middle = getattr(self.frame.at, axis)
        x, y, z = (
            getattr(way, axis) * size / 2
            for way, size in zip(self.frame.axes(), astuple(self.size), strict=True)
        )
        rim = math.hypot(x, z)
        if self.shape == "cone":
            return middle + min(y, -y - rim), middle + max(y, -y + rim)
        reach = {"sphere": math.hypot(rim, y), "cylinder": rim + abs(y)}.get(
            self.shape, abs(x) + abs(y) + abs(z)
        )
        return middle - reach, middle + reach

    def stood_up(self) -> "Form":
        """The same box or ball, described as upright if it can be, since only then can it be solid."""
        x, y, z = astuple(self.size)
        for degrees in (0, 90, 180, 270) if self.shape in ("cube", "sphere") else ():
            for turn, size in (
                (from_degrees(roll=degrees), (y, x, z)),
                (from_degrees(pitch=degrees), (x, z, y)),
            ):
                if is_upright(turned := compose(self.frame.turn, turn)):
                    resized = WorldPosition(*size) if degrees % 180 else self.size
                    return Form(self.shape, Frame(self.frame.at, turned), resized)
        return self


def form_of(construct: Construct, outer: Frame) -> Form:
    """As it is written, so its shape may be one that we lack."""
    shape = _SHAPES[construct.word("shape", _SHAPES)]
    if construct.kind == "part":
        frame, size = frame_of(construct), vector(construct, "size")
        if min(astuple(size)) < LEAST_SIZE:
            raise construct.mistake("each number of its size must be above 0", "size")
    else:
        frame, length = spanning(vector(construct, "from"), vector(construct, "to"))
        if length < LEAST_SIZE:
            raise construct.mistake("from and to are the same point", "to")
        width = construct.number("width", least=LEAST_SIZE)
        size = WorldPosition(construct.number("depth", width, least=LEAST_SIZE), length, width)
    return Form(shape, outer.then(frame), size)


def approximated(form: Form, taper: float, note: Callable[[str], None]) -> list[Form]:
    """`taper` is the girth at its top, as a share of that at its bottom."""
    if taper != 1 and form.shape in ("sphere", "cone"):
        note(f"the taper of a {form.shape} is left out")
    elif form.shape == "capsule":
        note("a capsule is approximated by a cylinder and two spheres")
        return _capsule(form, taper, note)
    elif taper != 1:
        return _tapered(form, taper, note)
    return [form]


def _capsule(form: Form, taper: float, note: Callable[[str], None]) -> list[Form]:
    x, y, z = astuple(form.size)
    cap = (x + z) / 2
    if y <= cap:
        return [evolve(form, shape="sphere")]
    ends = [
        Form("sphere", form.frame.raised(way * (y - cap) / 2), WorldPosition(x * girth, cap, z * girth))
        for way, girth in ((-1, 1), (1, taper))
    ]
    return [*approximated(Form("cylinder", form.frame, WorldPosition(x, y - cap, z)), taper, note), *ends]


def _tapered(form: Form, taper: float, note: Callable[[str], None]) -> list[Form]:
    if taper == 0 and form.shape == "cylinder":
        return [evolve(form, shape="cone")]
    note(f"a taper is approximated by up to {_MOST_STEPS} steps")
    x, y, z = astuple(form.size)
    count = min(math.ceil(abs(1 - taper) / _TAPER_PER_STEP), _MOST_STEPS)
    steps = []
    for number in range(count):
        along = (number + 0.5) / count
        girth = 1 + (taper - 1) * along
        size = WorldPosition(x * girth, y / count, z * girth)
        steps.append(Form(form.shape, form.frame.raised((along - 0.5) * y), size))
    return steps
