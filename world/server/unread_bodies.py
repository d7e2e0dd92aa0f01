"""Lets a request be answered without its body being read."""

import trio
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class DiscardUnreadBodies:
    """Hypercorn ends a response by queueing a message behind the body, and waits for ever if the queue is full."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def discard() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        async def send_discarding(message: Message) -> None:
            if message["type"] != "http.response.body" or message.get("more_body"):
                await send(message)
                return
            async with trio.open_nursery() as nursery:
                nursery.start_soon(discard)
                await send(message)
                nursery.cancel_scope.cancel()

        await self._app(scope, receive, send_discarding)
