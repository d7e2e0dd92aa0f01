"""The installed command, and clients that speak bare JSON to it."""

import trio
from pytest import approx

from tests.support.servers import PATIENCE_S, action, chunks, dial, joined, point, serving


async def do(wire, name, **fields):
    """The result. Prompts that arrive meanwhile are listed again by `answer`."""
    heard = await wire.heard(action(name, **fields))
    [result] = [each for each in heard if each["type"] == "action_result"]
    assert result["Success"], result["Error"]
    return result


async def set_speed(wire, speed):
    await wire.heard({"type": "simulation_control", "Speed": speed})


async def components(wire, entity):
    return (await do(wire, "inspect_entity", Entity=entity))["Entity"]["Components"]


async def until(look):
    with trio.fail_after(PATIENCE_S):
        while True:
            if found := await look():
                return found
            await trio.sleep(0.01)


async def comes_to(wire, entity, *place):
    async def is_there():
        now = await components(wire, entity)
        return "journey" not in now and now["transform"]["Position"] == approx(point(*place))

    await until(is_there)


async def walk(wire, body, x, y, z):
    await do(wire, "move_entity", Entity=body, Destination=point(x, y, z))
    await comes_to(wire, body, x, y, z)


async def answer(wire, option):
    async def waiting():
        heard = await wire.heard({"type": "prompt_list_request"})
        return next(each for each in heard if each["type"] == "prompt_list")["Prompts"]

    [prompt] = await until(waiting)
    await do(wire, "answer_prompt", Prompt=prompt["Id"], Option=option)


async def build(url, name):
    """At (20, 20), as somebody who then leaves. Returns all that stands in the chunk."""
    async with joined(url) as builder:
        await do(builder, "spawn_blueprint", Blueprint=await builder.design(name), Position=point(20, 10, 20))
        heard = await builder.heard({"type": "chunk_subscribe", "Chunks": chunks((0, 0))})
    return [entity for each in heard if each["type"] == "chunk_snapshot" for entity in each["Entities"]]


def of_type(entities, entity_type):
    return [each["Id"] for each in entities if each["Type"] == entity_type]


async def test_a_settler_rides_up_and_steps_out_and_another_calls_the_lift_back(tmp_path):
    with serving(tmp_path, "--terrain", "flat") as server:
        built = await build(server.url, "Lift Tower")
        [lift] = of_type(built, "lift")
        async with joined(server.url) as first, joined(server.url) as second:
            await set_speed(first, 50)
            for wire, floor, y in ((first, "second", 16.2), (second, "first", 13.2)):
                body = (await do(wire, "take_body", At=point(20, 10, 24)))["Entity"]["Id"]
                await walk(wire, body, 20, 10.2, 21)
                for button in of_type(built, "button"):
                    if (await components(wire, button))["transform"]["Position"]["Y"] < 11:
                        await do(wire, "use_entity", Entity=button)
                await comes_to(wire, lift, 20, 10, 18.7)
                await walk(wire, body, 20, 10.2, 18.7)
                await do(wire, "use_entity", Entity=lift)
                await answer(wire, floor)
                await comes_to(wire, body, 20, y, 18.7)
                await walk(wire, body, 20, y, 22)


async def test_a_ride_goes_on_after_the_server_is_killed_in_the_middle_of_it(tmp_path):
    with serving(tmp_path, "--terrain", "flat") as server:
        [lift] = of_type(await build(server.url, "Lift Tower"), "lift")
        async with joined(server.url) as wire:
            token = wire.bootstrap["Player"]["Token"]
            body = (await do(wire, "take_body", At=point(20, 10.2, 18.7)))["Entity"]["Id"]
            await do(wire, "use_entity", Entity=lift)
            await answer(wire, "second")
            await trio.sleep(0.3)
            await set_speed(wire, 0)
            assert "journey" in await components(wire, body)
            server.kill()
    with serving(tmp_path) as server:
        async with dial(server.url) as wire:
            await wire.hello(Token=token)
            assert "journey" in await components(wire, body)
            await set_speed(wire, 50)
            await comes_to(wire, body, 20, 16.2, 18.7)
            await walk(wire, body, 20, 16.2, 22)
            await walk(wire, body, 20, 16.2, 18.7)
            await do(wire, "use_entity", Entity=lift)
            await answer(wire, "ground")
            await comes_to(wire, body, 20, 10.2, 18.7)


async def test_a_newcomer_buys_an_apple_at_a_strangers_stall(tmp_path):
    with serving(tmp_path, "--terrain", "flat") as server:
        [stall] = of_type(await build(server.url, "Market Stall"), "stall")
        async with joined(server.url) as buyer:
            body = (await do(buyer, "take_body", At=point(20, 10, 23)))["Entity"]["Id"]
            await do(buyer, "use_entity", Entity=stall)
            await answer(buyer, "yes")
            held = [(await components(buyer, each))["inventory"]["Items"] for each in (body, stall)]
    assert [{item["Name"]: item["Quantity"] for item in items} for items in held] == [
        {"coin": 19, "apple": 1},
        {"apple": 499, "coin": 1},
    ]
