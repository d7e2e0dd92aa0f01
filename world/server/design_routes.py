"""The routes under `/designs`. The scheduler only looks a design up, and the studio does the rest."""

import hashlib
from collections.abc import Awaitable, Callable
from functools import cache, partial
from importlib.metadata import version

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from protocol.problems import quoted
from protocol.values import BlueprintId
from world.core.outcome import Refusal
from world.designs.vocabulary import FriendlyDesign
from world.designs.words import schema_of
from world.server import design_jobs
from world.server.design_catalogue import ORIGINS, list_designs
from world.server.design_preview import preview
from world.server.etags import is_held
from world.server.hall import Hall
from world.server.http_payers import payer_for
from world.server.pages import page_response, render
from world.server.scheduler import Scheduler
from world.server.shares import OverShare
from world.server.studio import RETRY_AFTER, Busy, Studio
from world.workshop.dossiers import Dossier, look_up
from world.workshop.models import Model

VIEWS = ("isometric", "north", "east", "south", "west", "plan")
"""As in `world.workshop.pictures`, which is too heavy to import here."""

_JSON = "application/json"
_HTML = "text/html"

Endpoint = Callable[[Request], Awaitable[Response]]


def design_routes(scheduler: Scheduler, studio: Studio) -> list[Route]:
    async def catalogue(request: Request) -> Response:
        def page(hall: Hall) -> bytes:
            listing = list_designs(hall.world, request.query_params)
            return render("catalogue.html", listing=listing, origins=ORIGINS)

        try:
            return page_response(await scheduler.ask_as(payer_for(request), page))
        except OverShare as error:
            return _refusal(_HTML, 429, str(error), error.headers)

    async def to_catalogue(_: Request) -> Response:
        return RedirectResponse("../designs", 308)

    async def vocabulary(_: Request) -> Response:
        return Response(_vocabulary(), media_type=_JSON)

    def made_by(
        job: Callable[..., bytes], media_type: str, *arguments: str, takes_dossier: bool = False
    ) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            payer = payer_for(request)
            try:
                model, dossier = await scheduler.ask_as(payer, partial(_find, request.path_params["id"]))
                given = (dossier,) if takes_dossier else arguments
                # A design can be changed in place, so a copy is always checked before it is used again.
                headers = {"ETag": _etag(model.stamp, given), "Cache-Control": "no-cache"}
                if is_held(request, headers["ETag"]):
                    return Response(status_code=304, headers=headers)
                body = await studio.run(job, model, *given, asker=payer, may_refuse=True)
            except HTTPException as error:
                return _refusal(media_type, error.status_code, error.detail)
            except OverShare as error:
                return _refusal(media_type, 429, str(error), error.headers)
            except Busy as error:
                return _refusal(media_type, 503, str(error), RETRY_AFTER)
            except Refusal as error:
                return _refusal(media_type, 500, str(error))
            response = page_response(body) if media_type == _HTML else Response(body, media_type=media_type)
            response.headers.update(headers | {"X-Content-Type-Options": "nosniff"})
            return response

        return endpoint

    async def no_such_file(request: Request) -> Response:
        files = ", ".join(["design.json", "visual.json", *(f"{view}.png" for view in VIEWS)])
        return _refusal(_JSON, 404, f"a design has no {quoted(request.path_params['file'])}; it has {files}")

    return [
        Route("/designs", catalogue),
        Route("/designs/", to_catalogue),
        Route("/designs/preview", partial(preview, scheduler, studio), methods=["GET", "POST"]),
        Route("/designs/vocabulary.json", vocabulary),
        Route("/designs/{id}.json", made_by(design_jobs.description, _JSON, takes_dossier=True)),
        Route("/designs/{id}.glb", made_by(design_jobs.glb, "model/gltf-binary")),
        Route("/designs/{id}", made_by(design_jobs.page, _HTML, takes_dossier=True)),
        Route("/designs/{id}/design.json", made_by(design_jobs.design_file, _JSON, takes_dossier=True)),
        Route("/designs/{id}/visual.json", made_by(design_jobs.visual, _JSON)),
        *(
            Route(f"/designs/{{id}}/{view}.png", made_by(design_jobs.picture, "image/png", view))
            for view in VIEWS
        ),
        Route("/designs/{id}/{file}", no_such_file),
    ]


def _find(identity: str, hall: Hall) -> tuple[Model, Dossier]:
    design = hall.world.catalogue.get(BlueprintId(identity.lower()))
    if design is None:
        raise HTTPException(404, f"there is no design with the id {quoted(identity)}")
    return look_up(hall.world, design)


def _etag(stamp: str, arguments: tuple[object, ...]) -> str:
    """Another release may draw or describe the same design differently."""
    return f'"{hashlib.blake2b(repr((_release(), stamp, arguments)).encode(), digest_size=12).hexdigest()}"'


def _refusal(media_type: str, status: int, words: str, headers: dict[str, str] | None = None) -> Response:
    if media_type != _HTML:
        return JSONResponse({"error": words}, status, headers)
    response = page_response(render("refusal.html", status=status, words=words), status)
    response.headers.update(headers or {})
    return response


@cache
def _release() -> str:
    return version("stillworld")


@cache
def _vocabulary() -> bytes:
    about = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A Stillworld design"}
    return orjson.dumps(about | schema_of(FriendlyDesign), option=orjson.OPT_INDENT_2)
