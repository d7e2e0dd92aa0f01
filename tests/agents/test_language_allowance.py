"""The budget and the back-off, at times that the test chooses."""

import pytest

from world.server.language_allowance import Allowance
from world.server.language_settings import LanguageSettings


def test_the_back_off_doubles_up_to_15_minutes_until_a_success():
    allowance, waits = Allowance(1000), []
    for _ in range(11):
        allowance.note_failure("down", 0, 100)
        waits.append(allowance.hindrance("anybody", 100)[1])
    assert waits == [2, 4, 8, 16, 32, 64, 128, 256, 512, 900, 900]
    assert allowance.hindrance("anybody", 1000) is None
    allowance.note_success()
    allowance.note_failure("down", 0, 1000)
    assert allowance.hindrance("anybody", 1000.5) == ("down", 1.5)


@pytest.mark.parametrize(("retry_after_s", "wait_s"), [(-5, 2), (30, 30), (1e9, 900)])
def test_retry_after_is_heeded_within_reason(retry_after_s, wait_s):
    allowance = Allowance(1000)
    allowance.note_failure("busy", retry_after_s, 0)
    assert allowance.hindrance("anybody", 0) == ("busy", wait_s)


def test_a_later_failure_does_not_shorten_a_wait():
    allowance = Allowance(1000)
    allowance.note_failure("busy", 60, 0)
    allowance.note_failure("down", 0, 1)
    assert allowance.hindrance("anybody", 10)[1] == 50


def test_one_employer_has_half_of_the_hours_tokens():
    allowance = Allowance(1000)
    allowance.spend("ada", 499, 0)
    assert allowance.hindrance("ada", 10) is None
    allowance.spend("ada", 1, 10)
    assert allowance.hindrance("ada", 600) == ("its employer's budget of tokens for this hour is spent", 3000)
    assert allowance.hindrance("bob", 600) is None
    assert allowance.hindrance("ada", 3600) is None


def test_everybody_waits_until_enough_of_the_worlds_spending_is_an_hour_old():
    allowance = Allowance(1000)
    for at_s, (employer, tokens) in enumerate([("a", 100), ("b", 400), ("c", 400), ("d", 400)]):
        allowance.spend(employer, tokens, at_s)
    assert allowance.hindrance("e", 600) == ("the world's budget of tokens for this hour is spent", 3001)


@pytest.mark.parametrize(
    ("url", "model", "key"),
    [
        ("127.0.0.1:1/secret", "m", ""),
        ("http://127.0.0.1:secret/v1", "m", ""),
        ("http://me:secret@127.0.0.1:1/v1", "m", ""),
        ("http://127.0.0.1:1/v1?key=secret", "m", ""),
        ("http://127.0.0.1:1/v1", "", "secret"),
        ("http://127.0.0.1:1/v1", "m", "secret\nmore"),
    ],
)
def test_bad_settings_are_refused_without_being_repeated(url, model, key):
    with pytest.raises(ValueError, match=r"--llm-|STILLWORLD_LLM_KEY") as refusal:
        LanguageSettings(url, model, key)
    assert "secret" not in str(refusal.value)
