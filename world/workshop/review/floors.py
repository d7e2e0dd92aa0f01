"""Which floors a Settler can reach, how, and what is in the way of the rest."""

from collections.abc import Mapping, Sequence

from world._sweep import STEP_M
from world.workshop.review.allowance import Allowance
from world.workshop.review.blockers import find_blocker
from world.workshop.review.bodies import Body
from world.workshop.review.causes import Cause
from world.workshop.review.findings import Finding, Floor, Severity, finding
from world.workshop.review.flood import Trail
from world.workshop.review.patches import Patch
from world.workshop.review.rooms import ROOM_M2, is_indoors, is_roomy
from world.workshop.review.survey import Survey
from world.workshop.review.wording import listing, metres

MOST_FLOORS = 64
_MOST_JUDGED = 160
_FLOOR_WORDS = ("floor", "deck", "landing", "platform", "balcony", "gallery", "mezzanine", "walkway")


def check_floors(
    survey: Survey, flights: Sequence[Sequence[Body]], causes: Sequence[Cause], corners: Allowance
) -> tuple[list[Floor], list[Finding]]:
    treads = {tread.name: flight for flight in flights for tread in flight}
    floors: list[Floor] = []
    findings: list[Finding] = []
    patches = [
        patch
        for patch in survey.course.patches
        if patch is not survey.outside
        and is_roomy(patch)
        and not (patch.bodies and treads.keys() >= set(patch.names))
    ]
    patches.sort(key=lambda patch: (bool(patch.bodies and patch.bodies[0].piece), -patch.area_m2))
    if len(patches) > _MOST_JUDGED:
        corners.give_up()
    waiting = patches[:_MOST_JUDGED]
    # The floor that is nearest to being reached is spoken of first, and those behind it follow from it.
    waiting.sort(key=lambda patch: (patch.y, not any(cause.explains(patch) for cause in causes)))
    for patch in waiting:
        if survey.is_reached(patch) and _is_furniture(patch):
            continue
        if survey.is_reached(patch):
            floors.append(
                _floor(patch, True, f"Reached from outside{_by_way_of(survey.trails[patch], patch, treads)}.")
            )
            continue
        known = [
            cause.finding
            for cause in causes
            if cause.finding.severity == Severity.FAULT and cause.explains(patch)
        ]
        is_a_room = is_indoors(survey.scene, patch.plan, patch.y)
        trail = survey.trails.get(patch)
        if is_a_room or known or _is_meant_for_walking(patch) or (trail and trail.unless):
            words, found = _out_of_reach(survey, patch, known, is_a_room, corners)
            floors.append(_floor(patch, False, words))
            findings += filter(None, [found])
    return floors[:MOST_FLOORS], findings


def _out_of_reach(
    survey: Survey, patch: Patch, known: list[Finding], is_a_room: bool, corners: Allowance
) -> tuple[str, Finding | None]:
    trail = survey.trails.get(patch)
    subject = (
        f"The floor {listing(patch.names)} at {metres(patch.y)}" if patch.bodies else "The ground inside"
    )
    is_own = not patch.bodies or any(not body.piece for body in patch.bodies)
    if trail and trail.beyond:
        return f"Not reached, but it would be from {listing(trail.beyond.names)}, which is not either.", None
    if trail and trail.unless:
        words = f"can be reached only {trail.unless}. The review does not run scripts, so try it once it is built."
        found = finding("floor_needs_script", False, patch.bodies, patch.y, f"{subject} {words}")
        return f"It {words}", found if is_own else None
    if survey.is_cut_short:
        return "Not reached before the walk was cut short.", None
    if known:
        survey.start_on(patch, Trail(beyond=patch))
        return f"Not reached. {known[0].words}", None
    blocker = find_blocker(survey, patch, corners)
    survey.start_on(patch, Trail(beyond=patch))
    pieces = {body.piece for body in (*patch.bodies, *blocker.bodies)}
    words = f"{subject} cannot be reached from outside. {blocker.words}"
    is_fault = is_a_room and not corners.is_spent and survey.scene.root.stays_put and not _is_a_void(patch)
    found = finding(
        "floor_unreachable", is_fault, [*patch.bodies, *blocker.bodies], blocker.measurement_m, words
    )
    return f"Not reached. {blocker.words}", found if 0 in pieces else None


def _is_meant_for_walking(patch: Patch) -> bool:
    is_a_platform = patch.y <= 3 * STEP_M and patch.area_m2 >= 8
    return is_a_platform or any(body.is_called(*_FLOOR_WORDS) for body in patch.bodies)


def _is_furniture(patch: Patch) -> bool:
    return patch.area_m2 < 2 * ROOM_M2 and _is_a_void(patch)


def _is_a_void(patch: Patch) -> bool:
    """The top of something that is called anything but a floor."""
    words = ("roof", "ceiling", "attic", "loft", "table", "shelf", "bed", "counter", "wardrobe", "canopy")
    return bool(patch.bodies) and all(
        body.is_called(*words) and not body.is_called(*_FLOOR_WORDS) for body in patch.bodies
    )


def _floor(patch: Patch, is_reachable: bool, words: str) -> Floor:
    return Floor(patch.names, round(patch.y, 3), round(patch.area_m2, 1), is_reachable, words)


def _by_way_of(trail: Trail, patch: Patch, flight_of: Mapping[str, Sequence[Body]]) -> str:
    over: list[str] = []
    for name in trail.over:
        # A stride can pass over a tread without stopping on it.
        over += (
            [tread.name for tread in flight_of[name]]
            if name in flight_of
            else [name] * (name not in patch.names)
        )
    words = f" by way of {listing(over)}" if over else ""
    if trail.opened:
        words += f", once {listing(trail.opened)} is opened by using it"
    if trail.drop_m:
        words += f", but only by a drop of {metres(trail.drop_m)}"
    return words
