"""What a connection may hold, and for how long: deadlines, pings, the cap on all buffers, and faults."""

import contextlib
import math
import socket

import pytest
import trio
from wsproto.frame_protocol import Opcode

from tests.support.gates import UPGRADE, gate, until
from tests.support.servers import chunks

KIB = 1024
WATCH = {"type": "chunk_subscribe", "Chunks": chunks(*((x, z) for x in range(12) for z in range(12)))}


async def test_hello_must_be_accepted_within_30_s(mock_clock):
    async with gate(mock_clock) as server:
        prompt, refused = await server.dial(), await server.dial()
        await server.wait(29.9)
        await prompt.ask("hello", ProtocolVersion=1)
        await refused.ask("hello", ProtocolVersion=2)
        await server.wait(0.2)
        assert await refused.closed_with() == (1008, "no hello was accepted within 30 s")
        assert await prompt.is_served()


async def test_a_silent_socket_is_pinged_and_then_closed(mock_clock):
    async with gate(mock_clock) as server:
        answering, deaf = await server.join(), await server.join()
        await server.wait(30)
        assert deaf.payloads(Opcode.PING) == []
        await server.wait(15)
        await until(lambda: deaf.payloads(Opcode.PING))
        await server.wait(285)
        assert len(server.hall.sessions) == 2
        await answering.write(answering.codec.pong())
        await server.wait(15)
        assert await deaf.closed_with() == (1008, "no ping was answered for 300 s")
        assert await answering.is_served()


async def test_a_stall_of_our_own_closes_nobody(mock_clock):
    async with gate(mock_clock) as server:
        client = await server.join()
        await server.wait(45)
        await server.wait(3600, step_s=3600)
        assert await client.is_served()


async def test_a_client_that_we_are_not_reading_is_not_taken_for_dead(mock_clock, monkeypatch):
    async with gate(mock_clock) as server:
        client = await server.join()
        with monkeypatch.context() as patch:
            patch.setattr("world.server.session._MOST_WAITING_MESSAGES", 0)
            await client.say(*[{"type": "clock_request"}] * 5)
            await server.wait(600)
        [session] = server.hall.sessions.values()
        session.link.resume_reading()
        await until(lambda: len(client.payloads(Opcode.TEXT)) == 6)


async def test_a_client_that_is_working_through_a_backlog_is_not_taken_for_dead(mock_clock):
    async with gate(mock_clock) as server:
        client = await server.join()
        [session] = server.hall.sessions.values()
        session.link._stream.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 32 * KIB)
        client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * KIB)
        session.link.send([bytes(16 * KIB * KIB)])
        for _ in range(24):
            client.received = b""
            await until(lambda: client.pull().received)
            await server.wait(15)
        assert server.hall.sessions


async def test_idle_sockets_share_one_sweep_and_none_need_none(mock_clock):
    def next_wake_s():
        return trio.lowlevel.current_statistics().seconds_to_next_deadline

    async with gate(mock_clock) as server:
        clients = []
        for _ in range(3):
            clients.append(await server.join())
            await server.wait(5)
        for _ in range(3):
            assert next_wake_s() == 15
            await server.wait(15)
        for client in clients:
            await client.hang_up()
        await until(lambda: not server.hall.sessions)
        await server.wait(1)
        assert next_wake_s() == math.inf


async def test_a_message_must_arrive_within_two_minutes(mock_clock):
    async with gate(mock_clock) as server:
        slow, slower = await server.join(), await server.join()
        frame = slow.codec.send_data('{"type": "clock_request"}')
        for at in range(2, 18, 2):
            for client in (slow, slower):
                await client.write(frame[at - 2 : at])
            await server.wait(15)
        await slow.write(frame[16:] + frame[:8])
        await slower.write(frame[16:17])
        await server.wait(15)
        assert await slower.closed_with() == (1008, "a message took over 120 s to arrive")
        await slow.write(frame[8:])
        await until(lambda: len(slow.payloads(Opcode.TEXT)) == 3)


@pytest.mark.parametrize(
    ("route", "length", "status"), [("/mcp", 13, 400), ("/mcp", 14, 408), ("/designs/preview", 14, 408)]
)
async def test_a_body_must_arrive_within_two_minutes(mock_clock, route, length, status):
    async with gate(mock_clock) as server:
        headers = {"Accept": "application/json", "Content_Type": "application/json"}
        # The first call loads the SDK in a thread, which no jump of the clock would wait for.
        await server.http("POST /mcp", **headers)
        client = await (await server.line()).request(f"POST {route}", Content_Length=length, **headers)
        for _ in range(13):
            await server.wait(9)
            await client.write(b"{")
        if length > 13:
            await server.wait(3.1)
        assert (await client.answer()).status == status
        assert ("120 s in all" in client.text) == (status == 408)


async def test_a_flood_of_pings_is_read_slowly(mock_clock, monkeypatch):
    monkeypatch.setattr("world.server.intake.READ_BURSTS", 0.03)
    burst = 100
    async with gate(mock_clock) as server:
        client = await server.join()
        await client.write(client.codec.ping() * (burst - 1))
        assert await client.is_served()
        await client.write(client.codec.ping() * 50)
        await until(lambda: len(client.payloads(Opcode.PONG)) == burst + 49)
        await client.say({"type": "clock_request"})
        assert len(client.payloads(Opcode.TEXT)) == 2
        await server.wait(0.05)
        await until(lambda: len(client.payloads(Opcode.TEXT)) == 3)


async def test_past_the_cap_on_all_input_the_largest_holder_is_closed(mock_clock):
    async with gate(mock_clock, {"buffer_bytes": 1024 * KIB}) as server:
        small, large = await server.join(), await server.join()
        frame = small.codec.send_data('{"type": "clock_request"}' + " " * 900 * KIB)
        for _ in range(3):
            await large.write(frame)
        await until(lambda: len(large.payloads(Opcode.TEXT)) == 4)
        await small.write(frame[: 200 * KIB])
        await large.write(frame[: 500 * KIB])
        upload = await server.line()
        await upload.request("POST /designs/preview", b" " * 320 * KIB, Content_Length=4096 * KIB)
        assert len(server.hall.sessions) == 2
        await upload.write(b" " * 100 * KIB)
        code, reason = await large.closed_with()
        assert (code, "over 1 MiB for its connections (limits.buffer_bytes)" in reason) == (1008, True)
        await upload.write(b" " * 500 * KIB)
        assert (await upload.answer()).status == 503
        await small.write(frame[200 * KIB :])
        await until(lambda: len(small.payloads(Opcode.TEXT)) == 2)


async def test_unsent_output_counts_toward_the_cap(mock_clock):
    async with gate(mock_clock, {"buffer_bytes": 1024 * KIB}) as server:
        stalled, other = await server.join(), await server.join()
        await stalled.say(WATCH)
        await until(lambda: mock_clock.jump(0.01) or len(server.hall.sessions) == 1)
        assert "limits.buffer_bytes" in (await stalled.closed_with())[1]
        assert await other.is_served()


def fault(*_, **__):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    "place",
    [
        "connections.Outbox",
        "admission.Admission.place_for",
        "connections.identify",
        "connections.read_head",
        "scheduler.Scheduler.admit",
        "hypercorn_bridge.HttpServer.serve",
        "routes._describe_world",
    ],
)
async def test_a_fault_in_a_new_connection_harms_no_other_and_frees_its_place(
    mock_clock, monkeypatch, caplog, place
):
    async with gate(mock_clock, {"connections": 3}) as server:
        other = await server.join()
        with monkeypatch.context() as patch:
            patch.setattr(f"world.server.{place}", fault)
            for headers in ({}, UPGRADE):
                unlucky = await server.line()
                with contextlib.suppress(ConnectionError):
                    await unlucky.request("GET /ws" if headers else "GET /world", **headers)
                await unlucky.hang_up()
            await until(lambda: "ZeroDivisionError" in caplog.text)
        await server.wait(1)
        for client in (other, await server.join(), await server.join()):
            assert await client.is_served()


async def test_a_fault_in_the_sweep_closes_one_socket_and_the_sweep_goes_on(mock_clock, caplog):
    async with gate(mock_clock) as server:
        unlucky, other = await server.join(), await server.join()
        next(iter(server.hall.sessions.values())).link._stream.received_bytes = None
        await server.wait(45)
        assert (await unlucky.closed_with())[0] == 1011
        await until(lambda: other.payloads(Opcode.PING))
    assert "TypeError" in caplog.text


async def test_a_fault_in_counting_buffers_harms_nobody(mock_clock, monkeypatch, caplog):
    monkeypatch.setattr("world.server.buffers.Buffers.grew", fault)
    async with gate(mock_clock) as server:
        assert await (await server.join()).is_served()
    assert "ZeroDivisionError" in caplog.text


async def test_a_hello_that_came_while_the_server_was_held_up_is_in_time(mock_clock):
    async with gate(mock_clock) as server:
        silent, *lines = [await server.dial() for _ in range(12)]
        for line in lines:
            line.socket.send(line.codec.send_data('{"type": "hello", "ProtocolVersion": 1}'))
        mock_clock.jump(60)
        for line in lines:
            await until(lambda line=line: line.payloads(Opcode.TEXT) or line.payloads(Opcode.CLOSE))
            assert line.payloads(Opcode.CLOSE) == []
        await server.wait(1)
        assert [await line.is_served() for line in lines] == [True] * 11
        assert await silent.closed_with() == (1008, "no hello was accepted within 30 s")
