"""The MCP SDK's own client, on a real server."""

import json
from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.servers import PATIENCE_S, joined


class Model:
    """`call` insists on success, and `refused` on an error."""

    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        self.pictures = [each for each in result.content if each.type == "image"]
        if result.structured_content is None:
            return result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content[0].text
        assert "fault in the server" not in result.content[0].text
        return result.content[0].text


async def new_token(server):
    async with joined(server.url) as wire:
        return wire.bootstrap["Player"]["Token"]


@asynccontextmanager
async def calling(server, token, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=PATIENCE_S, trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), **options) as client,
    ):
        yield Model(client)
