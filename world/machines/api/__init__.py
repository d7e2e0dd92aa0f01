"""`world` and `fs`, as scripts see them. A function only translates: the rules decide."""

from world.machines.api import (
    breaking,
    doing,
    features,
    files,
    goods,
    knowing,
    lying,
    places,
    riding,
    routes,
    talking,
    thresholds,
    timers,
)
from world.machines.api.offering import Dialect, Function
from world.machines.host import Call

EVENTS = (
    "use",
    "answer",
    "arrived",
    "landed",
    "timer",
    "chat",
    "message",
    "items",
    "offer",
    "battery",
    "enter",
    "leave",
    "moved",
    "broken",
    "knocked",
    "repaired",
    "admit",
    "entered",
    "left",
    "refused",
    "threshold",
    "taken",
    "dropped",
)
FUNCTIONS: dict[str, Function] = {
    name: function
    for module in (
        knowing,
        doing,
        places,
        riding,
        routes,
        breaking,
        features,
        talking,
        goods,
        lying,
        thresholds,
        timers,
        files,
    )
    for name, function in module.offer.functions.items()
}
MACHINES = Dialect(FUNCTIONS, EVENTS, Call)
