"""What the operator does meanwhile."""

from tests.simulation.choices import Nothing
from tests.support.disks import box_glb, disk_files, place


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


def _add_disk(dice, _):
    """A few houses, whose round colliders the slow references can stand in for."""
    rng = dice.rng
    items = [
        {
            "model": "models/house.glb",
            "x": round(rng.uniform(-12, 12), 2),
            "z": round(rng.uniform(-12, 12), 2),
            "yaw_deg": rng.randrange(360),
            "scale": [rng.choice([0.5, 1, 2]), rng.choice([0.5, 1]), 1],
        }
        for _ in range(3)
    ]
    places, buildings = [place("city", *dice.one(dice.sites))], {"houses": {"place": "city", "items": items}}
    return {"files": disk_files(places, {"house.glb": box_glb()}, buildings), "force": rng.random() < 0.8}


def _remove_disk(dice, _):
    dice.one(dice.picture.props)
    return {"subject": "sample"}


ORDERS = {
    "set_banned": lambda dice, name: {"name": name, "to": True},
    "set_muted": lambda dice, name: {"name": name, "to": dice.rng.random() < 0.4},
    "unclaim": lambda dice, name: {"name": name},
    "remove": _remove,
    "rollback": _roll_back,
    "add_disk": _add_disk,
    "remove_disk": _remove_disk,
}
"""By name: what draws the arguments, given an account's owner."""


def any_order(dice):
    while True:
        # A game has only a few orders, so a disk would seldom be both added and removed.
        order = dice.one([*ORDERS, *(["remove_disk"] * 4 if dice.picture.props else ["add_disk"])])
        try:
            return order, ORDERS[order](dice, dice.one(dice.names))
        except Nothing:
            continue
