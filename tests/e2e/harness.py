"""Starts a real arrayd and talks to it over a socket."""

import functools
import http.client
import io
import json
import os
import re
import shutil
import signal
import ssl
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from replies import ApiError, Programs, as_file
from replies import decode as decode
from replies import encode as encode
from replies import npy_bytes as npy_bytes
from rpc import RpcClient

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("TEST_ARRAYD", str(ROOT / "build/test/arrayd"))

# No test writes to the user's cache, or finds there a kernel that another one compiled.
os.environ.setdefault("ARRAYD_CACHE_DIR", "off")

SUPPRESSIONS = Path(__file__).with_name("thread_sanitizer.txt")
os.environ.setdefault("TSAN_OPTIONS", f"suppressions='{SUPPRESSIONS}'")

assert int(np.__version__.split(".")[0]) >= 2, "the oracle must have NumPy 2's promotion rules"


def upload_query(options):
    if "shape" in options:
        options["shape"] = ",".join(map(str, options["shape"]))
    return urlencode(options)


class Client(Programs):
    """`certificate` is the file of one to trust, for TLS."""

    def __init__(self, port, token=None, certificate=None):
        self.port = port
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        if certificate:
            trust = ssl.create_default_context(cafile=certificate)
            self.connection = http.client.HTTPSConnection(
                "127.0.0.1", port, timeout=200, context=trust
            )
        else:
            self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=200)

    def send(self, method, path, body=None, headers=None):
        """The status, headers and body, whatever they are."""
        self.connection.request(method, path, body, self.headers | (headers or {}))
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
        if status not in (200, 202):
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
        path = f"/v1/arrays{'/' * bool(name)}{name}?{upload_query(options)}"
        return self.request("PUT" if name else "POST", path, data)

    def fetch_file(self, ref, **options):
        return self.get(f"/v1/arrays/{ref}/data?{urlencode({'format': 'raw', **options})}")

    def describe(self, ref):
        return self.get(f"/v1/arrays/{ref}")

    def list(self, **options):
        return self.get(f"/v1/arrays?{urlencode(options)}")

    def delete(self, ref, **options):
        return self.request("DELETE", f"/v1/arrays/{ref}?{urlencode(options)}")

    def append(self, ref, data, **options):
        """`data` is a file's bytes, or an array."""
        return self.request(
            "POST", f"/v1/arrays/{ref}/append?{upload_query(options)}", as_file(data)
        )

    def patch(self, ref, data, **options):
        return self.request(
            "PATCH", f"/v1/arrays/{ref}/data?{upload_query(options)}", as_file(data)
        )

    def release(self, *refs):
        return self.request("POST", "/v1/release", {"refs": refs})["missing"]

    def renew(self, *refs, **fields):
        return self.request("POST", "/v1/renew", {"refs": refs, **fields})["missing"]

    def job(self, job, **options):
        return self.get(f"/v1/jobs/{job}?{urlencode(options)}")

    def cancel(self, job):
        return self.request("DELETE", f"/v1/jobs/{job}")

    def jobs(self):
        return self.get("/v1/jobs")["jobs"]

    def metrics(self):
        """Each sample's value, by its name without `arrayd_` and with its labels."""
        lines = re.findall(r"^arrayd_(\S+) (\S+)$", self.get("/metrics").decode(), re.M)
        return {name: float(value) for name, value in lines}

    def upload(self, name, array, query=""):
        return self.request("PUT", f"/v1/arrays/{name}{query}", npy_bytes(array))

    def download(self, ref):
        return np.load(io.BytesIO(self.get(f"/v1/arrays/{ref}/data?format=npy")))

    def devices(self):
        return self.get("/v1/devices")["devices"]

    def state(self):
        """All that a failed request must leave as it was."""
        page = self.get("/v1/arrays")
        for array in page["arrays"]:
            array.pop("expires_in_s", None)
        return page, [device["memory_used"] for device in self.devices()]


class Server(Client):
    """Stopping it checks that it ends cleanly, which under a sanitizer means with no report.

    `token` and `certificate` are what its own two clients use.
    """

    exit_status = 0

    def __init__(self, *flags, binary=BINARY, environment=None, token=None, certificate=None):
        self.token, self.certificate = token, certificate
        self.log_file = tempfile.NamedTemporaryFile(prefix="arrayd-", suffix=".log")  # noqa: SIM115
        self.process = subprocess.Popen(
            [binary, "serve", "--http", "127.0.0.1:0", "--grpc", "127.0.0.1:0", *flags],
            stdout=self.log_file,
            stderr=self.log_file,
            env={**os.environ, **(environment or {})},
        )
        try:
            wait_until(
                lambda: re.search('[ "]ready', self.log()) or self.process.poll() is not None
            )
            assert self.process.poll() is None, self.log()
        except BaseException:
            self.process.kill()
            raise
        self.ports = dict(re.findall(r"listening on (http|grpc)s?://\S+:(\d+)", self.log()))
        super().__init__(int(self.ports.get("http", 0)), token, certificate)

    @functools.cached_property
    def rpc(self):
        return self.connect("grpc", self.token)

    def connect(self, transport, token=None):
        """A new client for "rest" or "grpc"."""
        if transport == "rest":
            return Client(self.port, token, self.certificate)
        return RpcClient(self.ports["grpc"], token, self.certificate)

    def host_mebibytes(self, field="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s+(\d+) kB", status)[1]) / 1024

    def log(self):
        return Path(self.log_file.name).read_text(errors="replace")

    def stop(self):
        """Cancels what is running. A test that has ended the server itself sets `exit_status`."""
        self.connection.close()
        self.process.send_signal(signal.SIGINT)
        try:
            assert self.process.wait(60) == self.exit_status, self.log()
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
