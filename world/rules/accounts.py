"""Registering and signing in. The world sees only the hashes of tokens."""

import hashlib
import hmac
from collections.abc import Callable

from attrs import evolve, frozen

from protocol.limits import MAX_NAME_CHARS
from protocol.messages import Hello
from protocol.problems import quoted
from protocol.values import OwnerId, PlayerId
from world.core.entity import Entity
from world.core.outcome import Refusal
from world.core.records import Account, Agent
from world.core.store import account_behind
from world.core.world import World

BANNED = "this account is banned from this world"


@frozen
class SignIn:
    account: Account
    was_registered: bool


def sign_in(
    world: World, hello: Hello, fresh_token: str, admit: Callable[[], None] = lambda: None
) -> SignIn | None:
    """The account that a hello proves or registers, or None for a spectator. Raises `Refusal`.

    `fresh_token` becomes the token of a new account. `admit` is called in the step that makes one, and may refuse.
    """
    display_name = None if hello.display_name is None else checked_name("DisplayName", hello.display_name)
    if hello.login_name is None:
        if not hello.token:
            return None
        account = account_with_token(world, hello.token)
        if account is None:
            raise Refusal("Token belongs to no account here")
    else:
        login_name = checked_name("LoginName", hello.login_name)
        account = world.store.account_named(login_name)
        if account is None:
            with world.step():
                admit()
                return SignIn(register(world, login_name, display_name or login_name, fresh_token), True)
        if not hmac.compare_digest(account.token_hash, hashed(hello.token or "")):
            fault = "this Token is not its token" if hello.token else "no Token was sent"
            raise Refusal(f"the name {quoted(login_name)} is taken, and {fault}")
    if account.is_banned:
        raise Refusal(BANNED)
    if display_name not in (None, account.display_name):
        account = evolve(account, display_name=display_name or account.login_name)
        with world.step():
            world.put_account(account)
    return SignIn(account, False)


def account_of(world: World, owner: OwnerId) -> Account | None:
    kind, _, player = owner.partition(":")
    return world.store.account(PlayerId(player)) if kind == "player" else None


def agent_of(world: World, owner: OwnerId) -> Agent | None:
    return world.store.agent(owner) if owner.startswith("agent:") else None


def somebody_of(world: World, owner: OwnerId) -> Account | Agent | None:
    return account_of(world, owner) or agent_of(world, owner)


def answerable_for(world: World, owner: OwnerId) -> OwnerId:
    """An agent's employer, or any other owner themselves. Quotas are theirs."""
    return account_behind(world.store, owner)


def is_banned(world: World, owner: OwnerId) -> bool:
    """An agent is when its employer is."""
    account = account_of(world, answerable_for(world, owner))
    return account is not None and bool(account.is_banned)


def is_muted(world: World, owner: OwnerId) -> bool:
    """An agent is when its employer is."""
    account = account_of(world, answerable_for(world, owner))
    return account is not None and bool(account.is_muted)


def scripts_are_held(world: World, owner: OwnerId) -> bool:
    return world.scripts.are_held or is_banned(world, owner)


def why_signed_out(account: Account, token_hash: bytes) -> str | None:
    """For somebody who signed in earlier, with the token of that hash."""
    if account.is_banned:
        return BANNED
    return None if account.token_hash == token_hash else "this account's token has been replaced"


def account_with_token(world: World, token: str) -> Account | None:
    return world.store.account_with_token(hashed(token))


def account_named(world: World, field: str, login_name: str) -> Account | None:
    """For a name that a client sent. Its length is checked first, since folding a long one is slow."""
    return world.store.account_named(checked_name(field, login_name))


def body_of(world: World, owner: OwnerId) -> Entity | None:
    somebody = somebody_of(world, owner)
    return world.entities.get(somebody.body) if somebody and somebody.body else None


def is_body(world: World, entity: Entity) -> bool:
    somebody = somebody_of(world, entity.owner)
    return somebody is not None and somebody.body == entity.id


def register(world: World, login_name: str, display_name: str, token: str) -> Account:
    account = Account(PlayerId(world.new_id()), login_name, display_name, hashed(token))
    world.put_account(account)
    return account


def hashed(token: str) -> bytes:
    # Tokens are long and random, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).digest()


def checked_name(field: str, name: str) -> str:
    name = name.strip()
    if not 1 <= len(name) <= MAX_NAME_CHARS:
        raise Refusal(f"{field} must be 1 to {MAX_NAME_CHARS} characters long, not {len(name)}")
    if not name.isprintable():
        raise Refusal(f"{field} must not hold control or invisible characters")
    return name
