"""Talking to agents, and asking things of them."""

import pytest

from protocol import actions as a
from protocol.values import Permission
from tests.support.agents import Hired, lines_said, say
from tests.support.machines import noted, noting
from tests.support.sharing import answer, at, goods_in, held_on, questions
from tests.support.worlds import Player, run_for
from world.core.outcome import Refusal

ECHO = 'events.on("chat", function(who, text, direct) if direct then world.say(text .. "!", who) end end)'


def test_a_direct_line_reaches_an_agent_anywhere_by_name_and_it_can_answer(world, ada, bob):
    wren = Hired(ada, ECHO, at=(5000, 10, 5000))
    assert say(bob, "hello", "wREN").to == wren.actor.owner
    run_for(world, 1)
    reply = lines_said(world)[-1]
    assert (reply.from_, reply.from_name, reply.text) == (wren.actor.owner, "Wren", "hello!")
    assert reply.to == bob.actor.owner


def test_a_name_means_your_own_agent_first(world, ada, bob):
    hers, his = Hired(ada), Hired(bob)
    with pytest.raises(Refusal, match="2 agents are called"):
        say(Player(world, "cat"), "hello", "Wren")
    namesake = Player(world, "Wren")
    hearers = [say(each, "hello", "Wren").to for each in (ada, bob, Player(world, "cat"))]
    assert hearers == [hers.actor.owner, his.actor.owner, namesake.actor.owner]


def test_nobody_answers_to_a_dismissed_agents_name(ada):
    wren = Hired(ada)
    wren.spawn("Crate", (30, 10, 30))
    ada.do(a.DismissAgent(wren.id))
    with pytest.raises(Refusal, match="nobody called"):
        say(ada, "hello", "Wren")


def test_an_agent_overhears_within_64_m_of_its_body_but_not_itself_or_a_direct_line(world, ada, bob):
    wren = Hired(ada, noting("chat"))
    bob.body((200, 10, 20))
    for x, text in ((135, "too far"), (137, "near enough")):
        ada.do(a.TeleportEntity(wren.summary.body, at(x, 20)))
        say(bob, text)
    say(bob, "private", "ada")
    say(wren, "to myself")
    run_for(world, 1)
    assert [(who["name"], *rest) for _, _, who, *rest in noted(ada, wren.summary.home)] == [
        ("bob", "near enough")
    ]


def test_an_agent_can_accept_an_offer(world, ada, bob):
    accept = 'agent.act("answer_prompt", { prompt = prompt, option = prompt.options[1] })'
    wren = Hired(ada, f'events.on("prompt", function(prompt) agent.reason(prompt.question) {accept} end)')
    bob.do(a.OfferItems(bob.body((23, 10, 20)), wren.summary.body, "coin", 3))
    run_for(world, 1)
    assert goods_in(world, wren.summary.body) == {"coin": 3}
    assert "'bob' offers 3" in wren.summary.reasoning


def test_an_agent_can_buy_from_a_stall(world, ada):
    accept = 'agent.act("answer_prompt", { prompt = prompt, option = "yes" })'
    wren = Hired(ada, f'events.on("prompt", function(prompt) {accept} end)')
    ada.do(a.TransferItems(ada.body((0, 10, 0)), wren.summary.body, "coin", 1))
    wren.do(a.UseEntity(ada.spawn("Market Stall", (20, 10, 17))))
    run_for(world, 1)
    assert goods_in(world, wren.summary.body) == {"apple": 1}


def test_a_request_for_access_to_an_agents_thing_goes_to_its_employer(ada, bob):
    wren = Hired(ada)
    crate = wren.spawn("Crate", (30, 10, 30))
    bob.do(a.RequestAccess(Permission.HANDLE, entity=crate))
    assert not questions(wren)
    answer(ada)
    assert Permission.HANDLE in held_on(bob, crate)


def test_an_agent_can_ask_its_employer_for_access(ada):
    wren, crate = Hired(ada), ada.spawn("Crate", (30, 10, 30))
    wren.do(a.RequestAccess(Permission.HANDLE, entity=crate))
    assert questions(ada)[0].question.startswith("the agent 'Wren' asks")
    answer(ada)
    assert Permission.HANDLE in held_on(wren, crate)
