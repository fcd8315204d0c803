"""Tokens, namespaces, roles, quotas, TLS, and who may listen and call."""

import re
import signal
import socket
import subprocess
import threading

import numpy as np
import pytest
from harness import BINARY, ApiError, Server, require_program, wait_until

TOKENS = """\
secret-alice alpha write
secret-reader alpha read
secret-bob beta write 4MiB
secret-root ops admin
"""
ENDLESS = "sum(rand(10**15))"


@pytest.fixture(scope="module")
def shared_team(flags, tmp_path_factory):
    path = tmp_path_factory.mktemp("access") / "tokens"
    path.write_text(TOKENS)
    with Server(*flags, "--tokens", path, "--log-level", "debug", token="secret-root") as server:
        yield server
        assert "secret-" not in server.log()


@pytest.fixture
def team(shared_team):
    yield shared_team
    for job in shared_team.jobs() * 2:
        shared_team.send("DELETE", f"/v1/jobs/{job['id']}")
    for name in ("alice", "bob"):
        client = shared_team.connect("rest", f"secret-{name}")
        client.release(*(array["id"] for array in client.list()["arrays"]))
        wait_until(lambda: client.get("/v1/info")["memory_used"] == 0)  # noqa: B023


@pytest.fixture(params=["rest", "grpc"])
def connect(request, team):
    return lambda name: team.connect(request.param, f"secret-{name}")


@pytest.fixture
def tokens(tmp_path):
    (tmp_path / "tokens").write_text(TOKENS)
    return tmp_path / "tokens"


def start_in_vain(*flags):
    command = [BINARY, "--device", "cpu", "--http", "127.0.0.1:0", "--grpc", "127.0.0.1:0", *flags]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode in (1, 2)
    return result.stderr


def test_every_route_but_the_open_ones_needs_a_token(team):
    stranger = team.connect("rest")
    for template, item in stranger.get("/openapi.json")["paths"].items():
        path = re.sub(r"\{\w+\}", "index.html", template)
        for method in item.keys() - {"parameters"}:
            status, headers, _ = stranger.send(method.upper(), path)
            if item[method].get("security") == []:
                assert status == 200
            else:
                assert status == 401 and headers["WWW-Authenticate"].startswith("Bearer")
    assert stranger.send("GET", "/nowhere")[0] == 401


def test_every_method_needs_a_token(team):
    stranger = team.connect("grpc")
    for method in stranger.service.methods:
        with pytest.raises(ApiError, match="^401"):
            stranger.exchange(method.name, iter([b""]) if method.client_streaming else b"")
    assert stranger.channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x01"


@pytest.mark.parametrize("name", ["alic", "alicee", "Alice", "alice alpha", "alice" + "e" * 300])
def test_a_token_that_is_nearly_right_is_wrong(connect, name):
    with pytest.raises(ApiError, match="^401"):
        connect(name).list()


def test_the_scheme_is_bearer_in_any_case(team):
    for value, status in (("bearer  secret-bob", 200), ("secret-bob", 401), ("Bearer", 401)):
        assert team.send("GET", "/v1/info", headers={"Authorization": value})[0] == status


def test_a_token_is_checked_before_the_body_has_come(team):
    for token, status in (("wrong", 401), ("secret-reader", 403)):
        with socket.create_connection(("127.0.0.1", team.port), 60) as connection:
            head = f"PUT /v1/arrays/x HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {token}"
            connection.sendall(f"{head}\r\nContent-Length: 9\r\n\r\n".encode())
            assert connection.recv(4096).startswith(f"HTTP/1.1 {status}".encode())
    answered = threading.Event()
    call = team.rpc.channel.stream_unary("/arrayd.v1.ArrayService/Eval")
    refusal = call.future(b"" for _ in iter(lambda: answered.wait(60), True)).exception(60)
    answered.set()
    assert refusal.code().name == "UNAUTHENTICATED"


def test_namespaces_see_nothing_of_each_other(team, connect):
    alice, bob = connect("alice"), connect("bob")
    stored = alice.post("arange(3)", store="payroll")
    job = alice.job(alice.submit("payroll"), wait_ms=60000)["id"]
    for other in (bob, connect("root")):
        for ref in ("payroll", stored["id"]):
            for reach in (
                other.describe,
                other.download,
                other.delete,
                lambda ref: other.append(ref, b"1"),  # noqa: B023
                lambda ref: other.patch(ref, b"1"),  # noqa: B023
                lambda ref: other.post("x", inputs={"x": {"ref": ref}}),  # noqa: B023
            ):
                with pytest.raises(ApiError, match="^404"):
                    reach(ref)
            assert other.release(ref) == other.renew(ref) == [ref]
        with pytest.raises(ApiError, match="^404") as refusal:
            other.post("payrol")
        assert "payroll" not in refusal.value.message and other.list()["arrays"] == []
    for reach in (bob.job, bob.cancel):
        with pytest.raises(ApiError, match="^404"):
            reach(job)
    assert bob.jobs() == [] and "result" not in connect("root").job(job)
    assert bob.post("7", store="payroll", if_version={"payroll": 0})
    assert connect("reader").describe("payroll") == stored
    assert "alpha" not in team.connect("rest", "secret-bob").get("/metrics").decode()
    assert team.metrics()['namespace_arrays{namespace="alpha"}'] == 1


def test_a_reader_computes_and_changes_nothing(connect):
    alice, reader = connect("alice"), connect("reader")
    stored, job = alice.post("arange(3)", store="x"), alice.submit(ENDLESS)
    for change in (
        lambda: reader.post("x + 1", store="x"),
        lambda: reader.post("x, x", store=[False, True]),
        lambda: reader.submit("1", store="y"),
        lambda: reader.call("ones", 2, fields={"store": "y"}),
        lambda: reader.send_file("x", b"[1]"),
        lambda: reader.append("x", b"1"),
        lambda: reader.patch("x", b"1"),
        lambda: reader.delete("x"),
        lambda: reader.release("x"),
        lambda: reader.renew("x", ttl_s=1),
        lambda: reader.cancel(job),
    ):
        with pytest.raises(ApiError, match="^403.*role write"):
            change()
    assert reader.list()["arrays"] == [stored] and reader.renew("x") == []
    assert reader.run("x[0] = 9; sum(x)") == 12 and reader.download("x").tolist() == [0, 1, 2]
    connect("root").cancel(job)
    assert alice.job(job, wait_ms=60000)["state"] == "cancelled"


def test_a_quota_counts_stored_arrays_and_temporaries(team, connect):
    bob = connect("bob")
    bob.post("arange(3 * 2**17)", store="x")
    for request in (
        lambda: bob.post("ones(2**18)", store="y"),
        lambda: bob.upload("y", np.ones(2**18)),
        lambda: bob.append("x", b"1"),
        lambda: bob.post("sort(-x)[0]"),
    ):
        with pytest.raises(ApiError, match="^507.*quota of 4194304 bytes"):
            request()
    assert bob.run("max(x)") == 3 * 2**17 - 1
    assert connect("alice").post("ones(2**20)", store="y")
    rest = team.connect("rest", "secret-bob")
    wait_until(lambda: rest.get("/v1/info")["memory_used"] == 3 << 20)
    info = rest.get("/v1/info")
    assert (info["namespace"], info["role"], info["limits"]["quota_bytes"]) == (
        "beta",
        "write",
        4 << 20,
    )
    bob.delete("x")
    assert bob.post("ones(2**19)", store="y")


def test_a_namespace_that_fills_the_queue_holds_up_no_other(flags, tokens):
    with Server(*flags, "--tokens", tokens, "--queue-depth", "2", token="secret-alice") as server:
        for _ in range(6):
            server.submit(ENDLESS)
        wait_until(lambda: [(d["running"], d["queued"]) for d in server.devices()] == [(4, 2)])
        with pytest.raises(ApiError, match="^429"):
            server.post(ENDLESS)
        bob = server.connect("grpc", "secret-bob")
        assert bob.run("sum(rand(2**23) < 2)") == 2**23


def test_sighup_reloads_the_tokens(tokens):
    def reload(text, logged):
        tokens.write_text(text)
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: logged in server.log())

    def requests():
        yield rpc.request("EvalStream", eval={"expr": "x"})
        revoked.wait(60)
        yield rpc.request("EvalStream", eval={"expr": "x"})

    with Server("--device", "cpu", "--tokens", tokens, token="secret-alice") as server:
        server.post("5", store="x")
        rpc, revoked = server.rpc, threading.Event()
        stream = rpc.stub("EvalStream")(requests(), metadata=rpc.metadata)
        assert next(stream).result.array.int_value == 5
        reload("secret-new alpha write\nalpha secret-misplaced\n", "line 2")
        assert server.run("x") == 5
        reload("secret-new alpha write\n", "reloaded 1 tokens")
        revoked.set()
        assert next(stream).error.code == "unauthenticated"
        assert server.send("GET", "/v1/arrays")[0] == 401
        assert server.connect("grpc", "secret-new").run("x") == 5
        assert "secret-" not in server.log()


def test_a_token_file_may_be_written_on_any_system(tokens):
    tokens.write_bytes(
        b"\xef\xbb\xbf# ours\r\n\r\n  a#b\tteam.1  write\t2 MiB # Ann\r\nc team.1 read"
    )
    with Server("--device", "cpu", "--tokens", tokens, token="a#b") as server:
        assert server.get("/v1/info")["limits"]["quota_bytes"] == 2 << 20
        assert server.connect("rest", "c").get("/v1/info")["namespace"] == "team.1"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("secret-a team\n", "line 1: a line is TOKEN"),
        ("\nteam write secret-a\n", "line 2: the role"),
        ("secret-a ../team read\n", "a namespace"),
        ("secret-a team read secret-b\n", "the quota"),
        ("secret-a team read 0\n", "the quota"),
        ("secret-a a read\nsecret-a b read\n", "line 2: an earlier line"),
        ("secret-é team read\n", "ASCII"),
        ("# nobody\n", "no line"),
    ],
)
def test_a_wrong_token_file_is_refused_and_not_quoted(tokens, text, said):
    tokens.write_text(text)
    errors = start_in_vain("--tokens", tokens)
    assert said in errors and "secret-" not in errors


@pytest.mark.parametrize("flag", ["--http", "--grpc"])
def test_a_listener_beyond_loopback_needs_tokens_or_leave(tokens, flag):
    assert "give --tokens FILE, or --insecure" in start_in_vain(flag, "0.0.0.0:0")
    for leave, warning in ((["--insecure"], "anyone"), (["--tokens", tokens], "plain text")):
        with Server("--device", "cpu", flag, "0.0.0.0:0", *leave) as server:
            assert warning in server.log()


def test_both_transports_speak_tls(flags, tokens, tmp_path):
    certificate, key, other = (tmp_path / name for name in ("certificate", "key", "other"))
    openssl = [require_program("openssl"), "req", "-x509", "-nodes", "-subj", "/CN=arrayd"]
    openssl += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-out", certificate]
    for path in (other, key):
        names = ["-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*openssl, *names, "-keyout", path], check=True, capture_output=True)
    tls = ("--tls-cert", certificate, "--tls-key", key)
    with Server(
        *flags, *tls, "--tokens", tokens, token="secret-bob", certificate=certificate
    ) as server:
        x = np.arange(300000)
        for client in (server, server.rpc):
            client.delete(client.upload("x", x)["id"])
            client.upload("x", x[:200000])
            assert np.array_equal(client.download("x"), x[:200000])
            client.delete("x")
        with pytest.raises(ApiError, match="^400.*is not"):
            server.send_file("x", bytes(2 << 20))
        with socket.create_connection(("127.0.0.1", server.port), 60) as plain:
            plain.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert not plain.recv(4096).startswith(b"HTTP")
    assert "go together" in start_in_vain(*tls[:2])
    assert "not a PEM file" in start_in_vain(*tls[:3], tokens)
    for off in ("--http", "--grpc"):
        assert "must be the unencrypted key" in start_in_vain(*tls[:3], other, off, "off")


def test_chosen_origins_may_call(tokens):
    origins = "https://app.example.org/,http://localhost:3000"
    with Server("--device", "cpu", "--tokens", tokens, "--allow-origin", origins) as server:
        page = {"Origin": "https://app.example.org", "Sec-Fetch-Site": "cross-site"}
        asking = {"Access-Control-Request-Method": "PATCH"}
        status, headers, _ = server.send(
            "OPTIONS", "/v1/arrays/x/data?index=0", None, page | asking
        )
        assert (status, headers["Access-Control-Allow-Origin"]) == (204, page["Origin"])
        assert "PATCH" in headers["Access-Control-Allow-Methods"]
        assert "Authorization" in headers["Access-Control-Allow-Headers"]
        token = {"Authorization": "Bearer secret-bob"}
        for more, expected in (({}, 401), (token, 200)):
            status, headers, _ = server.send("POST", "/v1/eval", "1", page | more)
            assert (status, headers["Access-Control-Allow-Origin"]) == (expected, page["Origin"])
        for method in ("OPTIONS", "POST"):
            stranger = {"Origin": "https://app.example.org.example.com"} | token
            status, headers, _ = server.send(method, "/v1/eval", None, stranger)
            assert status == 403 and "Access-Control-Allow-Origin" not in headers


def test_no_request_names_a_file(server, tmp_path):
    path = tmp_path / "x.npy"
    np.save(path, [1])
    for program in (
        "load(p)",
        "loadtxt(p)",
        "fromfile(p)",
        "open(p)",
        "save(p, 2)",
        "ones(2).tofile(p)",
    ):
        with pytest.raises(ApiError, match="^40[04]"):
            server.post(program, inputs={"p": str(path)})
    for ref in (str(path), f"file://{path}"):
        with pytest.raises(ApiError, match="^404"):
            server.post("x", inputs={"x": {"ref": ref}})
    with pytest.raises(ApiError, match="^400"):
        server.rpc.send_file("../x", b"[1]")
    assert np.load(path) == [1]
