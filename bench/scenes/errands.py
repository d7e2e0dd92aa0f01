"""Every action and every message once, in an order that leaves a busy town as it was found."""

from collections.abc import Callable
from itertools import count
from typing import Any

from attrs import evolve, frozen

from bench.contest import Disagreement
from bench.load.wire import Json, about_chunks, action, square
from bench.scenes.busy_town import (
    IDLE_BRAIN,
    ORCHARD,
    BusyTown,
    Client,
    at,
    first_owner,
    hello,
    require_success,
)
from bench.scenes.town import BENCH, chunks_of_town
from protocol.codec import to_plain
from protocol.values import JsonText
from world.core.naturals import natural_id
from world.designs.shipped import shipped_id

_HOME = [{"X": 0, "Z": 0}]
_MAIN = "/main.lua"
_OUTSKIRTS = chunks_of_town(10_000)[::-1]
_SHOP = evolve(
    BENCH,
    name="Shop",
    components={
        "computer": JsonText("{}"),
        "inventory": JsonText('{"Items": [{"Name": "apple", "Quantity": 50}]}'),
    },
)
_CAR = evolve(BENCH, name="Kart", components={"rideable": JsonText('{"Profile": "car"}')})


@frozen
class Cost:
    seconds: float
    items: int
    """The entries of the list that it returned, or the clients that it was for. Otherwise 1."""


class Errands:
    """The town's first owner does them, in a street that the crowd does not use, with a friend to deal with."""

    def __init__(self, busy: BusyTown) -> None:
        self._busy = busy
        self._rounds = count()
        self._costs: dict[str, Cost] = {}
        self._me, self._friend = Client(busy), Client(busy)
        self._body = busy.settle(self._me, first_owner(), 32, 32)["Id"]
        self._friends_body = busy.settle(self._friend, hello(LoginName="friend"), 34, 32)["Id"]
        self._shop = self._quietly(self._me, "save_blueprint", **_fields(_SHOP))["Design"]["Id"]
        self._car = self._quietly(self._me, "save_blueprint", **_fields(_CAR))["Design"]["Id"]
        away = Client(busy)
        [greeted] = busy.ask(away, hello(LoginName="visitor"))
        self._visitor = hello(Token=greeted["Player"]["Token"], ResumeKey="window")
        self._quietly(away, "take_body", At=at(96, 32))
        busy.turn(away)

    def run(self) -> dict[str, Cost]:
        """By the request's tag, with any remark after a comma."""
        self._costs = {}
        number = next(self._rounds)
        self._busy.ask(self._me, {"type": "clock_request"})
        self._design()
        self._move()
        self._ride()
        self._keep_house()
        self._hold_land()
        self._keep_shop()
        self._come_and_go(number)
        self._talk()
        self._do("remove_natural", Entity=natural_id(ORCHARD, number))
        self._ask_about_everything()
        return self._costs

    def _design(self) -> None:
        draft, bench = _fields(evolve(BENCH, name="Stool")), self._busy.town.bench
        new = self._do("save_blueprint", **draft)["Design"]["Id"]
        self._do("save_blueprint, revising", **draft | {"Name": "Chair", "Revises": new})
        self._send("blueprint_request", Blueprint=new)
        self._do("delete_blueprint", Blueprint=new)
        later = self._do("save_blueprint, superseding", **draft | {"Revises": bench})["Design"]["Id"]
        self._quietly(self._me, "delete_blueprint", Blueprint=later)
        seconds = self._busy.turn(self._me, action("delete_blueprint", Blueprint=bench))
        if "built from" not in str(self._me.heard()):
            raise Disagreement("a design that is in use was not kept")
        self._costs["delete_blueprint, refused"] = Cost(seconds, 1)

    def _move(self) -> None:
        self._do("move_entity", Entity=self._body, Destination=at(32, 56))
        self._do("stop_entity", Entity=self._body)
        self._do("navigate_entity", Entity=self._body, Destination=at(56, 58))
        self._do("set_route", Entity=self._body, Route={"Points": [{"X": 32, "Z": 34}, {"X": 32, "Z": 56}]})
        self._quietly(self._me, "stop_entity", Entity=self._body)
        self._do("resume_route", Entity=self._body)
        self._do("teleport_entity", Entity=self._body, Destination=at(32, 32))
        ball = self._build(self._me, shipped_id("Ball"), 32, 40)
        self._do("throw_entity", Entity=ball, Velocity={"X": 0, "Y": 6, "Z": 4})
        self._quietly(self._me, "demolish_entity", Entity=ball)
        house = self._do("spawn_blueprint", Blueprint=shipped_id("House"), Position=at(96, 96))["Entity"][
            "Id"
        ]
        self._do("inspect_entity", Entity=house)
        self._do("demolish_entity", Entity=house)
        bench = self._do("spawn_blueprint, one part", Blueprint=self._busy.town.bench, Position=at(96, 96))
        self._do("demolish_entity, one part", Entity=bench["Entity"]["Id"])
        door = self._build(self._me, shipped_id("Door"), 96, 96)
        self._do("use_entity", Entity=door)
        self._quietly(self._me, "demolish_entity", Entity=door)
        fence = self._build(self._me, shipped_id("Fence"), 96, 96)
        self._do("break_entity", Entity=fence)
        self._do("repair_entity", Entity=fence)
        self._quietly(self._me, "demolish_entity", Entity=fence)

    def _ride(self) -> None:
        car = self._build(self._me, self._car, 29, 32)
        self._do("board_entity", Entity=car)
        self._do("steer_entity", Entity=car, Throttle=1)
        self._do("boost_entity", Entity=car)
        self._do("leave_entity")
        self._quietly(self._me, "demolish_entity", Entity=car)
        self._do("jump_entity", Entity=self._body)
        self._quietly(self._me, "teleport_entity", Entity=self._body, Destination=at(32, 32))

    def _keep_house(self) -> None:
        manor = self._build(self._me, shipped_id("Manor"), 96, 96)
        self._do("set_feature", Entity=manor, Feature="slate", Change={"Enabled": False})
        self._do("place_item", Entity=manor, Item="lantern", Room="hall", Placement="table")
        self._quietly(self._me, "teleport_entity", Entity=self._body, Destination=at(96, 94))
        self._do("describe_place")
        self._do("pick_up_item", Item="lantern")
        self._do("put_down_item", Item="lantern")
        self._do("recall_item", Entity=manor, Item="lantern")
        self._do("go_to_room", Entity=self._body, Room="loft")
        self._quietly(self._me, "teleport_entity", Entity=self._body, Destination=at(32, 32))
        self._quietly(self._me, "demolish_entity", Entity=manor, WithContents=True)

    def _hold_land(self) -> None:
        here = at(32, 32)
        self._do("claim_land", Chunks=_HOME)
        self._do("inspect_land", At=here)
        self._do("set_public_access", Permissions="Inspect, Teleport", At=here)
        self._do("set_access", To="friend", Permissions="Build", At=here)
        self._do("request_access", self._friend, Permissions="Destroy", At=here)
        [prompt] = self._send("prompt_list_request")["Prompts"]
        self._do("answer_prompt", Prompt=prompt["Id"], Option="yes")
        crate = self._build(self._friend, shipped_id("Crate"), 124, 96)
        self._do("evict_entity", Entity=crate)
        self._quietly(self._friend, "demolish_entity", Entity=crate)
        self._do("release_land", Chunks=_HOME)

    def _keep_shop(self) -> None:
        shop, other = (self._build(self._me, self._shop, x, 34) for x in (31, 33))
        apple = {"Give": "apple", "GiveQuantity": 1}
        self._do("transfer_items", From=shop, To=other, Item="apple", Quantity=1)
        self._do("exchange_items", A=shop, B=other, Take="apple", TakeQuantity=2, **apple)
        described = self._quietly(self._me, "inspect_entity", Entity=shop)["Entity"]
        stack = described["Components"]["inventory"]["Items"][0]["Id"]
        half = self._do("split_items", Entity=shop, Item=stack, Quantity=5)["Item"]
        self._do("merge_items", Entity=shop, Item=half, Into=stack)
        self._do("offer_items", A=other, B=self._friends_body, **apple)
        [listed] = self._busy.ask(self._friend, {"type": "prompt_list_request"})
        self._quietly(self._friend, "answer_prompt", Prompt=listed["Prompts"][0]["Id"], Option="no")
        self._do("set_readout", Entity=shop, Key="sign", Readout={"Text": "Open"})
        self._do("write_file", Entity=shop, Path=_MAIN, Text=IDLE_BRAIN)
        self._do("read_file", Entity=shop, Path=_MAIN)
        self._do("program_entity", Entity=shop, ScriptPath=_MAIN)
        self._do("start_script", Entity=shop, ScriptPath=_MAIN)
        self._do("inspect_machine", Entity=shop)
        self._do("stop_script", Entity=shop, Pid=2)
        self._do("delete_file", Entity=shop, Path=_MAIN)
        for each in (shop, other):
            self._quietly(self._me, "demolish_entity", Entity=each, WithContents=True)
        agent = self._do(
            "create_agent", Name="Wren", Brain="dummy", Goals=["rest"], Script=IDLE_BRAIN, At=at(96, 96)
        )
        self._do("dismiss_agent", Agent=agent["Agent"])

    def _come_and_go(self, number: int) -> None:
        newcomer, visitor, reloaded = (Client(self._busy) for _ in range(3))
        self._time("hello, registering", newcomer, hello(LoginName=f"newcomer-{number}"))
        body = self._do("take_body", newcomer)["Entity"]["Id"]
        self._quietly(newcomer, "demolish_entity", Entity=body, WithContents=True)
        self._busy.turn(newcomer)
        self._time("hello", visitor, self._visitor)
        self._time("hello, taking over", reloaded, self._visitor)
        self._time("chunk_subscribe", reloaded, about_chunks("subscribe", square(0, 0, 1)))
        self._time("chunk_unsubscribe", reloaded, about_chunks("unsubscribe", [(1, 1)]))
        self._time("leaving", reloaded)
        unseen = [_OUTSKIRTS[number]]
        self._time("chunk_subscribe, from disk", self._friend, about_chunks("subscribe", unseen))
        self._busy.turn(self._friend, about_chunks("unsubscribe", unseen))

    def _talk(self) -> None:
        self._send("chat_send, direct", Text="Hello", Scope="Direct", To="friend")
        self._send("chat_send, local", Text="Hello", Scope="Local")
        self._send("clock_request")

    def _ask_about_everything(self) -> None:
        """These come last, since a long answer pushes the next request out of the processor's caches."""

        def everybody(_: Json) -> int:
            return len(self._busy.told)

        self._send("chat_send, public", everybody, Text="Hello")
        self._send("simulation_control", everybody, Speed=1)
        self._send("agent_list_request", lambda listed: len(listed["Agents"]))
        self._send("player_list_request", lambda listed: len(listed["Players"]))
        self._send("metrics_request")
        self._send("blueprint_list_request", lambda listed: len(listed["Blueprints"]))
        again = Client(self._busy)
        self._time(
            "hello, as an owner",
            again,
            first_owner(),
            items=lambda told: len(told["Player"]["OwnedEntities"]),
        )
        self._busy.turn(again)

    def _build(self, client: Client, blueprint: str, x: float, z: float) -> Any:
        return self._quietly(client, "spawn_blueprint", Blueprint=blueprint, Position=at(x, z))["Entity"][
            "Id"
        ]

    def _quietly(self, client: Client, name: str, **fields: object) -> Json:
        return self._busy.ask(client, action(name, **fields))[0]

    def _do(self, label: str, client: Client | None = None, /, **fields: object) -> Json:
        return self._time(label, client or self._me, action(tag_of(label), **fields))

    def _send(self, label: str, items: Callable[[Json], int] | None = None, /, **fields: object) -> Json:
        return self._time(label, self._me, {"type": tag_of(label), **fields}, items=items)

    def _time(
        self, label: str, client: Client, *messages: Json, items: Callable[[Json], int] | None = None
    ) -> Json:
        seconds = self._busy.turn(client, *messages)
        heard = require_success(client.heard())
        if not heard and label not in ("chunk_unsubscribe", "leaving"):
            raise Disagreement(f"{label} went unanswered")
        answer = heard[0] if heard else {}
        self._costs[label] = Cost(seconds, items(answer) if items else 1)
        return answer


def tag_of(label: str) -> str:
    return label.partition(",")[0]


def _fields(draft: object) -> Json:
    return {key: value for key, value in to_plain(draft).items() if key != "action"}
