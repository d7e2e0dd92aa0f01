"""Strangers asking, offering and competing, as their clients see it."""

from contextlib import AsyncExitStack

from tests.support.servers import action, chunks, joined, point

DAY_S = 24 * 3600


def held(components):
    return {(item["Name"], item["Issuer"]): item["Quantity"] for item in components["inventory"]["Items"]}


def test_a_request_reaches_every_window_of_the_owner_and_only_their_yes_grants(venue):
    ada, window, bob, other = venue.join("ada"), venue.join("ada"), venue.join("bob"), venue.join("cy")
    crate = ada.spawn("Crate", 9, 9)
    bob.do("request_access", Entity=crate, Permissions="Destroy", Note="it is in\nmy way")
    [asked] = ada.heard()
    assert (window.heard(), other.heard(), bob.ask("prompt_list", "Prompts")) == ([asked], [], [])
    prompt = asked["Prompt"]
    assert prompt["FromName"] == "bob"
    assert "it is in my way" in prompt["Question"]
    assert ada.ask("prompt_list", "Prompts") == [prompt]

    assert not bob.attempt("answer_prompt", Prompt=prompt["Id"], Option="yes")["Success"]
    assert not bob.attempt("demolish_entity", Entity=crate)["Success"]
    window.do("answer_prompt", Prompt=prompt["Id"], Option="yes")
    assert ada.ask("prompt_list", "Prompts") == []
    bob.do("demolish_entity", Entity=crate)


def test_a_request_waits_for_a_holder_who_is_away(venue):
    ada, bob, here = venue.join("ada"), venue.join("bob"), point(9, 10, 9)
    ada.do("claim_land", Chunks=chunks((0, 0)))
    ada.hang_up()
    bob.do("request_access", At=here, Permissions="Build")
    bob.hang_up()
    venue.wait(DAY_S)
    ada = venue.join("ada")
    [asked] = ada.greeted_with
    assert (asked["type"], asked["Prompt"]["SecondsLeft"]) == ("prompt", 6 * DAY_S)
    ada.do("answer_prompt", Prompt=asked["Prompt"]["Id"], Option="yes")
    venue.join("bob").spawn("Crate", 9, 9)
    assert venue.join("ada").greeted_with == []


def test_two_strangers_trade_without_handling_each_others_goods(venue):
    ada, bob = venue.join("ada"), venue.join("bob")
    stall = ada.spawn(ada.design(inventory={"Items": [{"Name": "apple", "Quantity": 5}]}), 9, 9)
    body = bob.body(11, 9)
    trade = {"A": body, "B": stall, "Give": "coin", "GiveQuantity": 3, "Take": "apple", "TakeQuantity": 2}
    assert "Handle" in bob.attempt("exchange_items", **trade)["Error"]
    bob.do("offer_items", **trade)
    assert held(bob.components(body)) == {("coin", "world"): 20}

    [asked] = ada.heard()
    bob.watch((0, 0))
    ada.do("answer_prompt", Prompt=asked["Prompt"]["Id"], Option="yes")
    [delta] = bob.heard()
    assert {entity["Id"]: held(entity["Components"]) for entity in delta["Updated"]} == {
        body: {("coin", "world"): 17, ("apple", ada.owner): 2},
        stall: {("coin", "world"): 3, ("apple", ada.owner): 3},
    }
    assert not ada.attempt("answer_prompt", Prompt=asked["Prompt"]["Id"], Option="yes")["Success"]
    assert bob.do("inspect_entity", Entity=stall)["Permissions"] == "Inspect, Use"


async def test_of_20_clients_that_take_the_last_coin_one_gets_it(flat_server):
    async def entity_from(wire, name, **fields):
        return (await wire.ask(action(name, **fields)))["Entity"]

    async def coins_in(wire, entity):
        described = await entity_from(wire, "inspect_entity", Entity=entity)
        return sum(held(described["Components"]).values())

    async with AsyncExitStack() as stack:
        owner, *takers = [await stack.enter_async_context(joined(flat_server.url)) for _ in range(21)]
        purse, *bodies = [
            (await entity_from(wire, "take_body", At=point(-9000 + number % 5, 10, number // 5)))["Id"]
            for number, wire in enumerate((owner, *takers))
        ]
        design, at = await owner.design("Crate"), point(-9002, 10, 2)
        crate = (await entity_from(owner, "spawn_blueprint", Blueprint=design, Position=at))["Id"]
        await owner.heard(
            action("transfer_items", From=purse, To=crate, Item="coin", Quantity=1),
            action("set_public_access", Entity=crate, Permissions="Handle"),
        )
        for wire, body in zip(takers, bodies, strict=True):
            await wire.send(action("transfer_items", From=crate, To=body, Item="coin", Quantity=1))
        results = [await wire.receive() for wire in takers]
        assert sum(result["Success"] for result in results) == 1
        assert all(result["Success"] or "holds 0" in result["Error"] for result in results)
        assert [await coins_in(owner, body) for body in bodies] == [20 + each["Success"] for each in results]
        assert await coins_in(owner, crate) == 0
