"""The command line, the limits, and who may call."""

import json
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from harness import BINARY, ROOT, ApiError, Client, Server, wait_until


def arrayd(*arguments, **options):
    return subprocess.run(
        [BINARY, *arguments], capture_output=True, text=True, timeout=60, **options
    )


def test_eval_prints_the_reply(flags):
    assert json.loads(arrayd("eval", "sum([1, 2])", *flags).stdout)["data"] == 3
    assert json.loads(arrayd("eval", "-1", *flags).stdout)["data"] == -1
    assert (
        json.loads(arrayd("eval", "-", *flags, input='{"expr": "x", "inputs": {"x": 4}}').stdout)[
            "data"
        ]
        == 4
    )
    failed = arrayd("eval", "1 +", *flags)
    assert failed.returncode == 1 and json.loads(failed.stdout)["error"]["type"] == "SyntaxError"


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("--devcie cpu", "did you mean 'device'"),
        ("--token t", "did you mean 'tokens'"),
        ("--memory_limit=1G", "did you mean 'memory-limit'"),
        ("--timeout 5", "did you mean 'timeout-ms'"),
        ("--port 80", "did you mean 'http'?\n  --http HOST:PORT"),
        ("-device cpu", "did you mean '--device'"),
        ("--hlep", "did you mean 'help'"),
        ("--zzz", "no flag --zzz; see arrayd --help"),
        ("sevre", "did you mean 'serve'"),
        ("--log-format xml", "text|json"),
        ("--insecure=maybe", "true or false"),
        ("--idle-timeout-s 0", "from 1"),
        ("--device", "needs a value"),
        ("--device gpu", "no device"),
        ("--device cpu,cpu:0", "twice"),
        ("--device cuda:99", "cuda:99|driver"),
        ("--memory-limit lots", "512MiB"),
        ("--device cpu --http 7470", "HOST:PORT"),
        ("eval", "needs a program"),
    ],
)
def test_a_wrong_command_says_why(arguments, text):
    result = arrayd(*arguments.split())
    assert result.returncode in (1, 2) and any(part in result.stderr for part in text.split("|"))


def test_the_help_and_the_manual_have_the_same_flags():
    helped = set(re.findall(r"^  (--[\w-]+)", arrayd("--help").stdout, re.M))
    table = (ROOT / "docs/operations.md").read_text()
    assert helped == set(re.findall(r"^\| `(--[\w-]+)", table, re.M)) and len(helped) > 25


def test_flags_come_from_the_environment_too():
    environment = {"ARRAYD_DEVICE": "cpu:3", "ARRAYD_MEMORY_LIMIT": "1GiB"}
    with Server("--memory-limit=1.5MiB", environment=environment) as server:
        assert [(d["name"], d["memory_limit"]) for d in server.devices()] == [("cpu:3", 3 << 19)]


def test_the_installed_tree_can_move(tmp_path):
    build = Path(BINARY).parent
    if not (build / "cmake_install.cmake").exists():
        pytest.skip("the binary under test is not in a build tree")
    subprocess.run(["cmake", "--install", build, "--prefix", tmp_path / "a"], check=True)
    binary = (tmp_path / "a").rename(tmp_path / "b") / "bin/arrayd"
    libraries = subprocess.check_output(["ldd", binary], text=True)
    assert f"libmicrohttpd.so.12 => {tmp_path}/b/" in libraries and "cudart" not in libraries
    assert b'"data": 3' in subprocess.check_output([binary, "eval", "1 + 2", "--device", "cpu"])


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.com"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
        {"Host": "example.com"},
        {"Host": "localhost.example.com", "Origin": "http://localhost.example.com"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_web_pages_are_refused(server, headers):
    with pytest.raises(ApiError) as refusal:
        server.request("POST", "/v1/eval?store=x", "1", headers)
    assert refusal.value.code == "permission_denied" and not server.state()[0]["arrays"]


def test_the_servers_own_names_are_accepted():
    with Server("--device", "cpu", "--allow-host", "gpu1,gpu2.lan") as server:
        for host in ("localhost:1", "[::1]:7470", "GPU2.lan"):
            headers = {"Host": host, "Origin": f"http://{host}"}
            assert server.request("POST", "/v1/eval", "1", headers)["data"] == 1


def test_routes_and_methods(server):
    status, headers, _ = server.send("POST", "/v1/arrays/x")
    assert (status, headers["Allow"]) == (405, "GET, HEAD, PUT, DELETE")
    assert server.send("HEAD", "/v1/info")[::2] == (200, b"")
    with pytest.raises(ApiError, match="^404.*/v1/eval"):
        server.request("POST", "/v1/evel", "1")


def test_out_of_memory_fails_that_request_alone(flags):
    with Server(*flags, "--memory-limit", "16MiB", "--spill-limit", "0") as server:
        server.post("ones(2**20)", store="x")
        before, text = server.state(), "^507.* 16777216 bytes.*needed and 8388608 bytes.*free"
        with pytest.raises(ApiError, match=text):
            server.post("ones(2**21)", store="x")
        with pytest.raises(ApiError, match=text):
            Client(server.port).upload("x", np.ones(2**21))
        with pytest.raises(ApiError, match="^507"):
            server.post("x[::2] + 1, x + 1", store=["y", "z"])
        assert server.state() == before
        assert server.run("sum(x)") == 2**20


def test_a_long_body_is_refused(server):
    client, size = Client(server.port), server.get("/v1/info")["limits"]["body_bytes"] + 1
    for body in (b" " * size, iter([b" " * size])):
        with pytest.raises(ApiError, match="^413"):
            client.request("POST", "/v1/eval", body)
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            b"POST /v1/eval HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_connections_have_a_limit():
    with Server("--device", "cpu", "--max-connections", "2") as server:
        second = Client(server.port)
        assert server.get("/healthz") and second.get("/healthz")
        status, headers, _ = Client(server.port).send("GET", "/v1/info")
        assert (status, headers["Retry-After"]) == (429, "1")
        second.connection.close()
        wait_until(lambda: Client(server.port).send("GET", "/v1/info")[0] == 200)


def test_the_queue_has_a_limit_and_long_work_starves_no_short_work(flags):
    def endless():
        return Client(server.port).send("POST", "/v1/eval", "sum(rand(10**15))")

    with ThreadPoolExecutor(6) as pool, Server(*flags, "--queue-depth", "2") as server:
        assert server.run("sum(arange(5))") == 10
        for _ in range(6):
            pool.submit(endless)
        wait_until(lambda: [(d["running"], d["queued"]) for d in server.devices()] == [(4, 2)])
        assert endless()[0] == 429
        assert server.run("sum(arange(5))") == 10
