"""How a design meets the ground."""

from collections.abc import Iterator

from protocol.values import PrimitiveShape
from world._sweep import STEP_M
from world.rules.siting import PAD_HEIGHT_M
from world.workshop.review.bodies import BOXES
from world.workshop.review.findings import Finding, finding
from world.workshop.review.patches import HAIR_M
from world.workshop.review.scene import Scene
from world.workshop.review.wording import listing, metres

_HOVER_M = 0.01


def check_siting(scene: Scene) -> Iterator[Finding]:
    if not scene.is_draped:
        yield from _low(scene)
        yield from _hovering(scene)
        yield from _sunk(scene)


def _low(scene: Scene) -> Iterator[Finding]:
    placement = scene.root.placement
    height_m = placement.high.y - min(placement.low.y, 0)
    solid = [body for body in scene.own if body.stops]
    if height_m >= PAD_HEIGHT_M - HAIR_M or not solid or not scene.root.stays_put:
        return
    tops = [body for body in solid if body.is_block]
    is_paving = sum(body.plan.area for body in tops if body.top <= STEP_M) >= 2.5 or any(
        body.plan.area >= 6 for body in tops
    )
    words = (
        f"The design is {metres(height_m)} tall, and under {metres(PAD_HEIGHT_M)} no level pad is cut for it. On a "
        f"slope it is tilted, and then {listing(body.name for body in solid)} will hold nobody up and stop nobody. "
    )
    if is_paving:
        words += "Make what lies on the ground a ribbon with draped: true, rather than making it thicker."
    else:
        words += "That does not matter if it is built on a floor."
    yield finding("low_design", is_paving, solid, height_m, words)


def _hovering(scene: Scene) -> Iterator[Finding]:
    lowest = min(scene.all, key=lambda body: body.bottom)
    if lowest.bottom > _HOVER_M:
        gap = metres(lowest.bottom)
        words = (
            f"The whole design hovers {gap} above its origin, which is where the ground is; its lowest part is "
            f"'{lowest.name}'. Unless it is meant to, take {gap} off the y of each part that has no parent."
        )
        is_a_structure = scene.root.stays_put and any(body.stops for body in scene.own)
        yield finding("hovering", is_a_structure and lowest.bottom <= 3, [lowest], lowest.bottom, words)


def _sunk(scene: Scene) -> Iterator[Finding]:
    top = max(body.top for body in scene.own)
    lowest = min(scene.own, key=lambda body: body.bottom)
    centred = [
        body
        for body in scene.own
        if body.is_upright
        and body.shape != PrimitiveShape.PRISM
        and abs(body.at.y) < HAIR_M
        and body.top >= max(top / 3, 0.2)
    ]
    if centred:
        first = centred[0]
        words = (
            f"'{first.name}' is centred on the ground, so {metres(-first.bottom)} of it is buried. A part's y is "
            f"its centre, not its base: add {metres(-first.bottom)} to its y to stand it on the ground."
        )
        yield finding("sunk", first.shape in BOXES, centred, -first.bottom, words)
    elif -lowest.bottom > top and scene.highs[:, 1].max() <= top:
        words = (
            f"The design reaches {metres(-lowest.bottom)} below its origin, at '{lowest.name}', and its top is at "
            f"y {metres(top)}. The ground is at y 0, and what is under it is neither seen nor walked in. "
            "Unless these are footings, raise the y of each part that has no parent."
        )
        yield finding("sunk", top <= 0, [lowest], -lowest.bottom, words)
