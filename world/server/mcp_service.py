"""The tools and the guides, in the MCP SDK's terms. It keeps nothing between requests, so a restart loses no client."""

import base64
import logging
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

import mcp_types as types
import orjson
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from mcp.shared.exceptions import MCPError
from starlette.types import Receive, Scope, Send

from protocol.limits import MAX_MESSAGE_BYTES
from protocol.problems import quoted
from world.core.outcome import Refusal
from world.tools.guides import GUIDES, INSTRUCTIONS
from world.tools.kit import Reply, Run, Visit
from world.tools.toolbox import TOOLS, begin

log = logging.getLogger(__name__)
# The SDK logs every request, and a traceback for every malformed one.
logging.getLogger("mcp").setLevel(logging.CRITICAL)

Caller = Callable[[Callable[[Visit], Run]], Awaitable[Reply]]
Context = ServerRequestContext[Any, Any]

_CALLER = "stillworld.caller"
_GUIDE_URIS = {f"stillworld://guide/{name}": name for name in GUIDES}
# The door has already checked the Origin.
_SECURITY = TransportSecuritySettings(enable_dns_rebinding_protection=False)


async def answer(caller: Caller, scope: Scope, receive: Receive, send: Send) -> None:
    manager = StreamableHTTPSessionManager(
        _SERVER,
        json_response=True,
        stateless=True,
        security_settings=_SECURITY,
        max_request_body_size=MAX_MESSAGE_BYTES,
    )
    async with manager.run():
        await manager.handle_request({**scope, _CALLER: caller}, receive, send)


async def _list_tools(_: Context, __: object) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.schema,
                annotations=types.ToolAnnotations(read_only_hint=tool.only_reads),
            )
            for tool in TOOLS.values()
        ]
    )


async def _call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
    assert context.request is not None
    try:
        reply = await context.request.scope[_CALLER](
            lambda visit: begin(visit, call.name, call.arguments or {})
        )
    except Refusal as refusal:
        return _error(str(refusal))
    except Exception:
        log.exception("the tool %s met a fault", quoted(call.name))
        return _error("this call met a fault in the server, which has been logged")
    content: list[types.ContentBlock] = [
        types.TextContent(text=orjson.dumps(reply.data).decode() if reply.text is None else reply.text)
    ]
    for caption, png in reply.pictures.items():
        content.append(types.TextContent(text=caption))
        content.append(types.ImageContent(data=base64.b64encode(png).decode(), mime_type="image/png"))
    return types.CallToolResult(content=content, structured_content=reply.data or None)


def _error(words: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=Reply.clipped(words))], is_error=True)


async def _list_resources(_: Context, __: object) -> types.ListResourcesResult:
    return types.ListResourcesResult(
        resources=[
            types.Resource(
                uri=uri, name=name, description=GUIDES[name].summary, mime_type=GUIDES[name].media_type
            )
            for uri, name in _GUIDE_URIS.items()
        ]
    )


async def _read_resource(_: Context, wanted: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    if wanted.uri not in _GUIDE_URIS:
        raise MCPError(
            types.INVALID_PARAMS, f"there is no resource {quoted(wanted.uri)}; try {', '.join(_GUIDE_URIS)}"
        )
    guide = GUIDES[_GUIDE_URIS[wanted.uri]]
    contents = types.TextResourceContents(uri=wanted.uri, text=guide.read(), mime_type=guide.media_type)
    return types.ReadResourceResult(contents=[contents])


_SERVER = Server(
    "stillworld",
    version=version("stillworld"),
    instructions=INSTRUCTIONS,
    get_tool_input_schema=lambda name: TOOLS[name].schema if name in TOOLS else None,
    on_list_tools=_list_tools,
    on_call_tool=_call_tool,
    on_list_resources=_list_resources,
    on_read_resource=_read_resource,
)
