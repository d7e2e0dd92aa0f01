"""Who pays for an HTTP request."""

import trio
from starlette.requests import Request
from starlette.types import Message, Receive

from protocol.values import OwnerId
from world.server.callers import ADDRESS
from world.server.shares import Payer, Shares, payer_of

# The MCP SDK parses a call outside the scheduler's turns, where nothing measures it.
_CALL_S, _PARSED_BYTE_S = 0.002, 1e-7


def payer_for(request: Request, owner: OwnerId | None = None) -> Payer:
    return payer_of(owner, request.scope.get(ADDRESS), request.client)


async def admit_call(shares: Shares, payer: Payer, receive: Receive) -> Receive:
    """Waits until the payer is within their share. What is returned charges for the body as it comes."""
    while (may_go_s := shares.may_go_s(payer)) > trio.current_time():  # noqa: ASYNC110
        await trio.sleep_until(may_go_s)
    shares.charge(payer, _CALL_S, trio.current_time())

    async def receive_at_a_cost() -> Message:
        message = await receive()
        shares.charge(payer, len(message.get("body", b"")) * _PARSED_BYTE_S, trio.current_time())
        return message

    return receive_at_a_cost
