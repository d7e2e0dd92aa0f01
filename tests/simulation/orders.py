"""What the operator does meanwhile."""

from tests.simulation.choices import Nothing


def _remove(dice, _):
    subject = dice.one([*dice.picture.things, *dice.picture.creators])
    return {"subject": subject, "force": dice.rng.random() < 0.7}


def _roll_back(dice, name):
    return {
        "name": name,
        "since_s": dice.one([100, 400, 400, 1000, 9000]),
        "dry_run": dice.rng.random() < 0.3,
        "force": dice.rng.random() < 0.3,
    }


ORDERS = {
    "set_banned": lambda dice, name: {"name": name, "to": True},
    "set_muted": lambda dice, name: {"name": name, "to": dice.rng.random() < 0.4},
    "unclaim": lambda dice, name: {"name": name},
    "remove": _remove,
    "rollback": _roll_back,
}
"""By name: what draws the arguments, given an account's owner."""


def any_order(dice):
    while True:
        order = dice.one(ORDERS)
        try:
            return order, ORDERS[order](dice, dice.one(dice.names))
        except Nothing:
            continue
