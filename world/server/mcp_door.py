"""`/mcp`: who is calling, and whether they may. The SDK takes over a second to load, so it waits for a caller."""

import importlib
from collections.abc import Callable
from functools import partial
from types import ModuleType
from urllib.parse import urlsplit

import trio
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from world.core.records import Account
from world.rules.accounts import account_with_token
from world.server.operators import is_operator
from world.server.scheduler import Scheduler
from world.server.visitors import Visitors
from world.tools.kit import Reply, Run, Visit

_INVALID_REQUEST = -32600


class McpDoor:
    def __init__(self, scheduler: Scheduler, visitors: Visitors) -> None:
        self._scheduler = scheduler
        self._visitors = visitors
        self._service: ModuleType | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
        account = await self._scheduler.ask(lambda hall: account_with_token(hall.world, token.strip()))
        if _is_from_another_site(request):
            await _refusal(403, "a page from another origin may not call this")(scope, receive, send)
        elif scheme and (scheme.lower() != "bearer" or account is None):
            words = "the token belongs to no account here; `stillworld account add NAME` makes one"
            await _refusal(401, words, {"WWW-Authenticate": 'Bearer error="invalid_token"'})(
                scope, receive, send
            )
        else:
            if self._service is None:
                self._service = await trio.to_thread.run_sync(
                    importlib.import_module, "world.server.mcp_service"
                )
            from_operator = is_operator(scope["client"][0], scope["server"][1], scope["headers"])
            call = partial(self._call, account, from_operator, receive)
            await self._service.answer(call, scope, receive, send)

    async def _call(
        self,
        account: Account | None,
        from_operator: bool,
        receive: Receive,
        begin: Callable[[Visit], Run],
    ) -> Reply:
        """The SDK stops listening once it has the body, and so would never learn that its client had gone."""
        has_left = trio.Event()

        async def listen() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            has_left.set()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(listen)
            try:
                return await self._visitors.call(account, from_operator, begin, has_left)
            except Exception as error:
                # Raised here, it would come out wrapped in a group.
                failure = error
            finally:
                nursery.cancel_scope.cancel()
        raise failure


def _is_from_another_site(request: Request) -> bool:
    """Any Host will do, since a proxy passes on its own. A name pointed at this machine gains only a look round."""
    try:
        origin = request.headers.get("origin")
        return (
            origin is not None and urlsplit(origin).netloc.lower() != request.headers.get("host", "").lower()
        )
    except ValueError:
        return True


def _refusal(status: int, words: str, headers: dict[str, str] | None = None) -> JSONResponse:
    error = {"jsonrpc": "2.0", "id": None, "error": {"code": _INVALID_REQUEST, "message": words}}
    return JSONResponse(error, status, headers)
