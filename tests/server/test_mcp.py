import base64
import copy
import io

import httpx2
import pytest
import trio
from PIL import Image

from tests.support.guide import guide_designs
from tests.support.mcp_clients import calling, new_token
from tests.support.servers import dial, joined, serving
from tests.support.worlds import Player, make_world
from world.core.entity import Parked
from world.rules.accounts import account_of
from world.server import visitors
from world.server.hall import Hall
from world.server.scheduler import Scheduler
from world.server.settings import Settings
from world.server.slow_bodies import EndStalledBodies
from world.server.studio import Studio
from world.tools.toolbox import TOOLS, begin


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("mcp"), "--terrain", "flat") as started:
        yield started
        assert "Traceback" not in started.log


async def post(server, body, **headers):
    async with httpx2.AsyncClient(trust_env=False, timeout=60) as http:
        headers = {
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        } | headers
        return await http.post(
            f"{server.url}/mcp", headers=headers, **{"content" if isinstance(body, bytes) else "json": body}
        )


def tool_call(name, **arguments):
    return {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": name, "arguments": arguments},
    }


async def test_a_model_mends_a_steep_stair_builds_its_house_and_walks_upstairs(server):
    house = guide_designs()["Small house"]
    steep = copy.deepcopy(house)
    [tread] = [part for part in steep["parts"] if part["id"] == "tread"]
    tread.update(
        y=0.48, height=0.56, depth=0.84, z=1.58, repeat={"count": 5, "step": {"y": 0.56, "z": -0.84}}
    )
    async with calling(server, await new_token(server)) as model:
        first = await model.call("world_preview_design", **steep)
        faults = [each for each in first["findings"] if each["severity"] == "fault"]
        assert any(each["metres"] == pytest.approx(0.56) and "tread_2" in each["parts"] for each in faults), (
            faults
        )
        assert [floor["reachable"] for floor in first["floors"] if "loft" in floor["parts"]] == [False]
        formats = [Image.open(io.BytesIO(base64.b64decode(each.data))).format for each in model.pictures]
        assert formats == ["PNG"] * 6, "five views, and the plan of its rooms"

        second = await model.call("world_preview_design", **house)
        assert second["faults"] == 0
        assert [floor["reachable"] for floor in second["floors"] if "loft" in floor["parts"]] == [True]
        saved = await model.call("world_create_design", **house)
        built = await model.call("world_build", design=saved["id"], x=0, z=-10)

        await model.call("world_act", action="simulation_control", fields={"speed": 10})
        assert "Door" in (await model.call("world_move", via=[{"x": 0, "z": -2}], x=0, z=-8))["stoppedBy"]
        await model.call("world_use", entity=built["pieces"][0]["entity"])
        await model.call("world_wait", **{"for": "time", "seconds": 0.1})
        stair = [{"x": 0, "z": -7.4}, {"x": 2.2, "z": -7.4}, {"x": 2.2, "z": -12.7}]
        assert (await model.call("world_route", via=stair, x=-1, z=-12.7))["reaches"]
        assert (await model.call("world_move", via=stair, x=-1, z=-12.7))["arrived"]
        seen = await model.call("world_look")
    assert seen["position"] == {"x": -1, "y": 13, "z": -12.7}
    assert (seen["standingOn"]["part"], seen["standingOn"]["entity"]) == ("loft", built["entity"])
    assert len(model.pictures) == 1


async def test_without_a_token_one_can_look_and_change_nothing(server):
    gate, before = guide_designs()["Gate"], server.json("/metrics")
    async with calling(server, None) as model:
        assert (await model.call("world_preview_design", **gate))["faults"] == 0
        assert (await model.call("world_look", map=False))["position"]["y"] == 10
        for tool, arguments in {
            "world_create_design": gate,
            "world_build": {"design": "Crate", "x": 40, "z": 40},
            "world_move": {"x": 1, "z": 1},
            "world_say": {"text": "hello"},
        }.items():
            assert "token" in await model.refused(tool, **arguments)
        await model.refused("world_act", action="take_body")
        await model.refused("world_act", action="simulation_control", fields={"speed": 0})
    after = server.json("/metrics")
    assert [after[count] for count in ("Blueprints", "EntitiesTotal")] == [
        before["Blueprints"],
        before["EntitiesTotal"],
    ]


@pytest.mark.parametrize("authorization", ["Bearer wrong", "Bearer", "Basic YTpi"])
async def test_a_bad_token_is_turned_away(server, authorization):
    response = await post(server, tool_call("world_look"), Authorization=authorization)
    assert (response.status_code, response.headers["WWW-Authenticate"][:6]) == (401, "Bearer")


async def test_any_host_name_is_served_but_not_another_sites_page(server):
    call = tool_call("world_list", what="metrics")
    assert "result" in (await post(server, call, Host="world.example")).json()
    assert (await post(server, call, Origin=server.url)).status_code == 200
    assert (await post(server, call, Origin="http://elsewhere.example")).status_code == 403


async def test_the_list_of_agents_names_the_brains_on_offer(server):
    listed = (await post(server, tool_call("world_list", what="agents"))).json()["result"]
    assert sorted(listed["structuredContent"]["brains"]) == ["city", "dummy", "surveyor"]


async def test_a_caller_behind_a_proxy_is_no_operator(server):
    call = tool_call("world_act", action="simulation_control", fields={"speed": 1})
    headers = {"Authorization": f"Bearer {await new_token(server)}", "X-Forwarded-For": "203.0.113.9"}
    assert (await post(server, call, **headers)).json()["result"]["isError"]


@pytest.mark.parametrize(
    ("body", "status"), [(b"{", 400), (b"[" * 100_000, 400), (b" " * (4 << 20) + b"{}", 413)], ids=range(3)
)
async def test_a_malformed_or_oversized_request_is_refused(server, body, status):
    assert (await post(server, body)).status_code == status


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_tools_and_the_guide_are_listed_to_new_and_old_clients(server, mode):
    async with calling(server, None, mode=mode) as model:
        listed = {tool.name: tool for tool in (await model.client.list_tools()).tools}
        uris = [each.uri for each in (await model.client.list_resources()).resources]
        guide = (await model.client.read_resource("stillworld://guide/design")).contents[0].text
    assert list(listed) == list(TOOLS)
    capability = listed["world_create_design"].input_schema["properties"]["capability"]
    assert [capability["properties"]["walkSpeed"][bound] for bound in ("minimum", "maximum")] == [0.05, 50]
    assert "stillworld://guide/lua" in uris
    assert guide.startswith("# Designing")


async def test_a_caller_is_in_the_player_list_and_talks_with_a_socket_client(server):
    async with calling(server, await new_token(server)) as model, joined(server.url) as wire:
        body = (await model.call("world_look", map=False))["entity"]
        players = (await wire.heard({"type": "player_list_request"}))[-1]["Players"]
        assert [each["ClientName"] for each in players if each["Body"] == body] == ["mcp"]
        await model.call("world_say", text="good day")
        assert [each["Text"] for each in await wire.heard() if each["type"] == "chat"] == ["good day"]

        async def reply_later():
            await trio.sleep(0.2)
            await wire.send({"type": "chat_send", "Text": "and to you"})

        async with trio.open_nursery() as nursery:
            nursery.start_soon(reply_later)
            waited = await model.call("world_wait", **{"for": "chat", "seconds": 45})
    assert (waited["timedOut"], [line["text"] for line in waited["heard"]]) == (False, ["and to you"])


async def test_calls_that_were_given_up_hold_no_place_and_swallow_no_chat(server):
    async with calling(server, await new_token(server)) as model, joined(server.url) as wire:

        async def is_full():
            return (await model.client.call_tool("world_help", {})).is_error

        async def keep_a_wait_going():
            # One can be turned away while the probe has its place.
            while (await model.client.call_tool("world_wait", {"for": "chat", "seconds": 45})).is_error:
                pass

        with trio.fail_after(20):
            async with trio.open_nursery() as nursery:
                for _ in range(visitors.MOST_CALLS_AT_ONCE):
                    nursery.start_soon(keep_a_wait_going)
                while not await is_full():
                    pass
                nursery.cancel_scope.cancel()
            while await is_full():
                pass
        await wire.heard({"type": "chat_send", "Text": "still there?"})
        assert [line["text"] for line in (await model.call("world_look", map=False))["heard"]] == [
            "still there?"
        ]


@pytest.mark.parametrize(("more_body", "waited_s"), [(True, 10), (False, 45)])
async def test_silence_ends_a_request_only_while_its_body_is_due(autojump_clock, more_body, waited_s):
    pieces = [{"type": "http.request", "body": b"{", "more_body": more_body}]

    async def receive():
        if pieces:
            return pieces.pop()
        await trio.sleep(45)
        return {"type": "http.disconnect"}

    async def app(scope, receive, send):
        while (await receive())["type"] != "http.disconnect":
            pass

    await EndStalledBodies(app)({}, receive, None)
    assert trio.current_time() == waited_s


async def test_what_a_tool_acknowledged_outlasts_a_kill(tmp_path):
    with serving(tmp_path, "--terrain", "flat") as first:
        token = await new_token(first)
        built = await post(
            first, tool_call("world_build", design="Crate", x=3, z=3), Authorization=f"Bearer {token}"
        )
        first.kill()
    with serving(tmp_path) as second:
        async with dial(second.url) as wire:
            owned = (await wire.hello(Token=token))["Player"]["OwnedEntities"]
    assert owned == [built.json()["result"]["structuredContent"]["entity"]]


async def test_an_idle_caller_leaves_and_comes_back_with_its_next_call(autojump_clock, nursery):
    world = make_world()
    account = account_of(world, Player(world).actor.owner)
    hall = Hall(world, trio.current_time(), Settings())
    scheduler = Scheduler(hall)
    callers = visitors.Visitors(scheduler, Studio())
    nursery.start_soon(scheduler.run)
    nursery.start_soon(callers.dismiss_the_idle)

    async def look():
        return (
            await callers.call(
                account, False, lambda visit: begin(visit, "world_look", {"map": False}), trio.Event()
            )
        ).data

    body = (await look())["entity"]
    await trio.sleep(visitors.IDLE_S - 1)
    assert list(hall.by_owner) == [account.owner]
    await trio.sleep(63)
    assert (hall.sessions, world.entities.get(body).has(Parked)) == ({}, True)
    assert (await look())["entity"] == body
    assert not world.entities.get(body).has(Parked)
