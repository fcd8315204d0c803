"""Starts a real arrayd and talks to it over a socket."""

import functools
import http.client
import io
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from replies import ApiError, Programs
from replies import decode as decode
from replies import encode as encode
from rpc import RpcClient

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("TEST_ARRAYD", str(ROOT / "build/test/arrayd"))

# No test writes to the user's cache, or finds there a kernel that another one compiled.
os.environ.setdefault("ARRAYD_CACHE_DIR", "off")

assert int(np.__version__.split(".")[0]) >= 2, "the oracle must have NumPy 2's promotion rules"


def npy_bytes(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


class Client(Programs):
    def __init__(self, port):
        self.port = port
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=200)

    def send(self, method, path, body=None, headers=None):
        """The status, headers and body, whatever they are."""
        self.connection.request(method, path, body, headers or {})
        response = self.connection.getresponse()
        return response.status, response.headers, response.read()

    def request(self, method, path, body=None, headers=None):
        """The decoded JSON, or the bytes of another format; ApiError for an error."""
        if isinstance(body, dict):
            body, headers = (
                json.dumps(body),
                {"Content-Type": "application/json", **(headers or {})},
            )
        status, fields, data = self.send(method, path, body, headers)
        if fields["Content-Type"] == "application/json":
            data = json.loads(data)
        if status != 200:
            raise ApiError(status, data["error"])
        return data

    def get(self, path):
        return self.request("GET", path)

    def post(self, expr, **fields):
        return self.request("POST", "/v1/eval", {"expr": expr, **fields})

    def call(self, function, *args, fields=None, **kwargs):
        body = {"args": args, "kwargs": kwargs, **(fields or {})}
        return self.request("POST", f"/v1/ops/{function}", body)

    def send_file(self, name, data, **options):
        """`data` is bytes, or an iterator of pieces."""
        if "shape" in options:
            options["shape"] = ",".join(map(str, options["shape"]))
        path = f"/v1/arrays{'/' * bool(name)}{name}?{urlencode(options)}"
        return self.request("PUT" if name else "POST", path, data)

    def fetch_file(self, ref, **options):
        return self.get(f"/v1/arrays/{ref}/data?{urlencode({'format': 'raw', **options})}")

    def describe(self, ref):
        return self.get(f"/v1/arrays/{ref}")

    def list(self, **options):
        return self.get(f"/v1/arrays?{urlencode(options)}")

    def delete(self, ref):
        return self.request("DELETE", f"/v1/arrays/{ref}")

    def upload(self, name, array, query=""):
        return self.request("PUT", f"/v1/arrays/{name}{query}", npy_bytes(array))

    def download(self, ref):
        return np.load(io.BytesIO(self.get(f"/v1/arrays/{ref}/data?format=npy")))

    def devices(self):
        return self.get("/v1/devices")["devices"]

    def state(self):
        """All that a failed request must leave as it was."""
        return self.get("/v1/arrays"), [device["memory_used"] for device in self.devices()]


class Server(Client):
    """Stopping it checks that it ends cleanly, which under a sanitizer means with no report."""

    def __init__(self, *flags, binary=BINARY, environment=None):
        self.log_file = tempfile.NamedTemporaryFile(prefix="arrayd-", suffix=".log")  # noqa: SIM115
        self.process = subprocess.Popen(
            [binary, "serve", "--http", "127.0.0.1:0", "--grpc", "127.0.0.1:0", *flags],
            stdout=self.log_file,
            stderr=self.log_file,
            env={**os.environ, **(environment or {})},
        )
        try:
            wait_until(lambda: " ready" in self.log() or self.process.poll() is not None)
            assert self.process.poll() is None, self.log()
        except BaseException:
            self.process.kill()
            raise
        self.ports = dict(re.findall(r"listening on (\w+)://\S+:(\d+)", self.log()))
        super().__init__(int(self.ports.get("http", 0)))

    @functools.cached_property
    def rpc(self):
        return RpcClient(self.ports["grpc"])

    def log(self):
        return Path(self.log_file.name).read_text(errors="replace")

    def stop(self):
        self.connection.close()
        self.process.send_signal(signal.SIGTERM)
        try:
            assert self.process.wait(60) == 0, self.log()
        finally:
            self.process.kill()
            self.log_file.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def require_program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def wait_until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.005)
