import json
import os
from contextlib import ExitStack

import pytest
import trio
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from tests.support.servers import COMMAND, PATIENCE_S, serving
from tests.support.terminal import terminal
from world.server.visitors import MOST_CALLS_AT_ONCE
from world.storage.opening import WorldOptions, open_world

BLOCK = {"name": "Block", "parts": [{"id": "block", "shape": "cube", "y": 0.5}]}
# The client passes on very little of the environment, and the relay must run the code under test.
SAME_CODE = {name: os.environ[name] for name in ("PYTHONPATH",) if name in os.environ}


async def test_the_printed_settings_give_a_client_that_outlives_the_server(tmp_path):
    with open_world(WorldOptions(tmp_path, terrain="flat"), None):
        pass
    printed = json.loads(terminal("account", "add", "ada", "--data", tmp_path, "--json").out)
    settings = printed["mcpServers"]["stillworld"]
    settings["env"] |= SAME_CODE
    with trio.fail_after(PATIENCE_S), ExitStack() as servers:
        async with Client(StdioServerParameters(**settings)) as client:
            assert "world_look" in client.instructions
            with pytest.raises(MCPError, match="no server is running"):
                await client.list_tools()

            first = servers.enter_context(serving(tmp_path))
            assert "world_create_design" in {each.name for each in (await client.list_tools()).tools}
            guide = next(each for each in (await client.list_resources()).resources if each.name == "design")
            assert "doorway" in (await client.read_resource(guide.uri)).contents[0].text
            preview = await client.call_tool("world_preview_design", BLOCK)
            assert sum(each.type == "image" for each in preview.content) == 5

            ended = {}

            async def wait():
                ended["wait"] = await client.call_tool("world_wait", {"for": "time", "seconds": 30})

            async def is_full():
                return (await client.call_tool("world_help", {})).is_error

            async def keep_waiting():
                while True:
                    await wait()

            async with trio.open_nursery() as cancelled:
                for _ in range(MOST_CALLS_AT_ONCE):
                    cancelled.start_soon(keep_waiting)
                while not await is_full():
                    pass
                cancelled.cancel_scope.cancel()
            with trio.fail_after(20):
                while await is_full():
                    pass
            ended.clear()

            async with trio.open_nursery() as nursery:
                nursery.start_soon(wait)
                saved = (await client.call_tool("world_create_design", BLOCK)).structured_content
                await client.call_tool("world_help", {"topic": "design"})
                assert not ended
                first.kill()
            assert ended["wait"].is_error
            assert "went away" in ended["wait"].content[0].text

            second = servers.enter_context(serving(tmp_path))
            read = await client.call_tool("world_read_design", {"design": "Block"})
            assert not read.is_error, (read.content[0].text, second.log)
            assert read.structured_content["id"] == saved["id"]

        stranger = StdioServerParameters(
            command=COMMAND, args=["mcp", "--url", second.url, "--token", "wrong"], env=SAME_CODE
        )
        async with Client(stranger, mode="legacy") as client:
            refused = await client.call_tool("world_create_design", BLOCK)
            assert refused.is_error
            assert "belongs to no account" in refused.content[0].text
