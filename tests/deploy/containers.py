"""Runs containers under podman, with no more rights than the Compose file and the chart give."""

import contextlib
import json
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import grpc

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "proto"))
MESSAGES, SERVICES = grpc.protos_and_services("arrayd/v1/arrayd.proto")

VERSION = re.search(r"arrayd VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
PODMAN = ["podman", "--runtime", "runc", "--cgroup-manager", "cgroupfs", "--events-backend", "file"]
CONFINED = ["--pull=never", "--ulimit=nofile=4096:4096", "--ulimit=nproc=4096:4096", "--read-only"]
CONFINED += ["--read-only-tmpfs=false", "--cap-drop=all", "--security-opt=no-new-privileges"]
PROGRAM = "sum([1, 2, 3, 4, 5])"


def run(*command, check=True, **options):
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
    assert not check or result.returncode == 0, f"{words}\n{result.stdout}{result.stderr}"
    return result


def run_once(*arguments, check=True):
    return run(*PODMAN, "run", "--rm", "--network", "none", *CONFINED, *arguments, check=check)


def wait_until(condition, seconds=90):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.2)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def fetch(url, token=None, body=None, context=None):
    """The status and the text."""
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    request = urllib.request.Request(url, body and body.encode(), headers)
    try:
        with opener.open(request, timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


class Container:
    """A server that is ready. Unless isolated, it listens on the host's loopback."""

    def __init__(self, image, *options, arguments=(), isolated=False):
        self.http, self.grpc = free_port(), free_port()
        network = ["--network", "none" if isolated else "host"]
        for name, port in () if isolated else (("HTTP", self.http), ("GRPC", self.grpc)):
            network += ["-e", f"ARRAYD_{name}=127.0.0.1:{port}"]
        command = "run", "-d", *CONFINED, *network, *options, image, *arguments
        self.name = run(*PODMAN, *command).stdout.strip()

    def podman(self, verb, *arguments, check=True):
        return run(*PODMAN, *verb.split(), self.name, *arguments, check=check)

    def log(self):
        result = self.podman("logs")
        return result.stdout + result.stderr

    def state(self):
        return json.loads(self.podman("inspect").stdout)[0]["State"]

    def is_healthy(self):
        return self.podman("healthcheck run", check=False).returncode == 0

    def evaluate(self, token, program=PROGRAM, query=""):
        status, text = fetch(f"http://127.0.0.1:{self.http}/v1/eval{query}", token, program)
        return status, json.loads(text)

    def assert_serves(self, token):
        assert self.evaluate(token)[1]["data"] == 15
        assert self.evaluate(None)[0] == 401
        with grpc.insecure_channel(f"127.0.0.1:{self.grpc}") as channel:
            call, request = (
                SERVICES.ArrayServiceStub(channel).Eval,
                MESSAGES.EvalRequest(expr=PROGRAM),
            )
            reply = call(request, metadata=[("authorization", f"Bearer {token}")], timeout=30)
            assert reply.array.int_value == 15
            assert call.future(request, timeout=30).code() == grpc.StatusCode.UNAUTHENTICATED


@contextlib.contextmanager
def serving(*options, **more):
    """At the end it must stop by SIGTERM, not by the kill that follows."""
    container = Container(*options, **more)
    try:
        wait_until(lambda: container.is_healthy() or not container.state()["Running"])
        assert container.state()["Running"], container.log()
        yield container
        container.podman("stop")
        assert container.state()["ExitCode"] == 0, container.log()
    finally:
        container.podman("rm --force --volumes", check=False)
