"""Clients that generators make from /openapi.json, used as they come.

Each program beside this file takes the server's address and a token. It uploads x.npy, downloads
y.npy, and prints what it has read from the replies as a line of JSON each.
"""

import json
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "e2e"))
from harness import Server  # noqa: E402

GENERATE = "openapi-generator-cli generate -i openapi.json -o client -g"
# The program, and the commands that make its client and run it.
CLIENTS = {
    "openapi-python-client": (
        "with_httpx.py",
        "openapi-python-client generate --path openapi.json --output-path client",
        "PYTHONPATH=client python with_httpx.py",
    ),
    "python": ("with_urllib3.py", f"{GENERATE} python", "PYTHONPATH=client python with_urllib3.py"),
    "go": (
        "main.go",
        f"{GENERATE} go -p withGoMod=false && go mod init example",
        "CGO_ENABLED=0 go run .",
    ),
    "typescript-fetch": (
        "main.ts",
        f"{GENERATE} typescript-fetch && tsc --strict --target es2022 --module commonjs main.ts",
        "node main.js",
    ),
}


@pytest.mark.parametrize("name", CLIENTS)
def test_a_client_uploads_evaluates_downloads_and_reads_an_error(tmp_path, name):
    def run(command):
        done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    program, generate, start = CLIENTS[name]
    shutil.copy(HERE / program, tmp_path)
    x = np.arange(200, 206, dtype="uint8").reshape(2, 3)  # bytes that are not UTF-8
    np.save(tmp_path / "x.npy", x)
    token, tokens = secrets.token_hex(16), tmp_path / "tokens"
    tokens.touch(0o600)
    tokens.write_text(f"{token} default write\n")
    with Server("--device", "cpu", "--tokens", tokens, token=token) as server:
        (tmp_path / "openapi.json").write_text(json.dumps(server.get("/openapi.json")))
        server.connection.close()  # the server would, while the generator takes its time
        run(generate)
        printed = run(f"{start} http://127.0.0.1:{server.port} {token}")
        seen = dict(json.loads(line) for line in printed.splitlines())
        seed, drawn = seen.pop("draw")
        assert drawn == server.post("rand()", seed=seed)["data"]
    assert seen == {
        "upload": ["uint8", [2, 3]],
        "table": ["a", "b"],
        "array": (x + [1, 2, 3]).tolist(),
        "scalar": 1215,
        "dict": 205,
        "tuple": 200,
        "dry run": [2**40],
        "call": [403, 405, 407],
        "store": "y",
        "job": ["done", 6],
        "module": "mine",
        "list": ["x", "table", "y"],
        "error": [400, "invalid_argument", "ValueError", 2],
    }
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), x.T, strict=True)
