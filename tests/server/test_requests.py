import pytest
import trio

from tests.support.servers import action, chunks, dial, joined, point, serving
from world.server.operators import is_operator


async def test_a_design_can_be_listed_fetched_and_sent_back(flat_server):
    async with joined(flat_server.url) as wire:
        house = await wire.design("House")
        design = (await wire.ask({"type": "blueprint_request", "Blueprint": house}))["Blueprint"]
        saved = await wire.ask(
            action("save_blueprint", Name="Copy", EntityType=design["EntityType"], Visual=design["Visual"])
        )
    assert (design["Id"], design["Creator"]) == (house, "world")
    assert saved["Design"]["Outcome"] == "created"


async def test_an_unknown_design_is_named(flat_server):
    missing = "11111111-2222-3333-4444-555555555555"
    async with joined(flat_server.url) as wire:
        assert missing in (await wire.ask({"type": "blueprint_request", "Blueprint": missing}))["Message"]


async def test_an_agent_is_listed_from_its_employment_to_its_dismissal(flat_server):
    async def states():
        listed = (await wire.heard({"type": "agent_list_request"}))[-1]["Agents"]
        return [each["State"] for each in listed if each["Id"] == made["Agent"]]

    async with joined(flat_server.url) as wire:
        assert wire.bootstrap["Brains"] == ["city", "dummy", "surveyor"]
        fields = {"Name": "Bo", "Brain": "", "Goals": ["rest"], "At": {"X": -9000, "Y": 0, "Z": -9000}}
        made = await wire.ask(action("create_agent", **fields, Script="agent.finish()"))
        assert await states() == ["Finished"]
        assert (await wire.ask(action("dismiss_agent", Agent=made["Agent"])))["Removed"]
        assert await states() == []


async def test_answers_come_in_the_order_of_their_requests(flat_server):
    wide = chunks(*((x, z) for x in range(100, 110) for z in range(10)))
    async with joined(flat_server.url) as wire:
        answers = await wire.heard(
            {"type": "chunk_subscribe", "Chunks": wide},
            "not json",
            action("take_body"),
            b"binary",
            {"type": "metrics_request"},
        )
    assert [answer["Chunk"] for answer in answers[:100]] == wide
    assert [answer["type"] for answer in answers[100:]] == [
        "error",
        "action_result",
        "error",
        "server_metrics",
    ]


async def test_an_operator_sets_the_speed_and_everybody_is_told(flat_server):
    async with joined(flat_server.url) as operator, joined(flat_server.url) as other:
        assert operator.bootstrap["MayControlSimulation"]
        assert (
            "0, 1, 2, 5, 10, 50"
            in (await operator.ask({"type": "simulation_control", "Speed": 3}))["Message"]
        )
        paused = await operator.ask({"type": "simulation_control", "Speed": 0})
        assert await other.receive() == paused
        await trio.sleep(0.05)
        clock = await other.ask({"type": "clock_request", "Nonce": 7})
        await operator.ask({"type": "simulation_control", "Speed": 50})
        await trio.sleep(0.05)
        later = await operator.ask({"type": "simulation_control", "Speed": 1})
    assert paused["Simulation"]["Speed"] == 0
    assert clock == {"type": "clock", "Nonce": 7, "Simulation": paused["Simulation"]}
    elapsed_ticks = later["Simulation"]["SimulationTimeTicks"] - paused["Simulation"]["SimulationTimeTicks"]
    assert elapsed_ticks >= 0.05 * 50 * 10_000_000


@pytest.mark.parametrize(
    "headers",
    [{"X_Forwarded_For": "192.0.2.1"}, {"Forwarded": "for=192.0.2.1"}, {"Origin": "http://a.example"}],
)
async def test_neither_a_proxy_nor_a_strangers_page_makes_an_operator(flat_server, headers):
    async with joined(flat_server.url, **headers) as wire:
        assert not wire.bootstrap["MayControlSimulation"]
        assert "machine" in (await wire.ask({"type": "simulation_control", "Speed": 0}))["Message"]
        assert (await wire.ask({"type": "clock_request"}))["Simulation"]["Speed"] == 1


@pytest.mark.parametrize(
    ("peer", "origin", "expected"),
    [
        ("127.0.0.1", None, True),
        ("::1", None, True),
        ("::ffff:127.0.0.1", None, True),
        ("192.0.2.1", None, False),
        ("192.0.2.1", "http://localhost:8080", False),
        ("127.0.0.1", "http://localhost:8080", True),
        ("127.0.0.1", "http://[::1]:8080", True),
        ("127.0.0.1", "http://localhost:3000", False),
        ("127.0.0.1", "http://localhost.example:8080", False),
        ("127.0.0.1", "null", False),
        ("127.0.0.1", "http://[", False),
    ],
)
def test_only_a_loopback_peer_with_the_servers_own_origin_is_an_operator(peer, origin, expected):
    assert is_operator(peer, 8080, [(b"origin", origin.encode())] if origin else []) is expected


async def test_metrics_count_what_happened(tmp_path):
    with serving(tmp_path, "--terrain", "flat") as server:
        async with joined(server.url) as wire, dial(server.url):
            before = (await wire.ask({"type": "metrics_request"}))["Metrics"]
            await wire.ask(
                action("spawn_blueprint", Blueprint=await wire.design("Crate"), Position=point(900, 10, 9))
            )
            body = (await wire.ask(action("take_body", At=point(9, 10, 9))))["Entity"]["Id"]
            await wire.ask(action("move_entity", Entity=body, Destination=point(9, 0, 9.1)))
            while (await wire.ask({"type": "clock_request"}))["Simulation"]["ScheduledEvents"]:  # noqa: ASYNC110
                await trio.sleep(0.02)
            await wire.ask(action("move_entity", Entity=body, Destination=point(9, 0, 120)))
            await wire.heard({"type": "chunk_subscribe", "Chunks": chunks((0, 0), (1, 0))})
            designs = (await wire.ask({"type": "blueprint_list_request"}))["Blueprints"]
            after = (await wire.ask({"type": "metrics_request"}))["Metrics"]
        while (left := server.json("/metrics"))["ConnectedClients"]:  # noqa: ASYNC110
            await trio.sleep(0.02)
    expected = {
        "EntitiesTotal": 2,
        "EntitiesActive": 1,
        "ScheduledEvents": 1,
        "EventsProcessed": 1,
        "EventsFailed": 0,
        "ConnectedClients": 2,
        "SubscribedChunks": 2,
        "DatabaseWrites": before["DatabaseWrites"] + 5,
        "Blueprints": len(designs),
        "RegionsActive": 1,
    }
    assert {name: after[name] for name in expected} == expected
    # The body is still walking, which keeps its region operational.
    assert (left["SubscribedChunks"], left["RegionsActive"], left["EntitiesActive"]) == (0, 0, 1)
