"""The HTTP routes."""

from typing import Any

from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from protocol.codec import encode
from world.server.callers import NoteCallers
from world.server.client_routes import client_routes
from world.server.design_routes import design_routes
from world.server.docs import docs_routes
from world.server.hall import Hall
from world.server.http_payers import payer_for
from world.server.mcp_door import McpDoor
from world.server.media_routes import media_routes
from world.server.metrics import measure, prometheus_text
from world.server.scheduler import Scheduler
from world.server.shares import OverShare
from world.server.slow_bodies import EndStalledBodies
from world.server.solar import describe_sky
from world.server.studio import Studio
from world.server.unread_bodies import DiscardUnreadBodies
from world.server.visitors import Visitors

_PROMETHEUS_TYPES = ("text/plain", "application/openmetrics-text")


def make_app(scheduler: Scheduler, studio: Studio, visitors: Visitors) -> Starlette:
    async def healthz(_: Request) -> Response:
        # Through the scheduler, since a server whose scheduler is stuck is not alive.
        return _json(await scheduler.ask(lambda _: {"status": "ok"}))

    async def world(_: Request) -> Response:
        return _json(await scheduler.ask(_describe_world))

    async def metrics(request: Request) -> Response:
        try:
            measured = await scheduler.ask_as(payer_for(request), measure)
        except OverShare as error:
            return PlainTextResponse(f"{error}\n", 429, error.headers)
        if _prefers_prometheus(request.headers.get("accept", "")):
            response = Response(prometheus_text(measured), media_type=CONTENT_TYPE_PLAIN_0_0_4)
        else:
            response = _json(measured)
        response.headers["Vary"] = "Accept"
        return response

    async def not_upgraded(_: Request) -> Response:
        return PlainTextResponse("/ws is a WebSocket.\n", 426, {"Upgrade": "websocket"})

    return Starlette(
        routes=[
            *client_routes(scheduler),
            Route("/healthz", healthz),
            Route("/world", world),
            Route("/metrics", metrics),
            Route("/ws", not_upgraded),
            Route("/mcp", McpDoor(scheduler, visitors)),
            *media_routes(scheduler),
            *docs_routes(scheduler),
            *design_routes(scheduler, studio),
        ],
        middleware=[
            Middleware(NoteCallers, scheduler.settings),
            Middleware(DiscardUnreadBodies),
            Middleware(EndStalledBodies),
        ],
    )


def _describe_world(hall: Hall) -> dict[str, Any]:
    info = hall.world.info
    return {
        "name": info.name,
        "seed": info.terrain.seed,
        "clock": hall.simulation,
        "spawn": hall.world.terrain.spawn,
        "registration": hall.settings.registration.value,
        "solar": describe_sky(hall.world),
    }


def _prefers_prometheus(accept: str) -> bool:
    """Some JSON clients list `text/plain` too, as their second choice."""
    return any(kind in accept.lower().partition("application/json")[0] for kind in _PROMETHEUS_TYPES)


def _json(value: object) -> Response:
    return Response(encode(value), media_type="application/json", headers={"Cache-Control": "no-store"})
