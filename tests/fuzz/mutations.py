"""Small changes to sound inputs: to their structure, and to their bytes."""

import copy
import math
import re

# fmt: off
NUMBERS = [
    0, -0.0, 1, -1, 2, 0.5, 1e-4, 0.01, 0.1524, 45, 64, -64, 90, 128, 180, 360, 1_000, -1_000, 2_000, 20_000, 99_999.9,
    1e5, -1e5, 1e-9, 1e-200, 5e-324, 2**31, -(2**31) - 1, 2**53, 2**63 - 1, -(2**63), 2**64, 1e15, 1e154, 1.7e308,
    -1.7e308, 10**400, math.inf, math.nan,
]
WORDS = [
    "", " ", "a", "a_1", "_", "\n", "\0", "\x1b[2J", "\ud800", "\u202e", "İß", "٣", "²", "🌍", "x" * 33, "x" * 600,
    "{}", "null", "nan", "1e999", "%s{0}", "'\";--", "<b>&", "/", "/..", "/main.lua", "#fff", "#00000000", "world",
    "00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff",
]
_MARKS = [
    *(bytes([each]) for each in b'\0\t\n\r "\'\\#&*!%,-.:;<=>?[]{}|e\x1a\x7f\x80\xff'),
    b"\xef\xbb\xbf", b"\xc2\x85", b"\xc2\xa0", b"\xe2\x80\xa8", b"\xed\xa0\x80", "٣".encode(), b"\\ud800", b"\\u0000",
]
# fmt: on
_ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
_find_numbers = re.compile(rb"-?\d+(?:\.\d+)?").finditer


def number_near(value, rng):
    if rng.random() < 0.45 or not abs(value) < 1e100:
        return rng.choice(NUMBERS)
    nudge = rng.choice([-1, 1]) * 10 ** rng.uniform(-12, 1)
    return rng.choice([-value, value + nudge, value * 10 ** rng.uniform(-4, 3), round(value) + 1])


def places(value):
    """Every (holder, key) within parsed JSON."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def reshaped(value, rng, times=1):
    """A copy of parsed JSON with some values changed, most often to others of their type."""
    value = copy.deepcopy(value)
    for _ in range(times):
        everywhere = list(places(value))
        if not everywhere:
            break
        holder, key = rng.choice(everywhere)
        old, roll = holder[key], rng.random()
        namesakes = [each[name] for each, name in everywhere if name == key]
        if roll < 0.08:
            del holder[key]
        elif roll < 0.14:
            holder[key] = rng.choice([None, True, [], {}, [old], {"type": old}, rng.choice(NUMBERS + WORDS)])
        elif roll < 0.17 and isinstance(holder, dict):
            holder[rng.choice([key.upper(), rng.choice(WORDS)])] = holder.pop(key)
        elif isinstance(old, list) and old and roll < 0.8:
            holder[key] = copy.deepcopy(rng.choice([old[::-1], old[:1], old * 2, rng.sample(old, len(old))]))
        elif roll < 0.35 or isinstance(old, dict | list | None):
            holder[key] = copy.deepcopy(rng.choice(namesakes))
        elif isinstance(old, bool):
            holder[key] = not old
        elif isinstance(old, str):
            damage = damaged(old.encode(errors="replace"), rng).decode(errors="replace")
            holder[key] = damage if len(old) > 40 else rng.choice([damage, rng.choice(WORDS)])
        else:
            holder[key] = number_near(old, rng)
    return value


def renumbered(data, rng):
    """With one number in the text changed."""
    if not (numbers := list(_find_numbers(data))):
        return data
    found = rng.choice(numbers)
    return data[: found.start()] + str(number_near(float(found[0]), rng)).encode() + data[found.end() :]


def damaged(data, rng, times=1, tokens=()):
    """`tokens` are pieces of the format's own syntax, to put where they may not belong."""
    for _ in range(times):
        at, roll = rng.randint(0, len(data)), rng.random()
        end = at + rng.choice([1, 1, 2, 8, 40])
        if roll < 0.35:
            data = renumbered(data, rng)
        elif roll < 0.65:
            data = (
                data[:at] + rng.choice(rng.choice([tokens or _MARKS, _MARKS])) + data[rng.choice([at, end]) :]
            )
        elif roll < 0.75:
            data = data[:at] + data[end:]
        elif roll < 0.83:
            data = data[:at] + data[at:end] * rng.choice([2, 3, 70]) + data[end:]
        elif roll < 0.91:
            data = data[:at] + rng.randbytes(1) + data[at + 1 :]
        elif roll < 0.95:
            data = data[:at]
        else:
            data = data.decode(errors="replace").encode(rng.choice(_ENCODINGS), errors="replace")
    return data
