"""Puts a world together: a store, and the rules of every ability."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from protocol import actions
from world.agents import employing, thoughts
from world.agents.brain_api import BRAINS
from world.core.store import Store
from world.core.world import Quotas, Rulebook, World
from world.machines.runner import HELD, Runner, Scripting, restart_programs
from world.rules import (
    access,
    authoring,
    bodies,
    breaking,
    building,
    carrying,
    crossing,
    driving,
    energy,
    eviction,
    features,
    files,
    flight,
    founding,
    goods,
    inspecting,
    jumping,
    land,
    meetings,
    navigating,
    nearness,
    offers,
    overgrowth,
    parts,
    presence,
    programs,
    prompts,
    readouts,
    sensing,
    signals,
    using,
    walking,
    woods,
)
from world.rules.boarding import following, leaving, lending, mounting
from world.rules.lying import arranging, handling, parcels
from world.rules.rooms import describing, going, thresholds
from world.rules.routes import changes as route_changes
from world.rules.routes import joining, roaming, trespassing

RULEBOOK = Rulebook(
    actions={
        actions.SaveBlueprint: authoring.save_blueprint,
        actions.DeleteBlueprint: authoring.delete_blueprint,
        actions.SpawnBlueprint: building.spawn_blueprint,
        actions.DemolishEntity: building.demolish_entity,
        actions.RemoveNatural: woods.remove_natural,
        actions.InspectEntity: inspecting.inspect_entity,
        actions.TakeBody: bodies.take_body,
        actions.MoveEntity: leaving.on_foot(walking.move_entity),
        actions.NavigateEntity: leaving.on_foot(navigating.navigate_entity),
        actions.GoToRoom: leaving.on_foot(going.go_to_room),
        actions.DescribePlace: describing.describe_place,
        actions.StopEntity: leaving.stop_entity,
        actions.TeleportEntity: walking.teleport_entity,
        actions.SteerEntity: driving.steer_entity,
        actions.BoostEntity: driving.boost_entity,
        actions.ThrowEntity: leaving.on_foot(flight.throw_entity),
        actions.BoardEntity: mounting.board_entity,
        actions.LeaveEntity: leaving.leave_entity,
        actions.JumpEntity: jumping.jump_entity,
        actions.SetRoute: joining.set_route,
        actions.ResumeRoute: joining.resume_route,
        actions.BreakEntity: breaking.break_entity,
        actions.RepairEntity: breaking.repair_entity,
        actions.UseEntity: using.use_entity,
        actions.SetFeature: features.set_feature,
        actions.ClaimLand: land.claim_land,
        actions.ReleaseLand: land.release_land,
        actions.InspectLand: inspecting.inspect_land,
        actions.EvictEntity: eviction.evict_entity,
        actions.SetAccess: access.set_access,
        actions.SetPublicAccess: access.set_public_access,
        actions.RequestAccess: access.request_access,
        actions.TransferItems: goods.transfer_items,
        actions.ExchangeItems: goods.exchange_items,
        actions.SplitItems: goods.split_items,
        actions.MergeItems: goods.merge_items,
        actions.PutDownItem: handling.put_down_item,
        actions.PickUpItem: handling.pick_up_item,
        actions.PlaceItem: arranging.place_item,
        actions.RecallItem: arranging.recall_item,
        actions.OfferItems: offers.offer_items,
        actions.AnswerPrompt: prompts.answering(
            {
                actions.RequestAccess: access.answer_request,
                actions.OfferItems: offers.answer_offer,
                actions.UseEntity: using.answer_machine,
            }
        ),
        actions.SetReadout: readouts.set_readout,
        actions.ProgramEntity: programs.program_entity,
        actions.StartScript: programs.start_script,
        actions.StopScript: programs.stop_script,
        actions.CreateAgent: employing.create_agent,
        actions.DismissAgent: employing.dismiss_agent,
        actions.WriteFile: files.write_file,
        actions.ReadFile: files.read_file,
        actions.DeleteFile: files.delete_file,
        actions.InspectMachine: files.inspect_machine,
    },
    events={
        crossing.JOURNEY_EVENT: walking.JOURNEY_RULE,
        crossing.FLIGHT_EVENT: jumping.FLIGHT_RULE,
        crossing.SEARCH_EVENT: navigating.SEARCH_RULE,
        crossing.DRIVE_EVENT: driving.DRIVE_RULE,
        crossing.FRIGHT_EVENT: roaming.FRIGHT_RULE,
        route_changes.LAP_EVENT: route_changes.LAP_RULE,
        trespassing.TRESPASS_EVENT: trespassing.TRESPASS_RULE,
        lending.RETURN_EVENT: lending.RETURN_RULE,
        breaking.MENDING_EVENT: breaking.MENDING_RULE,
        meetings.MEETING_EVENT: meetings.MEETING_RULE,
        nearness.NEARNESS_EVENT: nearness.NEARNESS_RULE,
        parts.PARTS_EVENT: parts.PARTS_RULE,
        presence.PARKING_EVENT: presence.PARKING_RULE,
        energy.BATTERY_EVENT: energy.BATTERY_RULE,
        thresholds.THRESHOLD_EVENT: thresholds.THRESHOLD_RULE,
        goods.EMPTIED_EVENT: parcels.EMPTIED_RULE,
        signals.THINK: thoughts.THINK_RULE,
        woods.GROWN_EVENT: woods.GROWN_RULE,
    },
    alarms={prompts.EXPIRY_ALARM: prompts.expire, woods.SPROUT_ALARM: woods.sprout},
    listeners=[
        following.follow_rides,
        carrying.follow_carriers,
        walking.plan_again,
        navigating.follow_changes,
        flight.follow_changes,
        driving.follow_changes,
        route_changes.follow_changes,
        thresholds.follow_changes,
        meetings.predict_meetings,
        signals.announce_stops,
        sensing.alert_sensors,
        roaming.predict_frights,
        joining.finish_rejoining,
        overgrowth.stop_the_overgrown,
    ],
    farewells=[parcels.leave_parcels],
)


def assemble(
    store: Store,
    wall_time: Callable[[], datetime],
    quotas: Quotas | None,
    scripting: Scripting = HELD,
    *,
    lay_village: bool = False,
) -> World:
    """The world in `store`, with the shipped designs up to date. Nothing is committed."""
    world = World(store, RULEBOOK, wall_time, quotas, partial(Runner, scripting, BRAINS))
    restart_programs(world)
    founding.stock_catalogue(world)
    presence.everybody_has_left(world)
    if lay_village:
        founding.lay_village(world)
    world.take_news()
    return world
