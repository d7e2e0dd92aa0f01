"""Invitations to register. The world sees only the hashes of their codes."""

from attrs import evolve

from world.core.outcome import Refusal
from world.core.records import Invite
from world.core.world import World
from world.rules.accounts import hashed


def make_invite(world: World, code: str, uses: int, lasts_s: float) -> None:
    now_s = world.store.real_s()
    for old in world.store.invites():
        if old.expires_s <= now_s:
            world.put_invite(evolve(old, uses_left=0))
    world.put_invite(Invite(hashed(code), uses, now_s + lasts_s))


def use_invite(world: World, code: str) -> None:
    """In the step that registers, so that a refused name uses nothing up."""
    invite = world.store.invite(hashed(code.strip()))
    if invite is None or invite.expires_s <= world.store.real_s():
        raise Refusal("this Invite has been used, has expired, or was never made here; ask for another")
    world.put_invite(evolve(invite, uses_left=invite.uses_left - 1))
