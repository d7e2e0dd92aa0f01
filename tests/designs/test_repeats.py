import math
from itertools import pairwise

import pytest
from pytest import approx

from protocol.codec import encode
from tests.designs.drafts import accepted, part, placed, problems, refusal, xyz

UP = (0, 1, 0)
TREAD = part(
    "tread",
    at=(0, 0.09, 0.125),
    size=(1.2, 0.18, 0.25),
    solid=True,
    semantic_tag="step",
    repeat=(12, (0, 0.18, 0.25)),
)


def parents(*parts):
    return {each.id: each.parent for each in accepted(*parts).visual.parts}


def test_one_tread_becomes_a_flight_of_twelve_plain_parts():
    stored = accepted(TREAD)
    assert [each.id for each in stored.visual.parts] == [f"tread_{n}" for n in range(1, 13)]
    assert all(each.solid and each.semantic_tag == "step" for each in stored.visual.parts)
    assert b"Repeat" not in encode(stored)


def test_each_copy_is_one_multiplication_from_the_part_as_written():
    copies = accepted(part(at=(0.3, 0, 0), repeat=(64, (0.1, 0, 0)))).visual.parts
    assert [each.position.x for each in copies] == [0.3 + 0.1 * n for n in range(64)]


def test_treads_meet_to_the_bit():
    treads = list(placed(TREAD).values())
    assert all(lower.high.z == upper.low.z for lower, upper in pairwise(treads))
    assert treads[-1].high.y == approx(12 * 0.18)


def test_the_step_is_in_the_parents_frame_not_the_parts_own():
    parts = placed(
        part("wing", turn=(90, 0, 0)), part("post", parent="wing", turn=(45, 0, 0), repeat=(3, (0, 0, 2)))
    )
    assert xyz(parts["post_3"].pivot) == approx((4, 0, 0))


def test_what_hangs_from_a_repeated_part_is_copied_with_it():
    hung = parents(TREAD, part("riser", parent="tread"), part("nosing", parent="riser"))
    assert (len(hung), hung["riser_7"], hung["nosing_7"]) == (36, "tread_7", "riser_7")


def test_nested_repeats_are_numbered_from_the_inside_out():
    parts = placed(TREAD, part("baluster", parent="tread", repeat=(2, (1, 0, 0))))
    assert len(parts) == 36
    assert parts["baluster_2_7"].part.parent == "tread_7"
    assert xyz(parts["baluster_2_7"].pivot) == approx((1, 0.09 + 6 * 0.18, 0.125 + 6 * 0.25))


def test_a_landing_hung_from_the_top_tread_is_built_once():
    hung = parents(part("landing", parent="tread_12"), TREAD)
    assert (len(hung), hung["landing"]) == (13, "tread_12")


def test_a_landing_hung_from_the_name_as_written_is_built_twelve_times():
    assert sum(name.startswith("landing") for name in parents(TREAD, part("landing", parent="tread"))) == 12


@pytest.mark.parametrize("order", [1, -1])
def test_a_landing_on_one_tread_is_copied_with_the_storey_that_holds_the_flight(order):
    parts = [
        part("storey", repeat=(2, (0, 3, 0))),
        part("tread", parent="storey", repeat=(3, UP)),
        part("landing", parent="tread_3"),
        part("rail", parent="landing", repeat=(2, (1, 0, 0))),
    ]
    hung = parents(*parts[::order])
    assert (len(hung), hung["landing_2"], hung["rail_1_2"]) == (14, "tread_3_2", "landing_2")


def test_there_is_no_thirteenth_tread():
    assert "'tread_13', which is not a part" in refusal(TREAD, part("landing", parent="tread_13"))


@pytest.mark.parametrize("count", [0, 1, 65, -1, 2**62])
def test_a_count_outside_2_to_64_is_refused(count):
    assert refusal(part(repeat=(count, UP))) == (
        f"part 'a' is repeated {count} times; a repeat makes 2 to 64 copies, counting the part itself"
    )


def test_copies_are_at_least_a_centimetre_apart():
    accepted(part(repeat=(2, (0.006, 0, 0.008))))
    assert "0.009 m between" in refusal(part(repeat=(2, (0.009, 0, 0))))
    assert refusal(part(repeat=(2, (0, 0, 0)))) == (
        "part 'a' repeats with a step of 0 m between copies, and copies must be at least 0.01 m apart"
    )


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_step_must_be_a_number(value):
    assert "not a finite number" in refusal(part(repeat=(2, (0, value, 0))))


def test_a_copy_cannot_take_another_parts_name():
    assert "'tread_4', a name that another part already has" in refusal(TREAD, part("tread_4"))
    assert "'riser_2'" in refusal(TREAD, part("riser", parent="tread"), part("riser_2"))


def test_a_copys_name_is_at_most_32_characters():
    accepted(part("a" * 30, repeat=(9, UP)))
    assert "32 characters" in refusal(part("a" * 30, repeat=(10, UP)))


def test_a_repeat_cannot_push_the_design_past_512_parts():
    row = [part("row", repeat=(64, UP)), part("seat", parent="row", repeat=(7, (1, 0, 0)))]
    assert len(accepted(*row).visual.parts) == 512
    assert refusal(*row, part()) == "part 'row' repeats into a design of 513 parts, and the limit is 512"


def test_a_repeat_waiting_on_a_refused_one_inside_it_is_refused_too():
    inner, outer = problems(TREAD, part("baluster", parent="tread", repeat=(1, UP)))
    assert "'baluster' is repeated 1 times" in inner
    assert "'tread'" in outer and "refused repeat inside it" in outer


def test_a_refused_repeat_is_not_blamed_again_for_what_hangs_from_its_copies():
    assert "is repeated 99 times" in refusal(
        part("tread", repeat=(99, UP)), part("landing", parent="tread_99")
    )


def test_a_fault_in_a_repeated_part_is_reported_once_under_the_name_as_written():
    assert refusal(part("post", "Blob", repeat=(30, UP))).startswith("part 'post' ")


def test_a_part_cannot_hang_from_its_own_copy():
    assert "cycle" in refusal(part("a", parent="a_2", repeat=(3, UP)))


def test_copies_count_toward_the_extent():
    assert "'a_3' reaches 64.5 m sideways" in refusal(part(repeat=(3, (32, 0, 0))))
