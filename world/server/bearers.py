"""The account behind a request's `Authorization` header."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from world.core.records import Account
from world.rules.accounts import BANNED, account_with_token
from world.server.scheduler import Scheduler


async def bearer_of(
    scheduler: Scheduler, request: Request, advice: str, *, is_for_browsers: bool = False
) -> Account | None:
    """None without a token. Raises `HTTPException`: 401, with `advice`, for a wrong one and 403 for a banned one.

    A browser adds a proxy's own password unasked. Any other client that sends another scheme meant to sign in.
    """
    scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
    account = None
    if scheme.lower() == "bearer":
        account = await scheduler.ask(lambda hall: account_with_token(hall.world, token.strip()))
    elif is_for_browsers or not scheme:
        return None
    if account is None:
        words = f"the token belongs to no account here; {advice}"
        raise HTTPException(401, words, {"WWW-Authenticate": 'Bearer error="invalid_token"'})
    if account.is_banned:
        raise HTTPException(403, BANNED)
    return account
