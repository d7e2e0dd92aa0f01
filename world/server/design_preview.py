"""`POST /designs/preview`: a design in the friendly vocabulary is checked, reviewed and drawn, and not stored."""

import trio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from protocol.actions import SaveBlueprint
from protocol.limits import MAX_MESSAGE_BYTES
from protocol.problems import quoted
from world.core.outcome import SPECTATOR, Actor, Refusal
from world.server import design_jobs
from world.server.bearers import bearer_of
from world.server.hall import Hall
from world.server.http_payers import payer_for
from world.server.scheduler import Scheduler
from world.server.shares import BYTE_S, OverShare
from world.server.studio import RETRY_AFTER, Busy, Studio
from world.workshop.models import Model
from world.workshop.submissions import model_of_draft, settled_draft

_SWITCH = {"true": True, "1": True, "false": False, "0": False}
_TOO_LARGE = f"the body is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB"


async def preview(scheduler: Scheduler, studio: Studio, request: Request) -> Response:
    try:
        return Response(await _preview(scheduler, studio, request), media_type="application/json")
    except HTTPException as error:
        return _invalid(error.status_code, error.detail, dict(error.headers or {}))
    except design_jobs.Unreadable as error:
        return _invalid(400, str(error))
    except ClientDisconnect:
        return _invalid(400, "the body ended early")
    except OverShare as error:
        return _invalid(429, str(error), error.headers)
    except Busy as error:
        return _invalid(503, str(error), RETRY_AFTER)
    except Refusal as error:
        return _invalid(422, str(error))


async def _preview(scheduler: Scheduler, studio: Studio, request: Request) -> bytes:
    if request.method != "POST":
        raise HTTPException(405, "POST a design here; vocabulary.json has the words", {"Allow": "POST"})
    pictures = request.query_params.get("pictures", "true").lower()
    if pictures not in _SWITCH:
        raise HTTPException(400, f"pictures must be true or false, not {quoted(pictures)}")
    actor = await _asker(scheduler, request)
    payer = payer_for(request, actor.owner)
    scheduler.shares.require_within(payer, trio.current_time())
    body = await _body(request)
    scheduler.shares.charge(payer, len(body) * BYTE_S, trio.current_time())
    submission = await studio.run(design_jobs.submission, body, asker=payer, may_refuse=True)

    def gather(hall: Hall) -> tuple[Model, SaveBlueprint]:
        draft = settled_draft(hall.world, actor, submission)
        return model_of_draft(hall.world, actor, draft), draft

    gathered = await scheduler.ask_as(payer, gather)
    return await studio.run(design_jobs.preview, *gathered, _SWITCH[pictures], asker=payer, may_refuse=True)


async def _asker(scheduler: Scheduler, request: Request) -> Actor:
    account = await bearer_of(scheduler, request, "a preview needs none", is_for_browsers=True)
    return Actor(account.owner) if account else SPECTATOR


async def _body(request: Request) -> bytes:
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_MESSAGE_BYTES:
        raise HTTPException(413, _TOO_LARGE)
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_MESSAGE_BYTES:
            raise HTTPException(413, _TOO_LARGE)
    return bytes(body)


def _invalid(status: int, problems: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"valid": False, "problems": problems.split("\n")}, status, headers)
