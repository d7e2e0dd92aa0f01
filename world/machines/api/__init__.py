"""`world` and `fs`, as scripts see them. A function only translates: the rules decide."""

from lua.sandbox import Api
from world.machines.api import doing, files, goods, knowing, talking, timers
from world.machines.api.offering import Function

EVENTS = (
    "use",
    "answer",
    "arrived",
    "landed",
    "timer",
    "chat",
    "message",
    "items",
    "battery",
    "enter",
    "leave",
)
FUNCTIONS: dict[str, Function] = {
    name: function
    for module in (knowing, doing, talking, goods, timers, files)
    for name, function in module.offer.functions.items()
}
API = Api({name: function.cost for name, function in FUNCTIONS.items()}, EVENTS)
