"""MCP on standard input and output. Each call is relayed by itself, so none outlives a failure."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import mcp_types as types
import trio
from attrs import frozen
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from world.cli.remote import Line, ServerError, ask, url_serving
from world.tools.guides import INSTRUCTIONS

R = TypeVar("R", bound=types.Result)


@frozen
class Relay:
    url: str | None
    data: Path
    token: str | None

    async def run(self) -> None:
        # The greeting is our own, so that a client may start before the world does.
        server: Server[Any] = Server(
            "stillworld",
            version=version("stillworld"),
            instructions=INSTRUCTIONS,
            on_list_tools=self._relaying("tools/list", types.ListToolsResult),
            on_call_tool=self._call_tool,
            on_list_resources=self._relaying("resources/list", types.ListResourcesResult),
            on_read_resource=self._relaying("resources/read", types.ReadResourceResult),
        )
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    def _relaying(self, method: str, result: type[R]) -> Callable[[object, Any], Awaitable[R]]:
        async def relay(_: object, params: types.RequestParams | None) -> R:
            plain = params.model_dump(by_alias=True, exclude_none=True, exclude={"meta"}) if params else {}
            line = Line()
            try:
                answer = await trio.to_thread.run_sync(self._ask, method, plain, line, abandon_on_cancel=True)
            except ServerError as error:
                raise MCPError(error.code or types.INTERNAL_ERROR, error.message) from None
            finally:
                line.hang_up()
            return result.model_validate(answer)

        return relay

    async def _call_tool(self, context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        """A failure is a result, which the model is shown and can pass on."""
        try:
            return await self._relaying("tools/call", types.CallToolResult)(context, call)
        except MCPError as error:
            return types.CallToolResult(content=[types.TextContent(text=error.message)], is_error=True)

    def _ask(self, method: str, params: dict[str, Any], line: Line) -> dict[str, Any]:
        # Looked for each time, since a server may come back on another port.
        url = self.url or url_serving(self.data)
        if url is None:
            raise ServerError(
                f"no server is running the world in {self.data}; start `stillworld serve` on it"
            )
        return ask(url, self.token, method, params, line)
