"""A Trio client, with which a bot is ten lines. Begin with `connect`."""

import math
import os
import uuid
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import TypeVar, cast
from urllib.parse import urlsplit

import trio
from trio_websocket import ConnectionRejected, HandshakeError, WebSocketConnection, open_websocket_url

from protocol import messages
from protocol._exchange import Disconnected, Exchange, Expected, Refused
from protocol._mirror import Mirror
from protocol._token_file import TokenFile
from protocol.actions import (
    Action,
    DescribePlace,
    GoToRoom,
    InspectEntity,
    MoveEntity,
    NavigateEntity,
    TakeBody,
)
from protocol.codec import component
from protocol.components import Journey, Physics, Transform
from protocol.driving import drive_transform, rider_transform
from protocol.limits import PROTOCOL_VERSION, TICKS_PER_SECOND
from protocol.messages import ActionResult, ClientMessage, ServerMessage, WorldBootstrap
from protocol.motion import flight_end_ticks, transform_at
from protocol.places import PlaceSnapshot
from protocol.rides import Drive, Riding
from protocol.routes import Lap, lap_transform
from protocol.snapshots import EntitySnapshot, PropSnapshot, SimulationStateSnapshot
from protocol.values import (
    WORLD_OWNER,
    BlueprintId,
    ChunkId,
    EntityId,
    RequestId,
    WorldPosition,
    player_owner,
)

__all__ = ["Client", "Disconnected", "Refused", "connect"]

M = TypeVar("M", bound=ServerMessage)

_MOST_MESSAGE_CHARS = 256 * 1024 * 1024
_RECEIVE_BYTES = 64 * 1024
_CONNECT_TIMEOUT_S = 30
_MOST_REFUSAL_CHARS = 200
# A journey can be cut short, or the clock change speed, while `walk_to` waits.
_SEARCH_WAIT_S = 0.5
_DOOR_WAIT_S = 0.1
_REACHED_M = 0.01
_LONGEST_WAIT_S = 1.0
_SHORTEST_WAIT_S = 0.002


class Client:
    """Made by `connect`. Any number of tasks may use it at once.

    Whatever waits on the server raises `Refused` if it says no, and `Disconnected` if it has gone.
    """

    bootstrap: WorldBootstrap
    """The answer to `hello`. `bootstrap.player.token` holds a new account's token."""

    def __init__(self, socket: WebSocketConnection) -> None:
        self._exchange = Exchange(socket, self._observe)
        self._mirror = Mirror()
        self._changing_view = trio.Semaphore(1)
        self._simulation, self._heard_at_s = SimulationStateSnapshot(0, 0, 0), 0.0
        self._body: EntityId | None = None

    async def act(self, action: Action) -> ActionResult:
        """Returns once the action has happened and is on the server's disk."""
        result = await self.ask(messages.ActionRequest(RequestId(str(uuid.uuid4())), action), ActionResult)
        if not result.success:
            raise Refused(result.error)
        return result

    async def ask(self, request: ClientMessage, answer: type[M]) -> M:
        """For any request that has one answer: `await client.ask(PlayerListRequest(), PlayerList)`."""
        expected = Expected(lambda message: isinstance(message, answer))
        return cast("M", await self._exchange.request(request, expected))

    async def receive(self) -> ServerMessage:
        """The next message that was not an answer, such as a delta. Only the latest 256 are kept."""
        return await self._exchange.next_unasked()

    def now(self) -> int:
        """The shared clock, in ticks."""
        elapsed_s = (trio.current_time() - self._heard_at_s) * self._simulation.speed
        return self._simulation.simulation_time_ticks + int(elapsed_s * TICKS_PER_SECOND)

    def position_of(self, entity: EntitySnapshot) -> WorldPosition:
        """Where a thing is now, even in the middle of a journey, an arc, a roll, a ride or a lap."""
        if drive := component(entity, Drive):
            ridden, riding = drive_transform(drive, self.now()), component(entity, Riding)
            return (rider_transform(ridden, riding) if riding else ridden).position
        transform = cast("Transform", component(entity, Transform))
        if lap := component(entity, Lap):
            lapping, riding = lap_transform(lap, self.now(), transform.rotation), component(entity, Riding)
            return (rider_transform(lapping, riding) if riding else lapping).position
        journey, physics = component(entity, Journey), component(entity, Physics)
        return transform_at(transform, journey, physics, self.now()).position

    async def design(self, name: str) -> BlueprintId:
        """The newest design of that name: the account's own, else the shipped one, the world's or anybody's."""
        listed = await self.ask(messages.BlueprintListRequest(), messages.BlueprintList)
        named = [each for each in listed.blueprints if each.name == name]
        if not named:
            raise LookupError(f"there is no design called {name!r}")
        me = self.bootstrap.player and player_owner(self.bootstrap.player.id)
        # The server lists a shipped design before its namesakes, and `min` takes the first of equals.
        return min(named, key=lambda each: (each.creator != me, each.creator != WORLD_OWNER)).id

    async def take_body(self) -> EntitySnapshot:
        """The account's body, made near the spawn if it has none."""
        body = cast("EntitySnapshot", (await self.act(TakeBody())).entity)
        self._body = body.id
        return body

    async def walk_to(self, x: float, z: float) -> WorldPosition:
        """Walks the body straight toward a point, and returns where it stopped, which may be short.

        If the walk ends in a fall, this waits for the landing.
        """
        body = self._body or (await self.take_body()).id
        await self.act(MoveEntity(body, WorldPosition(x, 0.0, z)))
        return await self._when_still(body)

    async def navigate_to(self, x: float, y: float, z: float) -> WorldPosition:
        """Walks the body by whatever way there is to the storey that `y` picks, and returns where it stopped.

        Raises `Refused`, with the reason, if there is no way. Somebody or something new may still stop it short.
        """
        body = self._body or (await self.take_body()).id
        await self.act(NavigateEntity(body, WorldPosition(x, y, z)))
        at, before = await self._when_still(body), None
        while at != before and math.hypot(at.x - x, at.z - z) > _REACHED_M:
            # It may only be standing while the server looks for another way.
            await trio.sleep(_SEARCH_WAIT_S)
            at, before = await self._when_still(body), at
        return at

    async def describe_place(self, entity: EntityId | None = None) -> PlaceSnapshot:
        """The room that a thing is in, by default the body, or else the spot outdoors."""
        subject = entity or self._body or (await self.take_body()).id
        return cast("PlaceSnapshot", (await self.act(DescribePlace(subject))).place)

    async def go_to_room(
        self,
        room: str | None = None,
        *,
        exit: str | None = None,
        building: EntityId | None = None,
        run: bool = False,
    ) -> PlaceSnapshot:
        """Walks the body to a room or through an exit, opening doors, and describes where it stopped.

        Raises `Refused` if there is no such room, or no way. If it is stopped short, `stopped_by` may say why.
        """
        body = self._body or (await self.take_body()).id
        await self.act(GoToRoom(body, room, exit, building, run))
        await self._when_still(body)
        while (place := await self.describe_place(body)).on_its_way:
            await trio.sleep(_DOOR_WAIT_S)
            await self._when_still(body)
        return place

    async def _when_still(self, body: EntityId) -> WorldPosition:
        while True:
            walker = cast("EntitySnapshot", (await self.act(InspectEntity(body))).entity)
            end_ticks = _motion_end_ticks(walker)
            if end_ticks is None:
                return self.position_of(walker)
            ticks_a_second = self._simulation.speed * TICKS_PER_SECOND
            left_s = (end_ticks - self.now()) / ticks_a_second if ticks_a_second else float("inf")
            await trio.sleep(max(_SHORTEST_WAIT_S, min(left_s, _LONGEST_WAIT_S)))

    @property
    def entities(self) -> Mapping[EntityId, EntitySnapshot]:
        """Everything in the watched chunks, kept up to date."""
        return self._mirror.entities

    @property
    def props(self) -> Mapping[str, PropSnapshot]:
        """The datadisks' buildings that can be seen from the watched chunks, kept up to date."""
        return self._mirror.props

    def ground_height(self, x: float, z: float) -> float:
        """In metres. Raises `LookupError` outside the watched chunks."""
        return self._mirror.ground_height(x, z)

    async def watch(self, chunks: Iterable[ChunkId]) -> None:
        """Adds to the watched chunks, and returns when they are all in `entities`."""
        wanted = dict.fromkeys(chunks)
        await self._changing_view.acquire()
        new = tuple(chunk for chunk in wanted if chunk not in self._mirror.heightmaps)
        if not new:
            self._changing_view.release()
            return
        last_snapshot = Expected(
            lambda message: isinstance(message, messages.ChunkSnapshot) and message.chunk == new[-1],
            then=self._changing_view.release,
        )
        await self._exchange.request(messages.ChunkSubscribe(new), last_snapshot)

    async def unwatch(self, chunks: Iterable[ChunkId]) -> None:
        unwanted = set(chunks)
        await self._changing_view.acquire()
        old = tuple(unwanted & self._mirror.heightmaps.keys())

        def forget() -> None:
            for chunk in old:
                self._mirror.forget(chunk)
            self._changing_view.release()

        # An unsubscription has no answer. Any answer to a later request shows that it has been heard.
        self._exchange.send(messages.ChunkUnsubscribe(old))
        with suppress(Refused):
            heard = Expected(lambda message: isinstance(message, messages.Clock), then=forget)
            await self._exchange.request(messages.ClockRequest(), heard)

    def _observe(self, message: ServerMessage) -> None:
        match message:
            case messages.ChunkSnapshot():
                self._mirror.apply_snapshot(message)
            case messages.EntityDelta():
                self._mirror.apply_delta(message)
            case messages.PropDelta():
                self._mirror.apply_props(message)
            case WorldBootstrap() | messages.SimulationState() | messages.Clock():
                self._simulation, self._heard_at_s = message.simulation, trio.current_time()


def _motion_end_ticks(entity: EntitySnapshot) -> int | None:
    if journey := component(entity, Journey):
        return journey.end_time_ticks
    if drive := component(entity, Drive):
        return drive.start_time_ticks + int(drive.duration_seconds * TICKS_PER_SECOND)
    physics = component(entity, Physics)
    return flight_end_ticks(physics) if physics and physics.origin else None


@asynccontextmanager
async def connect(
    url: str,
    *,
    name: str | None = None,
    token: str | None = None,
    token_file: str | os.PathLike[str] | None = None,
    client_name: str = "protocol.client",
    invite: str | None = None,
) -> AsyncIterator[Client]:
    """Signs in as `name`, registering it if it is new. With neither a name nor a token, spectates.

    `url` is the one that the server prints, or its socket's. A new account's token is written to
    `token_file`, which can serve any number of worlds, and read from there the next time. `invite` is the
    code in an operator's invitation, for a world that registers nobody without one.
    """
    kept = None if token_file is None else TokenFile(token_file, url)
    hello = messages.Hello(
        PROTOCOL_VERSION, token=token, client_name=client_name, login_name=name, invite=invite
    )
    async with AsyncExitStack() as stack:
        client = Client(await _open_socket(url, stack))
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(client._exchange.read)
                nursery.start_soon(client._exchange.write)
                greet = partial(client.ask, answer=WorldBootstrap)
                client.bootstrap = await (kept.sign_in(hello, greet) if kept else greet(hello))
                yield client
                nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            if len(group.exceptions) > 1:
                raise
            failure = group.exceptions[0]
        else:
            return
        # Out of its group, so that a plain `except Refused` works around the whole block.
        raise failure


async def _open_socket(url: str, stack: AsyncExitStack) -> WebSocketConnection:
    parts = urlsplit(url if "://" in url else f"http://{url}")
    path = parts.path.rstrip("/").removesuffix("/ws") + "/ws"
    socket_url = parts._replace(scheme=parts.scheme.replace("http", "ws"), path=path).geturl()
    opening = open_websocket_url(
        socket_url,
        max_message_size=_MOST_MESSAGE_CHARS,
        receive_buffer_size=_RECEIVE_BYTES,
        connect_timeout=_CONNECT_TIMEOUT_S,
    )
    try:
        return await stack.enter_async_context(opening)
    except ConnectionRejected as error:
        words = repr((error.body or b"").decode(errors="replace").strip()[:_MOST_REFUSAL_CHARS])
        raise Disconnected(
            f"cannot connect to {socket_url}: it answered {error.status_code}, {words}"
        ) from error
    except HandshakeError as error:
        raise Disconnected(f"cannot connect to {socket_url}: {error.__cause__ or repr(error)}") from error
