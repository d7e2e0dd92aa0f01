"""Whatever changes in a step, its doer had leave to change. The rules here are those of docs/sharing.md."""

import math

from protocol import actions as a
from protocol.values import ChunkId
from tests.simulation.oracle_goods import lying, stacks
from tests.simulation.oracle_rooms import is_turned_back
from tests.simulation.picture import Violation
from world.core.naturals import natural_address

ALL = {"Inspect", "Use", "Handle", "Control", "Modify", "Destroy", "Build", "Teleport", "Program"}
ON_FREE_GROUND = {"Inspect", "Use", "Build", "Destroy", "Teleport"}
# The furthest that a buried thing is moved aside.
SIDESTEP_M = 1.2
NEEDED_ON_THE_ENTITY = {
    "Control": (a.MoveEntity, a.NavigateEntity, a.StopEntity, a.TeleportEntity, a.ThrowEntity, a.JumpEntity,
                a.SetRoute, a.ResumeRoute, a.GoToRoom),
    "Use": (a.UseEntity,),
    "Handle": (a.SplitItems, a.MergeItems, a.PlaceItem, a.RecallItem),
    "Modify": (a.SetReadout, a.SetFeature),
    "Destroy": (a.DemolishEntity, a.BreakEntity),
    "Program": (a.ProgramEntity, a.StartScript, a.StopScript, a.WriteFile, a.ReadFile, a.DeleteFile, a.InspectMachine),
}  # fmt: skip
DRIVING = a.SteerEntity, a.BoostEntity, a.JumpEntity, a.StopEntity


def names(permissions):
    return set(str(permissions).split(", ")) & ALL


def answers_for(picture, party, owner):
    return party is not None and party in (owner, picture.employers.get(owner))


def on_ground(picture, party, chunk):
    claim = picture.claims.get(chunk)
    if party is None or claim is None:
        return ON_FREE_GROUND if party else {"Inspect"}
    if answers_for(picture, party, claim["Holder"]):
        return ALL
    return {"Inspect"} | names(claim["Access"]["Public"]) | names(claim["Access"]["Grants"].get(party))


def on_thing(picture, party, thing):
    if party is None or answers_for(picture, party, thing.owner):
        return ALL if party else {"Inspect"}
    root = thing.get("group") and picture.things.get(thing.get("group").root)
    access = thing.get("access") or (root and root.get("access"))
    held = {"Inspect"} | (names(access.public) | names(access.grants.get(party)) if access else {"Use"})
    if party.removeprefix("entity:") not in _commanders(picture, thing):
        return held
    is_borrowed = picture.bodies.get(thing.owner) == thing.id and thing.drawing.definition.creator not in (
        thing.owner,
        "world",
    )
    return held | (ALL - {"Handle"} if is_borrowed else ALL)


def _commanders(picture, thing):
    found = [thing.get("group").root] if thing.get("group") else []
    while thing:
        found.append(thing.id)
        thing = thing.get("included_by") and picture.things.get(thing.get("included_by").piece)
    return found


def _may_drive(picture, party, vehicle):
    if driver := picture.things.get(vehicle.get("rideable").rider):
        return "Control" in on_thing(picture, party, driver)
    is_its_script = party and party.removeprefix("entity:") in _commanders(picture, vehicle)
    return is_its_script or answers_for(picture, party, vehicle.owner)


def _may_sit(picture, party, riding):
    thing = picture.things[riding.entity]
    is_driving = riding.seat is None and thing.entity.is_vehicle
    return ("Control" if is_driving else "Use") in on_thing(picture, party, thing)


def check_result(before, party, action, result):
    """For what leaves no trace, such as reading a file."""
    thing = before.things.get(getattr(action, "entity", None))
    if not (thing and result.success):
        return
    held = on_thing(before, party, thing)
    if thing.entity.is_vehicle and isinstance(action, DRIVING):
        if not _may_drive(before, party, thing):
            raise Violation("permissions", f"{party} did {action.tag} to {thing} without being its driver")
        return
    for needed, kinds in NEEDED_ON_THE_ENTITY.items():
        if isinstance(action, kinds) and needed not in held:
            raise Violation("permissions", f"{party} did {action.tag} to {thing} without {needed}")
    if isinstance(action, a.InspectEntity) and names(result.permissions) != held:
        raise Violation("permissions", f"{party} has {held} on {thing}, and was told {result.permissions}")


def check_permissions(step):
    checks = [_about_a_rollback] if step.is_an_order else [_about_things, _about_land, _about_records]
    for what, is_allowed in (each for check in checks for each in check(step)):
        if not is_allowed:
            raise Violation("permissions", f"{step.party or 'nobody'} {what}, without leave")


def _about_a_rollback(step):
    """It takes away nothing of other people's."""
    (order, arguments), before = step.action, step.before
    if order != "rollback":
        return
    if arguments["dry_run"]:
        yield "changed something in a dry run", not before.differences(step.after)
    for old, new in step.changed:
        yield (
            f"took away {old}",
            new or old.get("parcel") or answers_for(before, arguments["name"], old.owner),
        )
    for chunk in before.claims.keys() - step.after.claims.keys():
        yield f"released {chunk}", answers_for(before, arguments["name"], before.claims[chunk]["Holder"])


def _about_things(step):
    before, party = step.before, step.party
    for old, new in step.changed:
        if old is None and new.get("parcel"):
            yield f"left {new}", new.get("parcel").building not in step.after.things
            continue
        if old is None:
            yield f"made {new}", answers_for(step.after, party, new.owner)
            is_body = new.get("embodies") or step.after.bodies.get(new.owner) == new.id
            needed = "Teleport" if is_body else "Build"
            # One with weight may at once have been moved aside, over a border.
            (x, _, z), aside = (
                new.at(step.ticks),
                (-SIDESTEP_M, SIDESTEP_M) if new.get("physics") and not is_body else (0,),
            )
            chunks = (ChunkId.containing(x + east, z + north) for east in aside for north in aside)
            may = any(needed in on_ground(before, party, chunk) for chunk in chunks)
            yield f"put down {new}", new.get("newcomer") or may
            continue
        held = on_thing(before, party, old)
        if new is None:
            yield (
                f"destroyed {old}",
                "Destroy" in held or (old.get("parcel") and not stacks(old.get("inventory"))),
            )
            continue
        if new.owner != old.owner:
            yield f"took {old}", False
        if new.get("access") != old.get("access"):
            yield f"shared {old}", answers_for(before, party, old.owner)
        if new.get("inventory") != old.get("inventory"):
            yield f"handled {old}", "Handle" in held or old.id in _offered(step) or _is_recall(step, old, new)
        for each in (it for it in lying(old) if it not in lying(new) and not _is_recalled(step, it.item)):
            is_free = each.room and not each.guarded
            yield f"took {each.item.name} from {old}", "Handle" in held or (is_free and "Use" in held)
        if new.get("damage") != old.get("damage") and isinstance(step.action, a.RepairEntity):
            yield f"repaired {old}", old.id != step.action.entity or held & {"Handle", "Modify", "Destroy"}
        if new.get("readouts") != old.get("readouts"):
            yield f"changed a reading of {old}", "Modify" in held
        if new.get("feature_overrides") != old.get("feature_overrides"):
            yield f"overrode a feature of {old}", "Modify" in held
        if new.get("visual") != old.get("visual") and party:
            is_used = new.get("in_use") != old.get("in_use") or (
                isinstance(step.action, a.UseEntity | a.GoToRoom)
                and new.get("features_in_use") != old.get("features_in_use")
            )
            # Such a door answers to whoever is near it, who need not be the doer.
            opens_itself = is_used and old.get("proximity")
            yield f"moved parts of {old}", opens_itself or ("Use" if is_used else "Modify") in held
        if _pids(new) - _pids(old) or (party and _pids(new) != _pids(old)):
            yield f"programmed {old}", "Program" in held
        (x, _, z), (new_x, _, new_z) = old.at(step.ticks), new.at(step.ticks)
        if new.get("riding") and new.get("riding") != old.get("riding"):
            yield f"put {old} aboard", "Control" in held and _may_sit(before, party, new.get("riding"))
        is_a_ride = new.get("carried") or new.get("riding") or old.get("riding")
        is_built_over = old.get("lap") and new.get("lap") and old.get("route") == new.get("route")
        if math.hypot(new_x - x, new_z - z) > SIDESTEP_M and not (is_a_ride or is_built_over):
            chunk = ChunkId.containing(new_x, new_z)
            may_land = (
                "Teleport" in on_ground(before, party, chunk)
                or new.get("embodies")
                or new.id in (before.bodies.values())
            )
            is_put_off = _is_eviction(step) or (new.get("thwarted") and is_turned_back(step, old))
            yield f"moved {old} at once", is_put_off or ("Control" in held and may_land)
        if new.get("route") != old.get("route") and not new.get("roam"):
            yield f"gave {old} a route", "Control" in held
        if _is_sent_anew(old, new):
            yield f"sent {old} off", "Control" in held


def _is_recalled(step, item):
    return isinstance(step.action, a.RecallItem) and item.home == step.action.entity


def _is_recall(step, old, new):
    kept = [stack for stack in stacks(old.get("inventory")) if not _is_recalled(step, stack)]
    return isinstance(step.action, a.RecallItem) and kept == stacks(new.get("inventory"))


def _offered(step):
    """What stands behind an offer that was put to the doer, and that has just been answered."""
    answered = (step.before.prompts[each] for each in step.before.prompts.keys() - step.after.prompts.keys())
    for prompt in answered:
        asker = f"entity:{prompt['Machine']}" if prompt["Machine"] else prompt["Asker"]
        thing = step.before.things.get(prompt["Cause"].get("A"))
        if prompt["To"] == step.party and thing and "Handle" in on_thing(step.before, asker, thing):
            yield thing.id


def _pids(thing):
    computer = thing.get("computer")
    return {each.pid for each in computer.processes if each.state != "Stopped"} if computer else set()


def _is_eviction(step):
    holders = {claim["Holder"] for claim in step.before.claims.values()}
    return isinstance(step.action, a.EvictEntity) and any(
        answers_for(step.before, step.party, h) for h in holders
    )


def _is_sent_anew(old, new):
    """Planning again keeps the destination, and a fall goes straight down."""
    if new.get("course") and not old.entity.is_travelling:
        return math.hypot(new.get("physics").velocity.x, new.get("physics").velocity.z) > 1
    was, goal = _destination(old), _destination(new)
    return goal is not None and (was is None or math.dist(was, goal) > SIDESTEP_M)


def _destination(thing):
    goal = thing.get("goal") or (thing.get("seeking") and thing.get("seeking").destination)
    goal = goal or (thing.get("leap") and thing.get("leap").onward)
    return (goal.x, goal.z) if goal else None


def _about_land(step):
    before, after, party = step.before, step.after, step.party
    for chunk in before.claims.keys() | after.claims.keys():
        old, new = before.claims.get(chunk), after.claims.get(chunk)
        if old != new:
            yield f"changed the claim on {chunk}", answers_for(before, party, (old or new)["Holder"])
    for (chunk, index), sprouted in after.felled.items():
        if sprouted is None and before.felled.get((chunk, index), 0) is not None:
            held = on_ground(before, party, chunk)
            # What is evicted clears its new ground as its owner.
            yield f"felled in {chunk}", held & {"Build", "Destroy"} or isinstance(step.action, a.EvictEntity)
    for x, z, holder, *_ in after.pads:
        if holder in after.things and holder not in before.things:
            yield f"levelled chunk {x, z}", "Build" in on_ground(before, party, ChunkId(x, z))
    if isinstance(step.action, a.RemoveNatural) and after.felled != before.felled:
        yield "felled", "Destroy" in on_ground(before, party, natural_address(step.action.entity)[0])


def _about_records(step):
    before, after, party = step.before, step.after, step.party
    for design in before.creators.keys() ^ after.creators.keys():
        yield (
            f"changed design {design}",
            answers_for(before, party, (before.creators | after.creators)[design]),
        )
    for (machine, _, path), _ in before.files.items() ^ after.files.items():
        if machine in before.things and machine in after.things:
            yield f"changed {path}", "Program" in on_thing(before, party, before.things[machine])
    if isinstance(step.action, a.AnswerPrompt) and step.action.prompt in before.prompts:
        yield "answered a prompt", party == before.prompts[step.action.prompt]["To"]
