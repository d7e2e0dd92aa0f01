"""What the operator does meanwhile."""

from tests.simulation.choices import Nothing

# Real time differs between a world and its twin, so a rollback always reaches the beginning.
ALL_TIME_S = 3600.0


def _remove(dice, _):
    subject = dice.one([*dice.picture.things, *dice.picture.creators])
    return {"subject": subject, "force": dice.rng.random() < 0.7}


ORDERS = {
    "set_banned": lambda dice, name: {"name": name, "to": True},
    "set_muted": lambda dice, name: {"name": name, "to": dice.rng.random() < 0.4},
    "unclaim": lambda dice, name: {"name": name},
    "remove": _remove,
}


def any_order(dice):
    while True:
        order = dice.one(ORDERS)
        try:
            return order, ORDERS[order](dice, dice.one(dice.names.values()))
        except Nothing:
            continue
