import pytest

from world.cli.durations import read_duration, written_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("1h30m", 5_400), (" 2 Days ", 172_800), ("1.5h", 5_400), ("1 week 5 min", 605_100)],
)
def test_a_length_of_time_is_read_as_people_write_it(text, seconds):
    assert read_duration(text).total_seconds() == seconds


@pytest.mark.parametrize("text", ["", "90", "h", "-1h", "1y", "1ms", "1 month", "1,5h", "٣h", "1h\x1b[2J"])
def test_anything_else_is_refused_with_examples(text):
    with pytest.raises(ValueError, match="such as 90s") as refusal:
        read_duration(text)
    assert str(refusal.value).isprintable()


def test_it_is_more_than_nothing_and_at_most_a_century():
    assert read_duration("36500d").days == 36_500
    for text in ("0s", "36500d 1s"):
        with pytest.raises(ValueError, match="at most 100 years"):
            read_duration(text)


@pytest.mark.parametrize(
    ("seconds", "text"), [(0, "0s"), (59.6, "1m"), (5_405, "1h30m"), (86_460, "1d"), (1_213_200, "14d1h")]
)
def test_it_is_written_in_its_two_largest_units(seconds, text):
    assert written_duration(seconds) == text
