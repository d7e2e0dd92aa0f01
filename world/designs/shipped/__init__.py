"""The designs that every world starts with. They pass the same check as anybody's."""

from functools import cache

from attrs import frozen

from protocol.actions import SaveBlueprint
from protocol.values import BlueprintId
from world.designs.shipped import (
    agent_home,
    boat,
    car,
    fence,
    games,
    houses,
    keypad_door,
    lift,
    light_rides,
    manor,
    nature,
    pavilion,
    plane,
    props,
    scout_bot,
    settler,
    sliding_door,
    stall,
    tower,
    townsfolk,
    village,
    wildlife,
)
from world.designs.shipped.identity import shipped_id

__all__ = ["ShippedDesign", "shipped_designs", "shipped_id"]


@frozen
class ShippedDesign:
    """`draft` is as authored, and has yet to pass `check_design`."""

    id: BlueprintId
    draft: SaveBlueprint


@cache
def shipped_designs() -> tuple[ShippedDesign, ...]:
    """An included design comes before those that include it."""
    drafts = (
        settler.settler(),
        props.door(),
        houses.house(),
        houses.cottage(),
        props.street_lamp(),
        props.survey_post(),
        props.crate(),
        props.ball(),
        nature.tree(),
        nature.rock(),
        pavilion.pattern_pavilion(),
        village.lanes(),
        lift.lift(),
        lift.call_button(),
        tower.lift_tower(),
        scout_bot.scout_bot(),
        stall.market_stall(),
        keypad_door.keypad_door(),
        agent_home.agent_home(),
        car.car(),
        light_rides.bicycle(),
        light_rides.skateboard(),
        light_rides.scooter(),
        boat.boat(),
        plane.plane(),
        props.bench(),
        fence.fence(),
        sliding_door.sliding_door(),
        games.football_pitch(),
        games.basketball_hoop(),
        wildlife.bird(),
        wildlife.deer(),
        townsfolk.baker(),
        townsfolk.gardener(),
        townsfolk.warden(),
        props.parcel(),
        manor.manor(),
    )
    return tuple(ShippedDesign(shipped_id(draft.name), draft) for draft in drafts)
