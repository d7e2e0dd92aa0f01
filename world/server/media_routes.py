"""`/story/media`: the datadisks' models."""

from collections.abc import AsyncIterator
from pathlib import Path
from weakref import WeakValueDictionary

import trio
from attrs import define
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from world.disks.gathering import is_model
from world.disks.manifest import MEDIA
from world.server.etags import is_held
from world.server.hall import Hall
from world.server.http_payers import payer_for
from world.server.scheduler import Scheduler
from world.server.shares import BYTE_S, OverShare
from world.storage.disk_rows import committed_file

_GLB = "model/gltf-binary"
_FOR_GOOD = "public, max-age=31536000, immutable"
_PIECE_BYTES = 64 << 10


@define
class _Model:
    data: bytes


def media_routes(scheduler: Scheduler) -> list[Route]:
    # However many are fetching a model, and however slowly, it is in memory once.
    being_sent: WeakValueDictionary[str, _Model] = WeakValueDictionary()
    reading = trio.Lock()

    async def read(world_file: Path, digest: str) -> _Model | None:
        async with reading:
            model = being_sent.get(digest)
            if model is None and (data := await trio.to_thread.run_sync(committed_file, world_file, digest)):
                model = being_sent[digest] = _Model(data)
            return model

    async def media(request: Request) -> Response:
        disk, payer = request.path_params["disk"], payer_for(request)
        path = MEDIA + request.path_params["path"].removeprefix(MEDIA)

        def find(hall: Hall) -> tuple[Path, tuple[str | None, int]]:
            rows = hall.world.store.disks
            return rows.world_file, rows.find_file(disk, path) or (None, 0)

        world_file, (digest, size) = await scheduler.ask(find)
        # Another version must not be cached under this one's address.
        if digest is None or not is_model(path) or request.query_params.get("v", digest) != digest:
            return _not_found()
        headers = {
            "ETag": f'"{digest}"',
            "Cache-Control": _FOR_GOOD if "v" in request.query_params else "no-cache",
            "X-Content-Type-Options": "nosniff",
        }
        if is_held(request, headers["ETag"]):
            return Response(status_code=304, headers=headers)
        headers["Content-Length"] = str(size)
        if request.method == "HEAD":
            return Response(headers=headers, media_type=_GLB)
        try:
            scheduler.shares.require_within(payer, trio.current_time())
        except OverShare as error:
            return PlainTextResponse(f"{error}\n", 429, error.headers)
        scheduler.shares.charge(payer, size * BYTE_S, trio.current_time())
        model = await read(world_file, digest)
        return StreamingResponse(_pieces(model), headers=headers, media_type=_GLB) if model else _not_found()

    return [Route("/story/media/{disk}/{path:path}", media)]


async def _pieces(model: _Model) -> AsyncIterator[bytes]:
    for start in range(0, len(model.data), _PIECE_BYTES):
        await trio.lowlevel.checkpoint()
        yield model.data[start : start + _PIECE_BYTES]


def _not_found() -> Response:
    return PlainTextResponse("No disk here has that model.\n", 404, {"Cache-Control": "no-store"})
