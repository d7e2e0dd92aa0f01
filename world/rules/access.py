"""Letting other people in: grants, public access, and asking."""

import uuid

from attrs import evolve

from protocol.actions import RequestAccess, SetAccess, SetPublicAccess
from protocol.codec import from_plain
from protocol.problems import WireError, quoted
from protocol.snapshots import InputField
from protocol.values import WORLD_OWNER, ChunkId, EntityId, InputFieldKind, OwnerId, Permission, WorldPosition
from world.core.entity import Access, Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Prompt
from world.core.world import World
from world.rules.accounts import account_named, answerable_for
from world.rules.authority import (
    Subject,
    access_to,
    login_name,
    name_of,
    owner_name,
    owner_of,
    permissions,
    require_account,
    require_owner,
)
from world.rules.boarding.following import put_off_the_unwelcome
from world.rules.bounds import require_within_reach
from world.rules.chat import cleaned, require_unmuted
from world.rules.prompts import YES, ask
from world.rules.routes.trespassing import review_laps_over

MOST_GRANTS = 256
LONGEST_NOTE_CHARS = 200
# Long enough for an owner who is away.
REQUEST_LASTS_S = 7 * 24 * 3600


def set_access(world: World, actor: Actor, action: SetAccess) -> Outcome:
    subject = _own_subject(world, actor, action.entity, action.at)
    _grant(
        world,
        subject,
        _party(world, action.to, must_exist=action.granting),
        action.permissions,
        action.granting,
    )
    return Outcome()


def set_public_access(world: World, actor: Actor, action: SetPublicAccess) -> Outcome:
    subject = _own_subject(world, actor, action.entity, action.at)
    _keep(world, subject, evolve(access_to(world, subject), public=action.permissions | Permission.INSPECT))
    return Outcome()


def request_access(world: World, actor: Actor, action: RequestAccess) -> Outcome:
    asker = require_account(actor)
    subject = _subject(world, action.entity, action.at)
    name, owner = name_of(world, subject), owner_of(world, subject)
    if action.permissions in permissions(world, actor, subject):
        raise Refusal(f"you already have {action.permissions} on {name}")
    if owner is None or owner == WORLD_OWNER:
        raise Refusal(f"{name} belongs to nobody who can be asked")
    note = cleaned(action.note or "")
    if note:
        require_unmuted(world, asker)
    if len(note) > LONGEST_NOTE_CHARS:
        raise Refusal(f"Note has {len(note):,} characters, and the limit is {LONGEST_NOTE_CHARS}")
    claim = world.store.claim_over(subject) if isinstance(subject, ChunkId) else None
    if claim and len(claim.chunks) > 1:
        name += f" and the rest of its claim, {len(claim.chunks)} chunks in all"
    question = f"{owner_name(world, asker)} asks for {action.permissions} on {name}."
    question += f" Their note: {note}" if note else ""
    field = InputField(
        "Permissions", "What to allow", InputFieldKind.PERMISSIONS, value=str(action.permissions)
    )
    topic = f"claim {claim.serial}" if claim else str(action.entity)
    ask(world, actor, answerable_for(world, owner), question, action, topic, REQUEST_LASTS_S, (field,))
    return Outcome()


def answer_request(
    world: World, prompt: Prompt, action: RequestAccess, option: str, values: dict[str, str]
) -> None:
    if option == YES:
        subject = _own_subject(world, Actor(prompt.to), action.entity, action.at)
        _grant(world, subject, prompt.asker, from_plain(values["Permissions"], Permission), granting=True)


def _subject(world: World, entity: EntityId | None, at: WorldPosition | None) -> Subject:
    if entity is not None and at is None:
        return world.entities.require(entity)
    if entity is not None or at is None:
        raise Refusal("give either Entity, for a thing, or At, for the claim over a point")
    require_within_reach("At", at)
    return ChunkId.containing(at.x, at.z)


def _own_subject(world: World, actor: Actor, entity: EntityId | None, at: WorldPosition | None) -> Subject:
    require_account(actor)
    subject = _subject(world, entity, at)
    require_owner(world, actor, subject)
    return subject


def _party(world: World, to: str, *, must_exist: bool) -> str:
    """How grants spell whoever `to` names. An identity is never read as a login name, which could mimic it."""
    kind, _, identity = to.lower().partition(":")
    try:
        party = f"entity:{uuid.UUID(identity)}" if kind == "entity" else from_plain(to, OwnerId)
    except (WireError, ValueError):
        account = account_named(world, "To", to)
        if account is None:
            raise Refusal(f"To is {quoted(to)}, which is nobody's login name and no owner") from None
        return account.owner
    exists = world.entities.get(EntityId(party[7:])) if kind == "entity" else login_name(world, party)
    if must_exist and not exists:
        raise Refusal(f"To is {party}, and there is no such party here")
    return party


def _grant(world: World, subject: Subject, party: str, changed: Permission, granting: bool) -> None:
    access = access_to(world, subject)
    grants = dict(access.grants)
    had = grants.pop(party, Permission.NONE)
    if has := had | changed if granting else had & ~changed:
        grants[party] = has
    if len(grants) > MOST_GRANTS:
        raise Refusal(
            f"a thing or a claim has at most {MOST_GRANTS} grants; set_public_access lets everybody in"
        )
    _keep(world, subject, evolve(access, grants=grants))


def _keep(world: World, subject: Subject, access: Access) -> None:
    if isinstance(subject, Entity):
        put_off_the_unwelcome(world, world.entities.put(subject.having(access)))
    elif claim := world.store.claim_over(subject):
        world.put_claim(evolve(claim, access=access))
        review_laps_over(world, claim.chunks)
