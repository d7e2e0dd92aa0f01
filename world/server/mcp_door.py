"""`/mcp`: who is calling, and whether they may. The SDK takes over a second to load, so it waits for a caller."""

import importlib
from collections.abc import Callable
from functools import partial
from types import ModuleType
from urllib.parse import urlsplit

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from world.core.records import Account
from world.server.bearers import bearer_of
from world.server.callers import ADDRESS, IS_LOCAL
from world.server.http_payers import admit_call, payer_for
from world.server.origins import is_public_origin
from world.server.scheduler import Scheduler
from world.server.settings import Settings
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
        try:
            if _is_from_another_site(self._scheduler.settings, request):
                raise HTTPException(403, "a page from another origin may not call this")
            account = await bearer_of(self._scheduler, request, "`stillworld account add NAME` makes one")
        except HTTPException as error:
            await _refusal(error)(scope, receive, send)
            return
        payer = payer_for(request, account.owner if account else None)
        receive = await admit_call(self._scheduler.shares, payer, receive)
        if self._service is None:
            self._service = await trio.to_thread.run_sync(importlib.import_module, "world.server.mcp_service")
        await self._service.answer(
            partial(self._call, account, scope[IS_LOCAL], scope[ADDRESS], receive), scope, receive, send
        )

    async def _call(
        self,
        account: Account | None,
        from_operator: bool,
        address: str | None,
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
                return await self._visitors.call(account, from_operator, begin, has_left, address)
            except Exception as error:
                # Raised here, it would come out wrapped in a group.
                failure = error
            finally:
                nursery.cancel_scope.cancel()
        raise failure


def _is_from_another_site(settings: Settings, request: Request) -> bool:
    """Any Host will do, since a proxy passes on its own. A name pointed at this machine gains only a look round."""
    origin = request.headers.get("origin")
    if origin is None or is_public_origin(settings, origin):
        return False
    try:
        return urlsplit(origin).netloc.lower() != request.headers.get("host", "").lower()
    except ValueError:
        return True


def _refusal(error: HTTPException) -> JSONResponse:
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": _INVALID_REQUEST, "message": error.detail}}
    return JSONResponse(body, error.status_code, error.headers)
