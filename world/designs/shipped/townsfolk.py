"""Three people of different trades, who share one script."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.components import Interactable, Inventory, Item, Movement, Physics, Sensor
from protocol.routes import Route, RoutePoint
from protocol.values import AssetMaterial, PrimitiveShape
from world.designs.shipped.kit import (
    BEVELED,
    CONE,
    CUBE,
    CYLINDER,
    SPHERE,
    Paint,
    Piece,
    Triple,
    hung_from_parents,
    machine,
    piece,
)
from world.designs.shipped.settler import Figure, Looks, Proportions, anatomy

_WAGE_COINS = 5
_STROLL = Route((RoutePoint(0.0, 0.0, 6.0), RoutePoint(0.0, 5.0, 4.0)), 0.9, mode="shuttle")

_LINEN = Paint(AssetMaterial.WHITE, "#f6f1e6")
_STRAW = Paint(AssetMaterial.YELLOW, "#dfc072")
_SCARLET = Paint(AssetMaterial.RED, "#b8382f")
_CANVAS = Paint(AssetMaterial.WOOD, "#8a6239")
_NAVY = Paint(AssetMaterial.BLUE, "#27385c")
_BRASS = Paint(AssetMaterial.YELLOW, "#d8b04a")
_APPLE = Paint(AssetMaterial.RED, "#cf3127")

Headwear = tuple[str, PrimitiveShape, Triple, Triple, Paint]
"""Laid out in heads: x from the middle, y up from the chin, z forward."""


def baker() -> SaveBlueprint:
    figure = Figure.of(Proportions(1.68, legs=0.45, head=0.15, shoulders=0.28, build=1.28))
    looks = _looks(skin="#e8b994", hair="#a5552b", shirt="#c9785a", trousers="#6d6a70")
    hat: list[Headwear] = [
        ("hat_band", CYLINDER, (0, 1.08, -0.01), (0.92, 0.4, 0.96), _LINEN),
        ("hat_crown", SPHERE, (0, 1.38, -0.03), (1.2, 0.55, 1.22), _LINEN),
        ("moustache", BEVELED, (0, 0.275, 0.41), (0.4, 0.08, 0.07), looks.hair),
    ]
    return _townsperson("Baker", figure, looks, hat, _apron(figure, _LINEN))


def gardener() -> SaveBlueprint:
    figure = Figure.of(Proportions(1.62, legs=0.5, head=0.15, shoulders=0.225, build=0.92))
    looks = _looks(skin="#8d5a3b", hair="#211a17", shirt="#5f9450", trousers="#3f5670")
    hat: list[Headwear] = [
        ("hat_brim", CONE, (0, 1.02, 0), (1.9, 0.26, 1.9), _STRAW),
        ("hat_crown", SPHERE, (0, 1.05, 0), (0.95, 0.62, 0.98), _STRAW),
        ("hat_ribbon", CYLINDER, (0, 1.06, 0), (0.98, 0.12, 1.01), _SCARLET),
        ("bun", SPHERE, (0, 0.42, -0.52), (0.42, 0.42, 0.4), looks.hair),
    ]
    return _townsperson("Gardener", figure, looks, hat, _apron(figure, _CANVAS))


def warden() -> SaveBlueprint:
    figure = Figure.of(Proportions(1.88, legs=0.5, head=0.135, shoulders=0.26, build=1.02))
    looks = _looks(skin="#c08a5e", hair="#b9b6ae", shirt="#31477a", trousers="#23283a")
    hat: list[Headwear] = [
        ("cap_band", CYLINDER, (0, 0.97, -0.01), (1.0, 0.2, 1.04), _SCARLET),
        ("cap_crown", CYLINDER, (0, 1.14, 0), (1.12, 0.16, 1.18), _NAVY),
        ("cap_peak", CYLINDER, (0, 0.875, 0.36), (0.8, 0.04, 0.7), _NAVY),
        ("cap_badge", SPHERE, (0, 1.02, 0.54), (0.17, 0.2, 0.1), _BRASS),
        ("beard", BEVELED, (0, 0.05, 0.22), (0.62, 0.24, 0.42), looks.hair),
    ]
    return _townsperson("Warden", figure, looks, hat, _insignia(figure))


def _looks(*, skin: str, hair: str, shirt: str, trousers: str) -> Looks:
    plain = Looks()
    return Looks(
        evolve(plain.skin, colour=skin),
        evolve(plain.hair, colour=hair),
        evolve(plain.shirt, colour=shirt),
        evolve(plain.trousers, colour=trousers),
    )


def _townsperson(
    name: str, figure: Figure, looks: Looks, headwear: Iterable[Headwear], clothes: Iterable[Piece]
) -> SaveBlueprint:
    pieces = [*_able_to_gesture(anatomy(figure, looks), looks), *_on_the_head(figure, headwear), *clothes]
    abilities = (
        Movement(1.2),
        Physics(floats=True, swims=True),
        Inventory(items=(Item("coin", _WAGE_COINS),)),
        Sensor(40, 4),
        _STROLL,
        Interactable("Talk", 6),
    )
    return machine(name, "townsperson", hung_from_parents(pieces), "/townsperson.lua", *abilities)


def _able_to_gesture(pieces: Iterable[Piece], looks: Looks) -> Iterator[Piece]:
    """A part turns about its middle, so each segment of the right arm hangs from a bead at its top."""
    hinges = {"upper_arm_right": "arm_hinge", "lower_arm_right": "forearm_hinge"}
    for each in pieces:
        part, at = each.part, each.part.position
        if hinge := hinges.get(part.id):
            top = (at.x, at.y + part.scale.y / 2, at.z)
            yield piece(hinge, SPHERE, top, (0.04, 0.04, 0.04), looks.shirt, parent=part.parent)
        yield evolve(each, part=evolve(part, parent=hinge)) if hinge else each
        if part.id == "hand_right":
            yield piece(
                "meal", SPHERE, (at.x - 0.05, at.y - 0.02, 0), (0.1, 0.1, 0.1), _APPLE, parent=part.id
            )


def _on_the_head(figure: Figure, headwear: Iterable[Headwear]) -> Iterator[Piece]:
    head, chin_y = figure.head, figure.unit - figure.head
    for name, shape, (x, y, z), (width, height, depth), paint in headwear:
        at, size = (x * head, chin_y + y * head, z * head), (width * head, height * head, depth * head)
        yield piece(name, shape, at, size, paint, parent="head")


def _apron(figure: Figure, paint: Paint) -> Iterator[Piece]:
    """It ends at the hips, clear of striding legs."""
    unit, width, front = figure.unit, figure.chest_width, figure.girth * 0.115 / 2
    waist_y = figure.hip_y + unit * 0.06
    bib = (width * 0.62, unit * 0.17, unit * 0.024)
    yield piece("bib", CUBE, (0, waist_y + unit * 0.09, front), bib, paint, parent="torso")
    skirt = (width * 0.86, unit * 0.104, unit * 0.02)
    yield piece(
        "apron", BEVELED, (0, waist_y - unit * 0.05, front + unit * 0.004), skirt, paint, parent="pelvis"
    )
    top_y = figure.shoulder_y + unit * 0.02
    at, strap = (-width * 0.26, top_y - unit * 0.07, front), (unit * 0.016, unit * 0.14, unit * 0.01)
    yield piece("strap", CUBE, at, strap, paint, parent="torso", repeat=(2, (width * 0.52, 0, 0)))


def _insignia(figure: Figure) -> Iterator[Piece]:
    unit, width, front = figure.unit, figure.chest_width, figure.girth * 0.115 / 2
    at, star = (
        (-width * 0.27, figure.shoulder_y - unit * 0.04, front),
        (unit * 0.032, unit * 0.038, unit * 0.012),
    )
    yield piece("badge", SPHERE, at, star, _BRASS, parent="torso")
    at, board = (-width * 0.46, figure.shoulder_y + unit * 0.027, 0), (unit * 0.06, unit * 0.012, unit * 0.04)
    yield piece("epaulette", BEVELED, at, board, _BRASS, parent="torso", repeat=(2, (width * 0.92, 0, 0)))
