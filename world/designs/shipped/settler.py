"""A person, worked out from six proportions."""

import random
from collections.abc import Iterator, Mapping

from attrs import asdict, evolve, frozen

from protocol.actions import SaveBlueprint
from protocol.components import Inventory, Movement, Physics
from protocol.values import AssetMaterial
from world.designs.limits import Bounds
from world.designs.placement import place
from world.designs.shipped.kit import (
    BEVELED,
    CUBE,
    CYLINDER,
    SPHERE,
    Paint,
    Piece,
    design,
    hung_from_parents,
    piece,
)

RANGES: Mapping[str, Bounds] = {
    "height_m": Bounds(1.2, 2.2),
    "legs": Bounds(0.42, 0.54),
    "head": Bounds(0.12, 0.18),
    "shoulders": Bounds(0.21, 0.3),
    "arms": Bounds(0.36, 0.46),
    "build": Bounds(0.8, 1.3),
}

_SKIN = Paint(AssetMaterial.ORANGE, "#d9a47c")
_HAIR = Paint(AssetMaterial.WOOD, "#4a3020")
_SHIRT = Paint(AssetMaterial.BLUE, "#3f7fa6")
_TROUSERS = Paint(AssetMaterial.STONE, "#5b5648")
_TRIM = Paint(AssetMaterial.WHITE, "#efe6d2")
_LEATHER = Paint(AssetMaterial.WOOD, "#6b4226")
_BRASS = Paint(AssetMaterial.YELLOW, "#d8b04a")
_DARK = Paint(AssetMaterial.BLACK, "#26201c")
_LIPS = Paint(AssetMaterial.RED, "#a85a4c")
_SIDES = (("left", -1), ("right", 1))


@frozen
class Proportions:
    """`legs`, `head`, `shoulders` and `arms` are fractions of the height. `build` multiplies girth."""

    height_m: float = 1.75
    legs: float = 0.48
    head: float = 0.145
    shoulders: float = 0.25
    arms: float = 0.41
    build: float = 1.0

    @classmethod
    def from_seed(cls, seed: int) -> "Proportions":
        """Depends on nothing but the seed. Middling values are the likeliest."""
        # Only `random()` itself is promised to give the same numbers in every Python.
        draw = random.Random(seed).random
        spans = RANGES.values()
        return cls(
            *(round(span.least + (span.most - span.least) * (draw() + draw()) / 2, 3) for span in spans)
        )

    def clamped(self) -> "Proportions":
        """Each value brought within its range. NaN becomes the least."""
        given = asdict(self)
        return Proportions(
            **{name: min(span.most, max(span.least, given[name])) for name, span in RANGES.items()}
        )


@frozen
class Looks:
    skin: Paint = _SKIN
    hair: Paint = _HAIR
    shirt: Paint = _SHIRT
    trousers: Paint = _TROUSERS


@frozen
class Figure:
    """Measurements in metres. `unit` is the height, and `girth` the height times the build."""

    unit: float
    girth: float
    head: float
    hip_y: float
    shoulder_y: float
    chest_width: float
    arm: float

    @classmethod
    def of(cls, given: Proportions) -> "Figure":
        height = given.height_m
        return cls(
            unit=height,
            girth=height * given.build,
            head=height * given.head,
            hip_y=height * given.legs,
            shoulder_y=height * (1 - given.head - 0.05),
            chest_width=height * given.shoulders * 0.78,
            arm=height * given.arms,
        )


def settler(proportions: Proportions | None = None, name: str = "Settler") -> SaveBlueprint:
    """Faces +Z. Each limb segment's top is the joint that it hangs from."""
    figure = Figure.of((proportions or Proportions()).clamped())
    pieces = anatomy(figure, Looks())
    abilities = (Movement(1.4), Physics(floats=True, swims=True), Inventory(slots=16))
    return design(name, "character", _exactly_as_tall(hung_from_parents(pieces), figure.unit), *abilities)


def anatomy(figure: Figure, looks: Looks) -> list[Piece]:
    """In the design's frame, for `hung_from_parents`."""
    pieces = [*_trunk(figure, looks), *_head(figure, looks)]
    for side, sign in _SIDES:
        pieces += [*_arm(figure, looks, side, sign), *_leg(figure, looks, side, sign)]
    return pieces


def _exactly_as_tall(pieces: list[Piece], height_m: float) -> list[Piece]:
    """Has the hair take up the last bits of rounding, since the design's top is the body's height."""
    hair = next(placed for placed in place([each.part for each in pieces]).parts if placed.part.id == "hair")
    trimmed = evolve(hair.part, scale=evolve(hair.part.scale, y=2 * (height_m - hair.pivot.y)))
    return [evolve(each, part=trimmed) if each.part is hair.part else each for each in pieces]


def _trunk(figure: Figure, looks: Looks) -> Iterator[Piece]:
    unit, width, depth = figure.unit, figure.chest_width, figure.girth * 0.115
    waist_y, top_y = figure.hip_y + unit * 0.06, figure.shoulder_y + unit * 0.025
    length, front = top_y - waist_y, depth / 2
    pelvis = (width * 0.94, unit * 0.09, depth * 0.94)
    yield piece("pelvis", BEVELED, (0, waist_y - unit * 0.04, 0), pelvis, looks.trousers, tag="root")
    belt = (width * 1.03, unit * 0.028, depth * 1.05)
    yield piece("belt", BEVELED, (0, waist_y, 0), belt, _LEATHER, parent="pelvis")
    buckle = (unit * 0.032, unit * 0.022, unit * 0.01)
    yield piece("buckle", CUBE, (0, waist_y, front * 1.05), buckle, _BRASS, parent="belt")
    pouch = (unit * 0.05, unit * 0.055, unit * 0.026)
    yield piece(
        "pouch", BEVELED, (width * 0.25, waist_y - unit * 0.02, -front * 1.1), pouch, _LEATHER, parent="belt"
    )
    torso_at = (0, waist_y + length / 2, 0)
    yield piece("torso", BEVELED, torso_at, (width, length, depth), looks.shirt, parent="pelvis", tag="torso")
    placket = (unit * 0.022, length * 0.86, unit * 0.006)
    yield piece("placket", CUBE, (0, waist_y + length / 2, front), placket, _TRIM, parent="torso")
    collar = (figure.girth * 0.076, unit * 0.02, figure.girth * 0.076)
    yield piece("collar", CYLINDER, (0, top_y + unit * 0.002, 0), collar, _TRIM, parent="torso")
    for number in (1, 2, 3):
        at = (0, top_y - length * number * 0.24, front + unit * 0.003)
        yield piece(f"button_{number}", SPHERE, at, (unit * 0.012,) * 3, _LEATHER, parent="torso")
    neck = (figure.girth * 0.052, unit * 0.06, figure.girth * 0.052)
    yield piece("neck", CYLINDER, (0, top_y + unit * 0.02, 0), neck, looks.skin, parent="torso")


def _head(figure: Figure, looks: Looks) -> Iterator[Piece]:
    # Laid out in heads: x from the middle, y up from the chin, z forward.
    features = [
        ("head", BEVELED, (0, 0.47, 0), (0.74, 0.94, 0.78), looks.skin),
        ("hair", BEVELED, (0, 0.88, -0.01), (0.82, 0.24, 0.86), looks.hair),
        ("hair_back", BEVELED, (0, 0.56, -0.26), (0.8, 0.62, 0.34), looks.hair),
        ("fringe", BEVELED, (-0.1, 0.77, 0.39), (0.52, 0.12, 0.1), looks.hair),
        ("nose", BEVELED, (0, 0.38, 0.41), (0.11, 0.16, 0.12), looks.skin),
        ("mouth", CUBE, (0, 0.2, 0.39), (0.22, 0.035, 0.02), _LIPS),
    ]
    for side, sign in _SIDES:
        features += [
            (f"eye_{side}", SPHERE, (sign * 0.17, 0.52, 0.385), (0.15, 0.12, 0.05), _TRIM),
            (f"pupil_{side}", SPHERE, (sign * 0.17, 0.52, 0.405), (0.075, 0.085, 0.03), _DARK),
            (f"brow_{side}", CUBE, (sign * 0.17, 0.635, 0.39), (0.18, 0.035, 0.03), looks.hair),
            (f"ear_{side}", SPHERE, (sign * 0.38, 0.46, 0), (0.09, 0.22, 0.15), looks.skin),
        ]
    head, chin_y = figure.head, figure.unit - figure.head
    for name, shape, (x, y, z), (width, height, depth), paint in features:
        at, size = (x * head, chin_y + y * head, z * head), (width * head, height * head, depth * head)
        parent, tag = ("neck", "head") if name == "head" else ("head", None)
        yield piece(name, shape, at, size, paint, parent=parent, tag=tag)


def _segment(
    name: str, parent: str, x: float, span: tuple[float, float], girth: float, paint: Paint
) -> Piece:
    top, bottom = span
    at, size = (x, (top + bottom) / 2, 0), (girth, top - bottom, girth)
    return piece(name, CYLINDER, at, size, paint, parent=parent, tag=name)


def _joint(name: str, parent: str, x: float, y: float, girth: float, paint: Paint) -> Piece:
    """A ball that hides the corner which a rigid segment shows as it swings."""
    return piece(name, SPHERE, (x, y, 0), (girth, girth, girth), paint, parent=parent)


def _arm(figure: Figure, looks: Looks, side: str, sign: int) -> Iterator[Piece]:
    girth, hand_length = figure.girth * 0.052, figure.arm * 0.2
    x = sign * (figure.chest_width / 2 + girth * 0.52)
    shoulder_y = figure.shoulder_y
    elbow_y, wrist_y = shoulder_y - figure.arm * 0.42, shoulder_y - figure.arm * 0.8
    upper, lower, hand = f"upper_arm_{side}", f"lower_arm_{side}", f"hand_{side}"
    yield _segment(upper, "torso", x, (shoulder_y, elbow_y), girth, looks.shirt)
    shoulder = (girth * 1.5, girth * 1.1, girth * 1.2)
    yield piece(
        f"shoulder_{side}",
        SPHERE,
        (x - sign * girth * 0.2, shoulder_y, 0),
        shoulder,
        looks.shirt,
        parent=upper,
    )
    yield _segment(lower, upper, x, (elbow_y, wrist_y), girth * 0.8, looks.skin)
    yield _joint(f"elbow_{side}", lower, x, elbow_y, girth * 1.02, looks.shirt)
    cuff = (girth * 1.06, figure.arm * 0.06, girth * 1.06)
    yield piece(f"cuff_{side}", CYLINDER, (x, elbow_y - figure.arm * 0.05, 0), cuff, _TRIM, parent=lower)
    palm = (girth * 0.52, hand_length, girth * 0.9)
    yield piece(hand, BEVELED, (x, wrist_y - hand_length / 2, 0), palm, looks.skin, parent=lower, tag=hand)
    yield _joint(f"wrist_{side}", hand, x, wrist_y, girth * 0.82, looks.skin)
    thumb = (girth * 0.3, hand_length * 0.5, girth * 0.34)
    yield piece(
        f"thumb_{side}", SPHERE, (x, wrist_y - hand_length * 0.4, girth * 0.5), thumb, looks.skin, parent=hand
    )


def _leg(figure: Figure, looks: Looks, side: str, sign: int) -> Iterator[Piece]:
    unit, x = figure.unit, sign * figure.chest_width * 0.245
    girth = min(figure.girth * 0.082, figure.chest_width * 0.46)
    ankle_y, sole_height = unit * 0.052, unit * 0.012
    knee_y = (figure.hip_y + ankle_y) / 2
    upper, lower, foot = f"upper_leg_{side}", f"lower_leg_{side}", f"foot_{side}"
    yield _segment(upper, "pelvis", x, (figure.hip_y, knee_y), girth, looks.trousers)
    yield _joint(f"hip_{side}", upper, x, figure.hip_y, girth * 1.04, looks.trousers)
    yield _segment(lower, upper, x, (knee_y, ankle_y), girth * 0.8, looks.trousers)
    yield _joint(f"knee_{side}", lower, x, knee_y, girth * 1.02, looks.trousers)
    boot = (girth * 0.88, unit * 0.09, girth * 0.88)
    yield piece(f"boot_{side}", CYLINDER, (x, ankle_y + unit * 0.042, 0), boot, _LEATHER, parent=lower)
    # The foot is centred under the ankle so that it turns about it; the toe gives it its length.
    heel = (girth * 0.86, ankle_y - sole_height / 2, girth * 0.96)
    yield piece(foot, BEVELED, (x, ankle_y - heel[1] / 2, 0), heel, _LEATHER, parent=lower, tag=foot)
    yield _joint(f"ankle_{side}", foot, x, ankle_y, girth * 0.84, _LEATHER)
    toe = (girth * 0.82, unit * 0.034, unit * 0.09)
    yield piece(f"toe_{side}", BEVELED, (x, unit * 0.025, unit * 0.055), toe, _LEATHER, parent=foot)
    back, tip = -girth * 0.5, unit * 0.103
    sole = (girth * 0.9, sole_height, tip - back)
    yield piece(f"sole_{side}", CUBE, (x, sole_height / 2, (back + tip) / 2), sole, _DARK, parent=foot)
