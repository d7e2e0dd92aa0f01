"""Who pays for an HTTP request."""

from starlette.requests import Request

from protocol.values import OwnerId
from world.server.callers import ADDRESS
from world.server.shares import Payer, payer_of


def payer_for(request: Request, owner: OwnerId | None = None) -> Payer:
    return payer_of(owner, request.scope.get(ADDRESS), request.client)
