"""Accounts, and invitations to make one, as rows."""

import attrs

from world.core.records import Account, Invite
from world.storage.database import Database
from world.storage.rows import name_key

_COLUMNS = [field.name for field in attrs.fields(Account)]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM accounts"
_INSERT = f"INSERT INTO accounts (login_key, {', '.join(_COLUMNS)}) VALUES (?{', ?' * len(_COLUMNS)})"


def accounts_where(db: Database, condition: str, *values: str | bytes) -> list[Account]:
    return [Account(*row) for row in db.rows(f"{_SELECT} WHERE {condition}", *values)]


def account_where(db: Database, condition: str, value: str | bytes) -> Account | None:
    return next(iter(accounts_where(db, condition, value)), None)


def write_account(db: Database, account: Account) -> None:
    db.change("DELETE FROM accounts WHERE id = ?", account.id)
    db.change(_INSERT, name_key(account.login_name), *attrs.astuple(account))


def invites_where(db: Database, condition: str, *values: bytes) -> list[Invite]:
    return [Invite(*row) for row in db.rows(f"SELECT * FROM invites WHERE {condition}", *values)]


def write_invite(db: Database, invite: Invite) -> None:
    if invite.uses_left:
        db.change("REPLACE INTO invites VALUES (?, ?, ?)", *attrs.astuple(invite))
    else:
        db.change("DELETE FROM invites WHERE code_hash = ?", invite.code_hash)
