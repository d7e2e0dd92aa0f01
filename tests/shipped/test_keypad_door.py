import pytest

from protocol.actions import SetAccess
from protocol.components import Visual
from protocol.values import Permission
from tests.shipped.handling import choose, options_of, reply, use
from tests.support.machines import store_of
from tests.support.sharing import players
from tests.support.worlds import position_of, run_for

CODE = "0451"


@pytest.fixture
def door(player):
    return player.spawn("Keypad Door", (20, 10, 20))


@pytest.fixture
def body(visitor):
    return visitor.body((20, 10, 22))


def set_code(player, door, code=CODE):
    choose(player, door, "set")
    return reply(player, "save", code=code)


def is_open(world, door):
    return "leaf" in world.entities.require(door)[Visual].parts


def test_until_it_has_a_code_it_opens_only_for_those_with_program(world, player, visitor, door, body):
    [notice] = use(visitor, door)
    assert "no code yet" in notice.question and notice.needs == ()
    reply(visitor, "OK")
    assert not is_open(world, door)
    choose(player, door, "open")
    assert is_open(world, door)


def test_the_right_code_lets_somebody_through_for_ten_seconds(world, player, visitor, door, body):
    set_code(player, door)
    assert store_of(player, door)["code"] == CODE
    assert visitor.walk(body, 20, 17)[2] > 20
    choose(visitor, door, "enter", code=f" {CODE} ")
    run_for(world, 1)
    visitor.set_off(body, 20, 17)
    run_for(world, 8.5)
    assert is_open(world, door) and position_of(world, body) == (20, 10, 17)
    run_for(world, 2)
    assert visitor.walk(body, 20, 22)[2] < 20


def test_three_wrong_codes_lock_that_person_out_for_five_minutes(world, player, visitor, door, body):
    set_code(player, door)
    for wrong in ("451", " " * 500, "é" * 500):
        [prompt] = choose(visitor, door, "enter", code=wrong)
    assert "Too many" in prompt.question and not is_open(world, door)
    [other] = players(world, "other")
    other.body((21, 10, 22))
    assert options_of(use(other, door)) == ["enter", "cancel"]
    run_for(world, 298)
    assert options_of(use(visitor, door)) == ["OK"]
    run_for(world, 2)
    choose(visitor, door, "enter", code=CODE)
    assert is_open(world, door)


def test_a_blank_code_is_asked_for_again(player, door):
    assert options_of(set_code(player, door, " ")) == ["save", "cancel"]
    assert "code" not in store_of(player, door)


def test_somebody_who_has_lost_program_cannot_finish_setting_the_code(player, visitor, door, body):
    player.do(SetAccess("visitor", Permission.PROGRAM, entity=door))
    choose(visitor, door, "set")
    player.do(SetAccess("visitor", Permission.PROGRAM, granting=False, entity=door))
    reply(visitor, "save", code="1")
    assert "code" not in store_of(player, door)


def test_it_remembers_only_the_last_64_who_were_wrong(world, player, door):
    set_code(player, door)
    guessers = players(world, *(f"guesser{number}" for number in range(66)))
    for number, guesser in enumerate(guessers):
        guesser.body((18 + number % 11 * 0.4, 10, 21 + number // 11 * 0.4))
        choose(guesser, door, "enter", code="1")
        run_for(world, 4)
    assert [miss["owner"] for miss in store_of(player, door)["misses"]] == [
        each.actor.owner for each in guessers[2:]
    ]


def test_one_can_cancel_without_typing_a_code_and_it_is_no_wrong_guess(player, visitor, door, body):
    set_code(player, door)
    choose(visitor, door, "cancel")
    assert not store_of(player, door)["misses"]
