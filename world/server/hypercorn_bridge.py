"""Hands one accepted connection to Hypercorn. Its undocumented parts are imported here and nowhere else."""

import logging
from typing import Any

from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext

from world.server.streams import SharedStream


class HttpServer:
    def __init__(self, app: Any) -> None:
        self._app = ASGIWrapper(app)
        self._context = WorkerContext(max_requests=None)
        self._config = Config()
        self._config.errorlog = logging.getLogger(__name__)
        self._config.include_server_header = False
        # A connection is routed by its first request, so an upgrade must never be its second.
        self._config.keep_alive_max_requests = 1

    async def serve(self, stream: SharedStream) -> None:
        server = TCPServer(self._app, self._config, self._context, {}, stream)  # type: ignore[arg-type]
        try:
            await server.run()
        finally:
            # Its protocol refers back to it, which would keep the whole connection until a full collection.
            vars(server).pop("protocol", None)
