"""The routes under `/docs`, which describe the wire from this server's own types."""

import orjson
import trio
from attrs import frozen
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from protocol import limits
from protocol._reference.catalogue import MOST_ENTRIES, meaning_of, read_catalogue
from protocol._reference.json_schema import json_schema
from protocol.actions import Action
from protocol.messages import ClientMessage, ServerMessage
from protocol.values import EMPTY_ID, UUID_TYPES, ChunkId, WorldPosition, WorldRotation
from protocol.wire import wire_name
from world.assembly import RULEBOOK
from world.core.world import Quotas
from world.designs import svg
from world.designs.component_bounds import BOUNDS
from world.designs.components import AUTHORED_KINDS
from world.designs.limits import MAX_IDENTIFIER_CHARS
from world.disks.schema import schema_json as datadisk_schema_json
from world.server.docs_limits import limit_tables
from world.server.docs_markup import Linker
from world.server.pages import page_response, render
from world.server.scheduler import Scheduler
from world.server.settings import Limits


@frozen
class Docs:
    messages_page: bytes
    schema_page: bytes
    schema_json: bytes


def docs_routes(scheduler: Scheduler) -> list[Route]:
    docs: Docs | None = None
    building = trio.Lock()

    async def built() -> Docs:
        nonlocal docs
        async with building:
            if docs is None:
                quotas = await scheduler.ask(lambda hall: hall.world.quotas)
                rates = scheduler.settings.limits if scheduler.settings.rate_limits else None
                docs = await trio.to_thread.run_sync(build_docs, quotas, rates)
            return docs

    async def messages(_: Request) -> Response:
        return page_response((await built()).messages_page)

    async def schema(_: Request) -> Response:
        return page_response((await built()).schema_page)

    async def schema_json(_: Request) -> Response:
        return Response((await built()).schema_json, media_type="application/json")

    async def datadisk_schema(_: Request) -> Response:
        return Response(datadisk_schema_json(), media_type="application/json")

    return [
        Route("/docs/messages", messages),
        Route("/docs/schema", schema),
        Route("/docs/schema.json", schema_json),
        Route("/docs/datadisk.schema.json", datadisk_schema),
    ]


def build_docs(quotas: Quotas | None, rates: Limits | None) -> Docs:
    catalogue = read_catalogue()
    linker = Linker(catalogue)
    families = catalogue.families
    messages_page = render(
        "messages.html",
        linker=linker,
        version=limits.PROTOCOL_VERSION,
        sections=[
            ("client-messages", "From a client", meaning_of(ClientMessage), families[ClientMessage]),
            ("actions", "Actions", meaning_of(Action), families[Action]),
            ("server-messages", "From the server", meaning_of(ServerMessage), families[ServerMessage]),
            ("components", "Components", "What an `EntitySnapshot` holds, by name.", catalogue.components),
            ("shapes", "Shapes", "The objects found within all of those.", catalogue.shapes),
        ],
        most_entries=MOST_ENTRIES,
        not_offered={entry.kind for entry in families[Action]} - set(RULEBOOK.actions),
        authored=set(AUTHORED_KINDS.values()),
        bounds={(kind, wire_name(name)): each for kind in BOUNDS for name, each in BOUNDS[kind].items()},
    )
    schema_page = render(
        "schema.html",
        linker=linker,
        identities=[value for value in catalogue.values if value.kind in UUID_TYPES],
        strings=[value for value in catalogue.values if value.kind not in UUID_TYPES and not value.members],
        closed_sets=[value for value in catalogue.values if value.members],
        points=[each for each in catalogue.shapes if each.kind in (WorldPosition, WorldRotation, ChunkId)],
        empty_id=EMPTY_ID,
        identifier_chars=MAX_IDENTIFIER_CHARS,
        ticks_per_second=limits.TICKS_PER_SECOND,
        svg=svg,
        limit_tables=limit_tables(quotas, rates),
    )
    return Docs(messages_page, schema_page, orjson.dumps(json_schema(catalogue), option=orjson.OPT_INDENT_2))
