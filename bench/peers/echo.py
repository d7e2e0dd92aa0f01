"""The least that a trio-websocket server can do with a message."""

import os
import sys
from contextlib import suppress

import trio
from trio_websocket import ConnectionClosed, WebSocketRequest, serve_websocket


async def _echo(request: WebSocketRequest) -> None:
    socket = await request.accept()
    with suppress(ConnectionClosed):
        while True:
            await socket.send_message(await socket.get_message())


async def _main() -> None:
    async with trio.open_nursery() as nursery:
        server = await nursery.start(serve_websocket, _echo, "127.0.0.1", 0, None)
        print(server.port, flush=True)
        await trio.lowlevel.FdStream(os.dup(sys.stdin.fileno())).receive_some()
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    trio.run(_main)
