"""The browser client: its page, and the files that were bundled for it."""

import gzip
import hashlib
from functools import lru_cache

import trio
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from world.server.bundle import BUNDLE, bundled
from world.server.pages import page_response, render
from world.server.scheduler import Scheduler

_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "txt": "text/plain"}
# A design's drawings are only ever images, from data: addresses.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}


def client_routes(scheduler: Scheduler) -> list[Route]:
    async def client(request: Request) -> Response:
        if "client.js" not in bundled():
            return await about(request)
        page = render("client.html", name=await scheduler.ask(lambda hall: hall.world.info.name))
        return HTMLResponse(page, headers=_HEADERS | {"Content-Security-Policy": _POLICY})

    async def about(request: Request) -> Response:
        name = await scheduler.ask(lambda hall: hall.world.info.name)
        url = scheduler.settings.public_url or f"http://{request.headers.get('host', 'localhost')}"
        socket = f"{url.replace('http', 'ws', 1)}/ws"
        return page_response(render("about.html", name=name, socket=socket, has_client=bool(bundled())))

    async def static(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in bundled():
            return PlainTextResponse("Not Found", 404)
        plain, packed, tag = await trio.to_thread.run_sync(_prepared, name)
        headers = _HEADERS | {"ETag": tag, "Vary": "Accept-Encoding"}
        if tag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        media_type = _MEDIA_TYPES.get(name.rpartition(".")[2])
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(packed, headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)
        return Response(plain, headers=headers, media_type=media_type)

    return [Route("/", client), Route("/about", about), Route("/static/{name}", static)]


def _prepared(name: str) -> tuple[bytes, bytes, str]:
    """The file is read each time, so that a new bundle needs no restart."""
    plain = (BUNDLE / name).read_bytes()
    return plain, *_packed(plain)


@lru_cache(maxsize=16)
def _packed(plain: bytes) -> tuple[bytes, str]:
    return gzip.compress(plain, 6), f'W/"{hashlib.sha256(plain).hexdigest()[:24]}"'
