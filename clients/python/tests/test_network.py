"""Addresses, tokens, TLS, and what is sent again when a connection fails."""

import http.client
import http.server
import json
import socket
import subprocess
import threading

import numpy as np
import pytest
from harness import Server, require_program

import arrayd as cp
import arrayd._shared


class Relay(http.server.BaseHTTPRequestHandler):
    """Passes requests on, in chunks as a proxy may, but for the faults that a test queues."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        counted = not self.path.endswith(("/release", "/renew", "/ops")) and b"dry_run" not in body
        counted &= "/workspaces/" not in self.path or b'"expr"' in body
        fault = self.server.faults.pop(0) if counted and self.server.faults else None
        if fault == "busy":
            error = {"code": "busy", "type": "RuntimeError", "message": "the queue is full"}
            status, reply = 429, json.dumps({"error": error}).encode()
        elif fault == "foreign":
            status, reply = 200, b"<html>Welcome</html>"
        else:
            self.server.passed += counted
            upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream)
            upstream.request(self.command, self.path, body or None, dict(self.headers))
            response = upstream.getresponse()
            status, reply = response.status, response.read()
            upstream.close()
        self.close_connection = fault in ("drop", "cut")
        if fault != "drop":
            self.send_response(status)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            pieces = [reply[: len(reply) // 2], reply[len(reply) // 2 :], b""]
            for piece in pieces[: 1 if fault == "cut" else 3]:
                self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))

    do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def relay(server):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay) as running:
        running.upstream, running.faults, running.passed = server.port, [], 0
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        session = cp.connect(f"127.0.0.1:{running.server_port}")
        running.passed = 0
        yield running
        session.close()
        running.shutdown()


@pytest.mark.parametrize("fault", ["drop", "cut", "busy"])
def test_what_is_safe_is_sent_again(relay, fault):
    relay.faults += [fault, None] * 3
    x = cp.asarray(np.arange(5000.0)) + 1
    assert np.array_equal(x.get(), np.arange(5000.0) + 1)
    assert not relay.faults and relay.passed == (3 if fault == "busy" else 6)


@pytest.mark.parametrize("fault", ["drop", "cut", "busy"])
def test_each_piece_runs_once_and_in_order_whatever_is_lost(relay, fault):
    relay.faults += [None, fault, None, None] * 3
    x = cp.zeros(3, int)
    x[0] = 1
    x[1] += x[x + 5][0]
    for step in range(1500):
        x[0] = (x[0] * 3 + step) % 1009
    wanted = 1
    for step in range(1500):
        wanted = (wanted * 3 + step) % 1009
    with pytest.raises(IndexError):
        x.get()
    assert x.tolist() == [wanted, 0, 0] and not relay.faults


def test_a_server_on_this_machine_is_reached_by_its_socket(session, relay):
    for each, family in ((session, socket.AF_UNIX), (cp.current_session(), socket.AF_INET)):
        connection = each.link.connect()
        assert connection.socket.family == family
        connection.close()


def test_a_socket_can_be_the_only_address(tmp_path):
    path = tmp_path / "socket"
    with Server("--device", "cpu", "--http", "off", "--socket", str(path)):
        session = cp.connect(f"unix://{path}")
        assert session.url == f"unix:{path}" and cp.asarray(np.ones(10**6)).get().sum() == 10**6
        session.close()


def test_a_named_store_is_sent_again_only_if_it_never_began(relay):
    relay.faults += ["busy", "drop"]
    with pytest.raises(ConnectionError, match="may or may not"):
        cp.store("once", [1, 2])
    assert relay.passed == 1
    cp.forget("once")


def test_retries_end(relay):
    relay.faults += ["drop"] * 10
    with pytest.raises(cp.UnreachableError):
        cp.ones(3).get()
    assert relay.passed == 4


def test_another_kind_of_server_is_named(relay):
    relay.faults += ["foreign"]
    with pytest.raises(cp.UnreachableError, match="something else replied.*Welcome"):
        cp.connect(f"127.0.0.1:{relay.server_port}")


def test_an_unreachable_server_says_how_to_start_one(python, session):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(cp.UnreachableError, match=f"(?s){url}.*arrayd serve.*ARRAYD_URL"):
            cp.connect(url)
        assert python("import arrayd; print(arrayd.is_available())", ARRAYD_URL=url) == "False\n"
    assert cp.current_session() is session


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (None, "http://127.0.0.1:7470"),
        (" node ", "http://node:7470"),
        ("node:1", "http://node:1"),
        ("[::1]", "http://[::1]:7470"),
        ("https://node/arrayd/", "https://node/arrayd"),
    ],
)
def test_an_address_is_read_without_being_tried(monkeypatch, given, meant):
    monkeypatch.delenv("ARRAYD_URL")
    assert cp.Session(given).url == meant


@pytest.mark.parametrize("given", ["ftp://node", "http://", "node:port", "a:b@node", "node/a b"])
def test_a_bad_address(given):
    with pytest.raises(ValueError):
        cp.Session(given)


def test_a_deadline(server):
    session = cp.connect(server.url, timeout_s=0.05)
    with pytest.raises(TimeoutError):
        float(cp.sin(cp.arange(2.0**42)).sum())
    session.close()


def test_tokens_and_tls(tmp_path):
    tokens, certificate, key = (str(tmp_path / name) for name in ("tokens", "crt", "key"))
    token = "a-token-of-some-length"
    (tmp_path / "tokens").write_text(f"{token} team write\n")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    subprocess.run(
        [require_program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
        + ["-addext", "subjectAltName=IP:127.0.0.1"],
        check=True,
        capture_output=True,
    )
    flags = "--tokens", tokens, "--tls-cert", certificate, "--tls-key", key
    with Server("--device", "cpu", *flags) as secure:
        url = f"https://127.0.0.1:{secure.port}"
        with pytest.raises(cp.UnreachableError, match="certificate"):
            cp.connect(url, token)
        with pytest.raises(PermissionError, match="ARRAYD_TOKEN"):
            cp.connect(url, ca_file=certificate)
        session = cp.connect(url, token, ca_file=certificate)
        assert (cp.asarray(np.ones(500_000)) * 2).get().sum() == 1_000_000
        session.close()


def test_a_large_array_passes_through_shared_memory(server, monkeypatch):
    sends, send = [], cp._shared.send
    monkeypatch.setattr(cp._shared, "send", lambda *args: sends.append(send(*args)))
    wanted = np.arange(5 * 2**20 + 3.0)
    x = cp.asarray(wanted)
    x[0] = wanted[0] = -1
    assert np.array_equal(x.get(), wanted)
    assert np.array_equal(cp.asarray(wanted[::-1], "c8").get(), wanted[::-1].astype("c8"))
    assert len(sends) == 2
    with Server("--device", "cpu", "--memory-limit", "32MiB") as small:
        session = cp.connect(f"127.0.0.1:{small.port}")
        with pytest.raises(MemoryError):
            cp.asarray(wanted)
        assert cp.arange(4).sum() == 6
        session.close()
