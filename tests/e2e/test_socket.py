"""REST on a Unix socket, and bodies that pass through shared memory."""

import http.client
import json
import mmap
import os
import socket
from pathlib import Path

import numpy as np
import pytest
from harness import Server, wait_until

SLOT = 1 << 18


def connect(name):
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(30)
    connection.connect(name.replace("@", "\0", 1) if name[0] == "@" else name)
    return connection


def ask(connection, request, *headers):
    connection.sendall(
        "\r\n".join([f"{request} HTTP/1.1", "Host: localhost", *headers, "\r\n"]).encode()
    )


def read_reply(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, reply.read()


def begin_sharing(connection, request, length):
    ask(connection, request, f"Arrayd-Shared-Memory: {length}")
    _, (file,), _, _ = socket.recv_fds(connection, 1, 1)
    try:
        with pytest.raises(PermissionError):
            os.ftruncate(file, 0)
        return mmap.mmap(file, 0)
    finally:
        os.close(file)


def send_shared(connection, request, data):
    with begin_sharing(connection, request, len(data)) as ring:
        for done in range(0, len(data), SLOT):
            ring.seek(done % len(ring))
            ring.write(data[done : done + SLOT])
            connection.sendall(b".")
            assert connection.recv(1) == b"."
    return read_reply(connection)


@pytest.fixture
def local(rest):
    with connect(rest.get("/v1/info")["socket"]) as connection:
        yield connection


def test_a_socket_file_is_made_replaced_and_removed(tmp_path):
    path = str(tmp_path / "arrayd.sock")
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(path)
    with Server("--device", "cpu", "--socket", path), connect(path) as connection:
        ask(connection, "GET /v1/info")
        assert json.loads(read_reply(connection)[1])["socket"] == path
        with pytest.raises(AssertionError, match="choose another path"):
            Server("--device", "cpu", "--socket", path)
    assert not os.path.exists(path)


def test_a_file_that_is_no_socket_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(AssertionError, match="choose another path"):
        Server("--device", "cpu", "--socket", str(tmp_path / "notes"))
    assert (tmp_path / "notes").read_text() == "mine"


def test_the_socket_can_be_turned_off():
    with Server("--device", "cpu", "--socket", "off") as server:
        assert server.get("/v1/info")["socket"] is None


def test_the_socket_asks_for_tokens_too(tmp_path):
    (tmp_path / "tokens").write_text(f"{'t' * 32} a write\n")
    flags = "--device", "cpu", "--tokens", str(tmp_path / "tokens")
    with (
        Server(*flags, token="t" * 32) as server,
        connect(server.get("/v1/info")["socket"]) as local,
    ):
        ask(local, "PUT /v1/arrays/x?format=raw&dtype=u1", "Arrayd-Shared-Memory: 9")
        assert read_reply(local)[0] == 401


@pytest.mark.parametrize("length", [1, SLOT, 9 * SLOT + 5])
def test_a_body_passes_through_shared_memory(server, local, length):
    data, found = os.urandom(length), b""
    assert send_shared(local, "PUT /v1/arrays/x?format=raw&dtype=u1", data)[0] == 200
    assert server.download("x").tobytes() == data
    with begin_sharing(local, "GET /v1/arrays/x/data?format=raw", length) as ring:
        for done in range(0, length, SLOT):
            assert local.recv(1) == b"."
            found += ring[done % len(ring) :][: min(SLOT, length - done)]
            local.sendall(b".")
    assert read_reply(local) == (200, b"") and found == data


def test_a_bad_body_leaves_the_connection_usable(server, local):
    status, body = send_shared(local, "PUT /v1/arrays/x?format=npy", bytes(6 * SLOT))
    assert status == 400 and b".npy" in body and not server.list()["arrays"]
    server.upload("x", np.zeros(3))
    ask(local, "GET /v1/arrays/x/data?format=raw", "Arrayd-Shared-Memory: 25")
    assert b"25 bytes" in read_reply(local)[1]


@pytest.mark.parametrize("request_line", ["PUT /v1/arrays/y?dtype=u1&", "GET /v1/arrays/x/data?"])
def test_a_client_that_goes_away_leaves_nothing(server, local, request_line):
    server.upload("x", np.zeros(9 * SLOT, "u1"))
    before = server.state()
    begin_sharing(local, f"{request_line}format=raw", 9 * SLOT).close()
    local.close()
    maps = f"/proc/{server.process.pid}/maps"
    wait_until(lambda: "memfd:arrayd" not in Path(maps).read_text(), 10)
    wait_until(lambda: server.state() == before, 10)


def test_shared_memory_is_refused_over_tcp(rest):
    status, _, body = rest.send("PUT", "/v1/arrays/x", headers={"Arrayd-Shared-Memory": "8"})
    assert status == 400 and b"Unix socket" in body
