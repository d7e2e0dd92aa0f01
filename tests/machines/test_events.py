"""What scripts are told, and the dialogues that they hold."""

from pytest import approx

from protocol import actions as a
from protocol.components import Energy, Inventory, Item, Movement, Physics
from protocol.messages import ChatSend
from protocol.values import ChatScope, Permission
from tests.support.machines import attempt, log_of, machine, noted, noting, refusal_of, result_of
from tests.support.sharing import answer, chest, fresh_world, goods_in, questions
from tests.support.worlds import Player, box, run_for, run_until_still
from world.core.world import Quotas
from world.rules.chat import say_aloud, speak

ASKING = """events.on("use", function(who)
  assert(world.ask(who, "Which?", { "up", { name = "down", label = "Go down" } }, { { name = "n", kind = "integer" } }))
end)
"""


def place(x, y, z):
    return approx({"x": x, "y": y, "z": z})


def chat(player, text, scope=ChatScope.LOCAL, to=None):
    with player.world.step():
        say_aloud(
            player.world, speak(player.world, player.actor, ChatSend(text, scope, to), [player.actor.owner])
        )
    run_for(player.world, 0)


def test_the_reply_to_use_carries_the_prompt_and_the_answer_comes_back(player, guest):
    kiosk, body = machine(player, ASKING + noting("use", "answer")), guest.body((2, 10, 0))
    prompt = guest.do(a.UseEntity(kiosk)).prompt
    assert (prompt.from_, prompt.question) == (kiosk, "Which?")
    assert [(each.name, each.label) for each in prompt.options] == [("up", "up"), ("down", "Go down")]
    answer(guest, "down", n="07")
    who = {"owner": guest.actor.owner, "name": "guest", "body": body}
    assert noted(player, kiosk) == [[0, "use", who], [0, "answer", who, "down", {"n": "7"}]]


def test_a_machine_has_one_question_at_a_time_with_a_person(player):
    kiosk = machine(player, ASKING)
    first, second = (player.do(a.UseEntity(kiosk)).prompt for _ in range(2))
    assert questions(player) == (second,)
    assert "no prompt" in player.refused(a.AnswerPrompt(first.id, "up", {"n": "1"}))


def test_only_somebody_who_has_lately_used_it_is_prompted(player, guest, world):
    stall = machine(player, "", Inventory(2, (Item("apple", 2),)))
    guest.body((2, 10, 0))
    calls = [
        f"world.ask('{guest.actor.owner}', 'Well?')",
        f"world.offer('{guest.actor.owner}', {{ give = 'apple' }})",
    ]
    assert all("has used" in refusal_of(player, stall, call) for call in calls)
    guest.do(a.UseEntity(stall))
    run_for(world, 119)
    assert [result_of(player, stall, call) for call in calls] == [[True], [True]]
    assert len(questions(guest)) == 2
    run_for(world, 2)
    assert all("has used" in refusal_of(player, stall, call) for call in calls)
    assert "only a person" in refusal_of(player, stall, "world.ask(world.self(), 'Well?')")


def test_an_answer_to_a_machine_that_is_gone_or_closed_only_clears_the_question(player, guest):
    kiosk = machine(player, ASKING + noting("answer"))
    guest.body((2, 10, 0))
    guest.do(a.UseEntity(kiosk))
    player.do(a.UseEntity(kiosk))
    player.do(a.SetPublicAccess(Permission.NONE, entity=kiosk))
    answer(guest, "up", n="1")
    assert noted(player, kiosk) == []
    player.do(a.DemolishEntity(kiosk))
    answer(player, "up", n="1")
    assert questions(player) == questions(guest) == ()


def test_an_offer_trades_on_a_yes_and_the_machine_hears_of_its_goods(player, guest, world):
    selling = """events.on('use', function(who)
        world.offer(who, { give = 'apple', take = 'coin', takeQuantity = 3 })
    end)"""
    stall = machine(player, selling + noting("items"), Inventory(2, (Item("apple", 2),)))
    body = guest.body((2, 10, 0))
    assert "3 × 'coin'" in guest.do(a.UseEntity(stall)).prompt.question
    answer(guest)
    assert goods_in(world, body) == {"coin": 17, "apple": 1}
    assert noted(player, stall) == [[0, "items"]]
    player.do(a.TransferItems(stall, chest(player, 3, 3), "coin", 3))
    assert len(noted(player, stall)) == 2


def test_arrived_says_where_and_whether_it_got_there(player, world):
    player.build(box("wall", (0, 1, 0.5), (4, 2, 1)), at=(10, 10, 20))
    rover = machine(player, noting("arrived") + "world.move(10, 10, 0)", Movement(2))
    run_until_still(world)
    player.walk(rover, 10, 30)
    result_of(player, rover, "world.move(10, 10, 15.8476)")
    run_until_still(world)
    assert noted(player, rover) == [
        [approx(5), "arrived", place(10, 10, 0), True],
        [approx(5 + 19.8476 / 2), "arrived", place(10, 10, 19.8476), False],
        [approx(7 + 19.8476 / 2), "arrived", place(10, 10, 15.8476), True],
    ]


def test_a_move_to_where_it_is_arrives_too(player, world):
    rovers = [
        machine(player, noting("arrived") + f"world.move({x}, 10, 0)", Movement(), *weight, at=(x, 10, 0))
        for x, weight in ((0, []), (5, [Physics()]))
    ]
    run_for(world, 0.01)
    assert [[event[3] for event in noted(player, rover)] for rover in rovers] == [[True], [True]]


def test_landed_comes_when_a_throw_is_over(player, world):
    ball = machine(player, noting("landed") + "world.throw(0, 10, 0)", Physics(10, restitution=0))
    run_until_still(world)
    assert noted(player, ball) == [[approx(2, abs=1e-3), "landed", place(0, 10, 0)]]


def test_named_timers_replace_each_other_and_can_be_cancelled(player, world):
    setting = """world.after(9, "a") world.after(3, "a") world.after(2, "b") world.after(1, "c") world.cancel("c")
        print(world.timer("a"), world.timer("c"))
        world.after(4, function() print("after", world.time()) end)
        world.sleep(5) print("slept", world.time())"""
    clock = machine(player, noting("timer") + setting)
    run_until_still(world)
    assert noted(player, clock) == [[2, "timer", "b"], [3, "timer", "a"]]
    assert log_of(player, clock) == ["3.0\tnil", "after\t4.0", "slept\t5.0"]
    assert "64 named timers" in attempt(
        player, clock, "for n = 1, 65 do assert(world.after(1, 't' .. n)) end"
    )


def test_chat_is_overheard_within_64_m_unless_it_is_direct(player, guest):
    near, far = (machine(player, noting("chat"), at=(x, 10, 0)) for x in (63, -65))
    guest.body((0, 10, 0))
    chat(guest, "one")
    chat(guest, "two", ChatScope.PUBLIC)
    chat(guest, "three", ChatScope.DIRECT, "guest")
    result_of(player, near, "world.say('four')")
    run_for(player.world, 1)
    assert [(who["name"], text) for _, _, who, text in noted(player, near)] == [
        ("guest", "one"),
        ("guest", "two"),
    ]
    assert noted(player, far) == []


def test_a_machine_speaks_as_itself_to_those_near_and_not_without_end():
    world = fresh_world(quotas=Quotas())
    player, guest = Player(world), Player(world, "guest")
    player.body((10, 10, 0)), guest.body((70, 10, 0))
    crier = machine(player, "for n = 1, 11 do print(world.say('hear ye')) end")
    speech = world.take_news().speech
    assert [(each.line.entity, each.line.text) for each in speech] == [(crier, "hear ye")] * 10
    assert speech[0].reaches(player.actor) and not speech[0].reaches(guest.actor)
    assert "too much talk" in log_of(player, crier)[10]


def test_a_message_comes_a_moment_later_and_names_its_sender(player, guest, world):
    sender, receiver = machine(player, ""), machine(player, noting("message"), at=(5000, 10, 0))
    assert result_of(player, sender, f"world.send('{receiver}', {{ n = {{ 1, 2 }} }})") == [True]
    run_until_still(world)
    [(seconds, _, from_, message)] = noted(player, receiver)
    assert (seconds, from_["id"], message) == (0.001, sender, {"n": [1, 2]})
    near, far = (machine(guest, noting("message"), at=(x, 10, 0)) for x in (128, 130))
    assert result_of(player, sender, f"world.send('{near}')") == [True]
    assert "128 m" in refusal_of(player, sender, f"world.send('{far}')")
    assert "4,096" in refusal_of(player, sender, f"world.send('{near}', ('x'):rep(4096))")
    assert "listening" in refusal_of(player, sender, f"world.send('{chest(player, 3, 3)}')")
    guest.do(a.SetPublicAccess(Permission.NONE, entity=near))
    assert "needs Use" in refusal_of(player, sender, f"world.send('{near}')")


def test_a_battery_warns_at_a_fifth_and_again_when_flat(player, world):
    rover = machine(player, noting("battery"), Energy(1, 36), Movement())
    run_for(world, 25)
    assert result_of(player, rover, "world.battery()") == approx([0.75, 0.75])
    run_until_still(world)
    assert noted(player, rover) == [[approx(80), "battery", 0.2], [approx(100), "battery", 0]]
    assert "flat" in refusal_of(player, rover, "world.move(3, 10, 0)")


def test_an_idle_machine_has_nothing_scheduled(player, world):
    machine(player, noting("use", "timer", "chat", "message"))
    assert len(world.schedule) == 0
