"""Starts a real arrayd and talks to it over a socket."""

import base64
import http.client
import io
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("TEST_ARRAYD", str(ROOT / "build/test/arrayd"))

assert int(np.__version__.split(".")[0]) >= 2, "the oracle must have NumPy 2's promotion rules"


class ApiError(Exception):
    def __init__(self, status, error):
        super().__init__(f"{status} {error}")
        self.status, self.error = status, error
        self.code, self.type, self.message = error["code"], error["type"], error["message"]


def npy_bytes(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def encode(value):
    if not isinstance(value, np.ndarray | np.generic):
        return value
    data = base64.b64encode(value.tobytes()).decode()
    return {"base64": data, "dtype": value.dtype.name, "shape": value.shape}


def decode(reply):
    if "results" not in reply:
        data = base64.b64decode(reply["base64"])
        return np.frombuffer(data, reply["dtype"]).reshape(reply["shape"])
    if isinstance(reply["results"], dict):
        return {key: decode(part) for key, part in reply["results"].items()}
    return tuple(decode(part) for part in reply["results"])


class Client:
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

    def run(self, expr, fields=None, **inputs):
        """The program's result as NumPy arrays."""
        inputs = {name: encode(value) for name, value in inputs.items()}
        return decode(self.post(expr, inputs=inputs, encoding="base64", **(fields or {})))

    def stats(self, expr, **fields):
        return self.post(expr, stats=True, encoding="base64", **fields)["stats"]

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
            [binary, "serve", "--http", "127.0.0.1:0", *flags],
            stdout=self.log_file,
            stderr=self.log_file,
            env={**os.environ, **(environment or {})},
        )
        try:
            wait_until(lambda: "listening on" in self.log() or self.process.poll() is not None)
            found = re.search(r"listening on http://\S+:(\d+)", self.log())
            assert found, self.log()
        except BaseException:
            self.process.kill()
            raise
        super().__init__(int(found[1]))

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


def wait_until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "the condition never held"
        time.sleep(0.005)
