"""Describing a thing or a piece of ground to somebody: what it is, and what they can ask of it."""

from attrs import evolve

from protocol.actions import InspectEntity, InspectLand
from protocol.features import Features
from protocol.snapshots import Grant, LandSnapshot
from protocol.values import ChunkId, Permission
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome
from world.core.world import World
from world.rules import affordances
from world.rules.authority import (
    Subject,
    access_to,
    is_in_charge,
    login_name,
    owner_of,
    permissions,
    require_permission,
)
from world.rules.bounds import require_within_reach
from world.rules.features import as_it_is, features_of, require_feature
from world.rules.hotspots import hotspots_of, use_of


def inspect_entity(world: World, actor: Actor, action: InspectEntity) -> Outcome:
    entity = world.entities.require(action.entity)
    require_permission(world, actor, entity, Permission.INSPECT)
    outcome = describe(world, actor, entity)
    if action.feature is None:
        return outcome
    held = outcome.permissions or Permission.NONE
    named = require_feature(world, entity, action.feature, with_hidden=Permission.MODIFY in held)
    feature = as_it_is(entity, named)
    button = use_of(entity, feature, held)
    return evolve(outcome, feature=feature, affordances=(button,) if button else ())


def inspect_land(world: World, actor: Actor, action: InspectLand) -> Outcome:
    require_within_reach("At", action.at)
    chunk = ChunkId.containing(action.at.x, action.at.z)
    land, held = LandSnapshot(chunk), permissions(world, actor, chunk)
    if claim := world.store.claim_over(chunk):
        land = LandSnapshot(chunk, claim.holder, login_name(world, claim.holder), claim.chunks)
    buttons = tuple(affordances.of_land(world, actor, action.at, held))
    return _with_grants(world, actor, chunk, Outcome(land=land, affordances=buttons, permissions=held))


def describe(world: World, actor: Actor, entity: Entity) -> Outcome:
    held = permissions(world, actor, entity)
    buttons = tuple(affordances.of_entity(world, actor, entity, held))
    outcome = Outcome(entity=entity, affordances=buttons, permissions=held)
    if Features.key in world.entities.design(entity).components:
        features = tuple(features_of(world, entity, with_hidden=Permission.MODIFY in held))
        outcome = evolve(outcome, features=features, hotspots=tuple(hotspots_of(world, actor, entity)))
    return _with_grants(world, actor, entity, outcome)


def _with_grants(world: World, actor: Actor, subject: Subject, outcome: Outcome) -> Outcome:
    if not is_in_charge(world, actor, owner_of(world, subject)):
        return outcome
    access = access_to(world, subject)
    grants = tuple(
        Grant(party, granted, login_name(world, party)) for party, granted in access.grants.items()
    )
    return evolve(outcome, grants=grants, public_permissions=access.public)
