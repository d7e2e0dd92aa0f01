"""`hello`, and the list of those who have said it."""

import hashlib
import secrets
from statistics import fmean

from protocol.limits import CHUNK_SIZE_M, MAX_NAME_CHARS, PROTOCOL_VERSION, REGION_SIZE_M, SEA_LEVEL_M
from protocol.messages import Hello, PlayerList, PlayerListRequest, Prompt, WorldBootstrap
from protocol.problems import quoted
from protocol.snapshots import ConnectedPlayer, PlayerSnapshot
from protocol.values import WorldPosition
from world.agents.employing import brains_of
from world.core.outcome import Refusal
from world.core.world import World
from world.rules.accounts import SignIn, body_of
from world.rules.prompts import waiting_for
from world.server.hall import Hall
from world.server.session import Session
from world.server.solar import solar_of


def hello(hall: Hall, session: Session, message: Hello) -> None:
    """A refused hello changes nothing, and a spectator may say it again in order to sign in."""
    if message.protocol_version != PROTOCOL_VERSION:
        raise Refusal(
            f"ProtocolVersion must be {PROTOCOL_VERSION}, which this server speaks, "
            f"not {message.protocol_version}"
        )
    if session.login_name is not None:
        raise Refusal(
            f"this connection has already said hello as {quoted(session.login_name)}; "
            "open another to be somebody else"
        )
    fresh_token = secrets.token_urlsafe(32)
    signed_in = hall.registrar.sign_in(session, message, fresh_token, hall.now_s)
    player = _player(hall.world, signed_in, fresh_token) if signed_in else None
    is_operator = session.is_local or bool(signed_in and signed_in.account.is_operator)
    session.tell(_bootstrap(hall, is_operator, player))
    session.has_said_hello = True
    session.client_name = "".join(filter(str.isprintable, message.client_name[:MAX_NAME_CHARS]))
    if signed_in:
        hall.sign_in(session, signed_in.account)
    if message.resume_key:
        # A digest, so that a long key is not kept.
        hall.take_over(session, hashlib.sha256(message.resume_key.encode()).digest())
    for prompt in waiting_for(hall.world, session.actor):
        session.tell(Prompt(prompt))


def player_list(hall: Hall, session: Session, _: PlayerListRequest) -> None:
    session.tell(PlayerList(players_seen_by(hall, session)))


def players_seen_by(hall: Hall, session: Session) -> tuple[ConnectedPlayer, ...]:
    return tuple(_row(hall.world, other, other is session) for other in hall.present())


def _player(world: World, signed_in: SignIn, fresh_token: str) -> PlayerSnapshot:
    account = signed_in.account
    return PlayerSnapshot(
        id=account.id,
        login_name=account.login_name,
        display_name=account.display_name,
        was_registered=signed_in.was_registered,
        owned_entities=tuple(world.store.owned_by(account.owner)),
        token=fresh_token if signed_in.was_registered else None,
    )


def _bootstrap(hall: Hall, is_operator: bool, player: PlayerSnapshot | None) -> WorldBootstrap:
    info = hall.world.info
    return WorldBootstrap(
        protocol_version=PROTOCOL_VERSION,
        planet_id=info.planet_id,
        planet_name=info.name,
        seed=info.terrain.seed,
        generator_version=info.terrain.generator_version,
        region_size_meters=REGION_SIZE_M,
        chunk_size_meters=CHUNK_SIZE_M,
        sea_level_meters=SEA_LEVEL_M,
        simulation=hall.simulation,
        spawn_position=hall.world.terrain.spawn,
        may_control_simulation=is_operator,
        brains=brains_of(hall.world),
        player=player,
        solar=solar_of(hall.world),
    )


def _row(world: World, session: Session, is_you: bool) -> ConnectedPlayer:
    body = body_of(world, session.actor.owner) if session.actor.owner else None
    return ConnectedPlayer(
        client_id=session.id,
        client_name=session.client_name,
        subscribed_chunks=len(session.watching),
        is_you=is_you,
        login_name=session.login_name,
        position=body.transform_at(world.now).position if body else _middle_of_view(world, session),
        body=body.id if body else None,
    )


def _middle_of_view(world: World, session: Session) -> WorldPosition | None:
    if not session.watching:
        return None
    x = (fmean(chunk.x for chunk in session.watching) + 0.5) * CHUNK_SIZE_M
    z = (fmean(chunk.z for chunk in session.watching) + 0.5) * CHUNK_SIZE_M
    return WorldPosition(x, world.space.ground(x, z), z)
