"""Gives up on a request whose body stops arriving, or only trickles."""

from http import HTTPStatus

import trio
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SILENCE_S = 10
MOST_BODY_S = 120

_TOO_SLOW = f"the body came too slowly: the limit is {MOST_BODY_S} s in all, and {SILENCE_S} s of silence\n"


class EndStalledBodies:
    """Hypercorn's own read timeout would also cut off a client that has sent everything and is waiting."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_whole = is_answered = is_too_slow = False
        left_s: float = MOST_BODY_S

        async def receive_promptly() -> Message:
            nonlocal is_whole, is_too_slow, left_s
            if is_whole:
                return await receive()
            began_s = trio.current_time()
            with trio.move_on_after(max(0, min(SILENCE_S, left_s))):
                message = await receive()
                is_whole = not message.get("more_body")
                left_s -= trio.current_time() - began_s
                return message
            is_too_slow = not is_answered
            return {"type": "http.disconnect"}

        async def send_unless_too_slow(message: Message) -> None:
            nonlocal is_answered
            if not is_too_slow:
                is_answered = True
                await send(message)
            elif message["type"] == "http.response.start":
                # The route thinks that its client has gone, and would say something else.
                await PlainTextResponse(_TOO_SLOW, HTTPStatus.REQUEST_TIMEOUT)(scope, receive, send)

        await self._app(scope, receive_promptly, send_unless_too_slow)
