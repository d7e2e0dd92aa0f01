import http.client
import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.servers import PATIENCE_S

UPGRADE = b"GET /ws HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
KEY = b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"


def test_healthz_answers(flat_server):
    assert flat_server.json("/healthz") == {"status": "ok"}


def test_the_world_is_described(flat_server):
    world = flat_server.json("/world")
    assert (world["name"], world["seed"], world["spawn"]) == ("A <b>", 5, {"X": 0, "Y": 10, "Z": 0})
    assert world["clock"]["SimulationTimeTicks"] < flat_server.json("/world")["clock"]["SimulationTimeTicks"]


def test_a_world_with_no_disk_has_the_earths_sky(flat_server):
    solar = flat_server.json("/world")["solar"]
    assert (round(solar["obliquity_degrees"], 1), round(solar["sidereal_day_seconds"])) == (23.4, 86_164)
    assert -2 < solar["precession_degrees"] < 0
    assert solar["sun_direction"]["Y"] > 0.4


def test_the_about_page_gives_the_socket_and_keeps_text_as_text(flat_server):
    page = flat_server.get("/about").read().decode()
    assert f"ws://127.0.0.1:{flat_server.port}/ws" in page
    assert "A &lt;b&gt;" in page
    assert "<i>" not in flat_server.get("/about", Host="<i>").read().decode()


@pytest.mark.parametrize("accept", ["*/*", "application/json, text/plain, */*", "text/html,*/*;q=0.8"])
def test_metrics_are_json_by_default(flat_server, accept):
    assert flat_server.get("/metrics", Accept=accept).headers["Content-Type"] == "application/json"


@pytest.mark.parametrize("accept", ["text/plain", "application/openmetrics-text;version=1.0.0,*/*;q=0.1"])
def test_prometheus_reads_the_same_figures(flat_server, accept):
    text = flat_server.get("/metrics", Accept=accept).read().decode()
    families = {family.name: family for family in text_string_to_metric_families(text)}
    as_json = flat_server.json("/metrics")
    assert len(families) == len(as_json) - 1
    assert families["stillworld_blueprints"].samples[0].value == as_json["Blueprints"]
    assert families["stillworld_database_writes"].type == "counter"


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"GET /nowhere HTTP/1.1\r\nHost: a\r\n\r\n", b"404"),
        (b"POST /world HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\n{}", b"405"),
        (b"GET /ws HTTP/1.1\r\nHost: a\r\n\r\n", b"426"),
        (b"nonsense\r\n\r\n", b"400"),
        (UPGRADE + b"Host: a\r\n\r\n", b"400"),
        (UPGRADE + KEY + "Host: é\r\n\r\n".encode(), b"400"),
        (UPGRADE + KEY + b"Host: a\r\nCookie: " + b"c" * 40_000 + b"\r\n\r\n", b"400"),
    ],
    ids=["unknown", "method", "no upgrade", "not http", "no key", "host not ascii", "huge head"],
)
def test_a_bad_request_gets_a_status_and_is_closed(flat_server, request_bytes, status):
    with socket.create_connection(("127.0.0.1", flat_server.port), PATIENCE_S) as connection:
        connection.sendall(request_bytes)
        assert connection.makefile("rb").read().split()[1] == status


def test_a_connection_is_never_kept_for_a_second_request(flat_server):
    connection = http.client.HTTPConnection("127.0.0.1", flat_server.port, timeout=PATIENCE_S)
    connection.request("GET", "/healthz")
    assert connection.getresponse().will_close
