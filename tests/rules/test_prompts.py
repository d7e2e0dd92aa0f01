import pytest
from attrs import evolve

from protocol.actions import AnswerPrompt, ReleaseLand, RequestAccess
from protocol.snapshots import InputField
from protocol.values import ChunkId, InputFieldKind, Permission
from tests.support.sharing import (
    answer,
    at,
    chest,
    claim,
    fresh_world,
    held_on,
    players,
    questions,
    refused_unchanged,
    restarted,
)
from tests.support.worlds import Player, make_world, run_for

P = Permission
WEEK_S = 7 * 24 * 3600


@pytest.fixture
def world():
    return fresh_world()


def asked(world, permissions=P.HANDLE | P.CONTROL, note=None):
    ann, bob = players(world, "ann", "bob")
    thing = chest(ann, 5, 5)
    bob.do(RequestAccess(permissions, note, entity=thing))
    return ann, bob, thing


def test_only_whoever_was_asked_sees_and_answers_and_only_once(world):
    ann, bob, thing = asked(world, note="to\x1b tidy")
    [prompt] = questions(ann)
    assert prompt.question == "'bob' asks for Handle, Control on 'Thing'. Their note: to tidy"
    assert questions(bob) == ()
    refused_unchanged(bob, AnswerPrompt(prompt.id, "yes"))
    assert "'maybe'" in refused_unchanged(ann, AnswerPrompt(prompt.id, "maybe"))
    answer(ann)
    assert held_on(bob, thing) == P.INSPECT | P.USE | P.HANDLE | P.CONTROL
    refused_unchanged(ann, AnswerPrompt(prompt.id, "yes"))
    assert len(world.schedule) == 0


def test_a_no_grants_nothing(world):
    ann, bob, thing = asked(world)
    answer(ann, "no")
    assert (held_on(bob, thing), questions(ann)) == (P.INSPECT | P.USE, ())


def test_the_owner_may_grant_less_than_was_asked_in_a_field_that_is_checked(world):
    ann, bob, thing = asked(world)
    [prompt] = questions(ann)
    for values, words in (
        ({"Permissions": "Fly"}, "Values.Permissions"),
        ({"Colour": "red"}, "unknown field 'Colour'"),
        ({"Permissions": "x" * 501}, "limit is 500"),
    ):
        assert words in refused_unchanged(ann, AnswerPrompt(prompt.id, "yes", values))
    answer(ann, permissions="handle")
    assert held_on(bob, thing) == P.INSPECT | P.USE | P.HANDLE


def test_an_integer_field_with_nothing_filled_in_needs_a_whole_number(world):
    ann, _, _ = asked(world)
    [prompt] = world.store.prompts_to(ann.actor.owner)
    with world.step():
        field = InputField("Count", "How many", InputFieldKind.INTEGER)
        world.put_prompt(prompt.id, evolve(prompt, needs=(*prompt.needs, field)))
    assert "Count is required" in ann.refused(AnswerPrompt(prompt.id, "yes"))
    for text in ("1.5", "two", ""):
        assert "whole number" in ann.refused(AnswerPrompt(prompt.id, "yes", {"Count": text}))
    answer(ann, Count="-2")


@pytest.mark.parametrize("in_time", [True, False])
def test_a_question_waits_through_a_restart_and_expires_in_simulated_time(tmp_path, in_time):
    world = make_world(path=tmp_path / "w")
    ann, bob, thing = asked(world)
    run_for(world, WEEK_S - 10)
    world = restarted(world, tmp_path / "w", ann, bob)
    [prompt] = questions(ann)
    assert prompt.seconds_left == 10
    run_for(world, 9.9 if in_time else 10)
    world.perform(ann.actor, AnswerPrompt(prompt.id, "yes"))
    assert (P.HANDLE in held_on(bob, thing), questions(ann)) == (in_time, ())


def test_asking_again_withdraws_the_first_question(world):
    ann, bob, thing = asked(world)
    [first] = questions(ann)
    bob.do(RequestAccess(P.DESTROY, entity=thing))
    refused_unchanged(ann, AnswerPrompt(first.id, "yes"))
    assert (len(questions(ann)), len(world.schedule)) == (1, 1)


def test_a_question_about_land_says_how_much_a_yes_opens(world):
    ann, bob = players(world, "ann", "bob")
    claim(ann, (0, 0), (1, 0), (2, 0))
    bob.do(RequestAccess(P.BUILD, at=at(5, 5)))
    assert "3 chunks" in questions(ann)[0].question
    answer(ann)
    assert P.BUILD in held_on(bob, at(300, 5))


def test_a_late_yes_grants_nothing_on_land_that_has_changed_hands(world):
    ann, bob, cy = players(world, "ann", "bob", "cy")
    claim(ann, (0, 0))
    bob.do(RequestAccess(P.BUILD, at=at(5, 5)))
    ann.do(ReleaseLand((ChunkId(0, 0),)))
    claim(cy, (0, 0))
    assert "not yours" in refused_unchanged(ann, AnswerPrompt(questions(ann)[0].id, "yes"))


def test_one_account_may_ask_eight_things_of_one_person_and_thirty_two_in_all(world, player):
    for row in range(5):
        holder = Player(world, f"holder{row}")
        for column in range(9):
            claim(holder, (column, row))
            request = RequestAccess(P.BUILD, at=at(column * 128, row * 128))
            if row < 4 and column < 8:
                player.do(request)
            else:
                assert "questions waiting" in player.refused(request)
    player.do(RequestAccess(P.DESTROY, at=at(0, 0)))
    assert "limit is 200" in player.refused(RequestAccess(P.BUILD, "x" * 201, at=at(0, 0)))
