"""Orders about accounts. Tokens and codes are made by whoever gives the order."""

from typing import Any

from attrs import evolve

from protocol.problems import choices, quoted
from protocol.values import OwnerId
from world.core.outcome import Refusal
from world.core.records import Account
from world.core.world import World
from world.operating.holding import hold, let_go
from world.operating.orders import Report
from world.rules.accounts import account_of, checked_name, hashed, register
from world.rules.invites import make_invite

_MOST_NAMES_COMPARED = 2_000


def named(world: World, name: str) -> Account:
    """By its owner, as things and logs spell it, or its login name. An identity wins, since a name can mimic one."""
    name = checked_name("NAME", name)
    if account := account_of(world, OwnerId(name.lower())) or world.store.account_named(name):
        return account
    if agents := world.store.agents(name=name):
        employers = [account_of(world, agent.employer) for agent in agents[:5]]
        names = ", ".join(quoted(each.name) for each in employers if each)
        raise Refusal(f"{quoted(name)} is not an account but an agent, employed by {names}")
    hint = choices(name, [each.name for each in world.store.accounts()[:_MOST_NAMES_COMPARED]])
    hint = hint if hint.endswith("?") else "`stillworld account list` shows those there are"
    raise Refusal(f"there is no account called {quoted(name)}; {hint}")


def add(world: World, name: str, token: str) -> Report:
    name = checked_name("NAME", name)
    if world.store.account_named(name):
        raise Refusal(f"the name {quoted(name)} is taken; choose another")
    with world.step():
        register(world, name, name, token)
    return {"name": name}


def listing(world: World) -> Report:
    return {"accounts": [_described(world, account) for account in world.store.accounts()]}


def reset_token(world: World, name: str, token: str) -> Report:
    return _change(world, named(world, name), token_hash=hashed(token))


def set_operator(world: World, name: str, to: bool) -> Report:
    return _change(world, named(world, name), is_operator=to)


def set_muted(world: World, name: str, to: bool) -> Report:
    return _change(world, named(world, name), is_muted=to)


def set_banned(world: World, name: str, to: bool) -> Report:
    account, processes = named(world, name), 0
    with world.step():
        if account.is_banned != to:
            world.put_account(evolve(account, is_banned=to))
            processes = hold(world, account) if to else let_go(world, account)
    agents = len(world.store.agents(account.owner))
    return {
        "name": account.name,
        "changed": account.is_banned != to,
        "processes": processes,
        "agents": agents,
    }


def invite(world: World, code: str, uses: int, lasts_s: float) -> Report:
    with world.step():
        make_invite(world, code, uses, lasts_s)
    return {}


def revoke_invites(world: World) -> Report:
    invites = world.store.invites()
    with world.step():
        for each in invites:
            world.put_invite(evolve(each, uses_left=0))
    return {"revoked": sum(each.expires_s > world.store.real_s() for each in invites)}


def _change(world: World, account: Account, **fields: Any) -> Report:
    changed = evolve(account, **fields)
    with world.step():
        world.put_account(changed)
    return {"name": account.name, "changed": changed != account}


def _described(world: World, account: Account) -> Report:
    store, owner = world.store, account.owner
    return {
        "name": account.login_name,
        "display_name": account.display_name,
        "owner": owner,
        "online": bool(account.is_present),
        "operator": bool(account.is_operator),
        "banned": bool(account.is_banned),
        "muted": bool(account.is_muted),
        "things": store.count_entities(owner),
        "designs": store.count_designs(owner),
        "claimed_chunks": store.count_claimed(owner)[1],
        "agents": len(store.agents(owner)),
    }
