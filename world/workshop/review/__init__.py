"""Advice on a design, by arithmetic and by walking it. It refuses nothing. See docs/review.md."""

from world.workshop.models import Model
from world.workshop.review.allowance import Allowance
from world.workshop.review.breaking import check_hittable
from world.workshop.review.digest import digest
from world.workshop.review.doorways import check_doorways
from world.workshop.review.exits import check_exits
from world.workshop.review.findings import Finding, Floor, Review, Severity
from world.workshop.review.flicker import check_flicker
from world.workshop.review.flights import find_flights
from world.workshop.review.floating import check_floating
from world.workshop.review.floors import check_floors
from world.workshop.review.limbs import check_limbs
from world.workshop.review.ramps import check_ramps
from world.workshop.review.roofs import check_roofs
from world.workshop.review.scene import Scene
from world.workshop.review.scripts import check_lua
from world.workshop.review.siting import check_siting
from world.workshop.review.solidity import check_solidity
from world.workshop.review.stairs import check_flight
from world.workshop.review.survey import Survey

__all__ = ["Finding", "Floor", "Review", "Severity", "review"]

_ALLOWANCES = {
    "flights": 5_000,
    "headroom": 60_000,
    "doorways": 60_000,
    "floors": 60_000,
    "exits": 100_000,
    "solidity": 15_000,
    "roofs": 15_000,
    "floating": 5_000,
    "flicker": 5_000,
}


def review(model: Model) -> Review:
    scene = Scene(model)
    survey = Survey(scene)
    work = {name: Allowance(count) for name, count in _ALLOWANCES.items()}
    flights = list(find_flights(scene, work["flights"]))
    causes = [cause for flight in flights for cause in check_flight(survey, flight, work["headroom"])]
    causes += [*check_ramps(survey), *check_doorways(survey, work["doorways"])]
    # Before the floors, which go on to suppose that what is out of reach is not.
    exits = list(check_exits(survey, work["exits"]))
    floors, unreached = check_floors(survey, flights, causes, work["floors"])
    roofs = list(check_roofs(scene, work["roofs"]))
    # Treads need nothing under them, and a roof that its walls fall short of is one mistake.
    excused = {tread.name for flight in flights for tread in flight} | {
        f.parts[1] for f in roofs if f.check == "wall_short_of_roof"
    }
    findings = [
        *check_lua(model.root),
        *check_hittable(model.root),
        *check_siting(scene),
        *check_solidity(survey, work["solidity"]),
        *(cause.finding for cause in causes),
        *unreached,
        *exits,
        *roofs,
        *check_limbs(scene),
        *check_floating(scene, excused, work["floating"]),
        *check_flicker(scene, work["flicker"]),
    ]
    if unfinished := ["the walk"] * survey.is_cut_short + [
        name for name, left in work.items() if left.is_spent
    ]:
        words = f"The design is too intricate to review whole, and faults may be missed in: {', '.join(unfinished)}."
        findings.append(Finding("cut_short", Severity.NOTE, (), None, words))
    return Review(digest(findings), tuple(floors))
