"""Gives up on a request whose body stops arriving."""

import trio
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SILENCE_S = 10


class EndStalledBodies:
    """Hypercorn's own read timeout would also cut off a client that has sent everything and is waiting."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_whole = False

        async def receive_promptly() -> Message:
            nonlocal is_whole
            if is_whole:
                return await receive()
            with trio.move_on_after(SILENCE_S):
                message = await receive()
                is_whole = not message.get("more_body")
                return message
            return {"type": "http.disconnect"}

        await self._app(scope, receive_promptly, send)
