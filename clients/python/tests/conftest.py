"""The client's tests, against a real server. They share tests/e2e's harness."""

import gc
import os
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

CLIENT = Path(__file__).resolve().parents[1]
PACKAGE = os.environ.get("TEST_CLIENT", str(CLIENT))  # the folder that has it, if it is compiled
sys.path[:0] = [PACKAGE, str(CLIENT.parents[1] / "tests/e2e")]
os.environ["SCIPY_ARRAY_API"] = "1"  # SciPy reads it when it is imported

# A process that was given no server must not find one of the user's: this port refuses it.
NOWHERE = socket.socket()
NOWHERE.bind(("127.0.0.1", 0))
os.environ["ARRAYD_URL"] = f"127.0.0.1:{NOWHERE.getsockname()[1]}"
os.environ.pop("ARRAYD_TOKEN", None)

from harness import Server, wait_until  # noqa: E402
from thrift import pytest_collection_finish, pytest_sessionstart  # noqa: E402, F401

import arrayd as cp  # noqa: E402

os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [PACKAGE, os.getenv("PYTHONPATH")]))


@pytest.fixture(scope="session")
def server():
    """It has two devices. TEST_DEVICES=cuda:0,cpu runs the tests on a GPU."""
    with Server("--device", os.environ.get("TEST_DEVICES", "cpu:0,cpu:1")) as running:
        running.url = f"http://127.0.0.1:{running.port}"
        yield running


@pytest.fixture(scope="session")
def shared_session(server):
    session = cp.connect(server.url)
    yield session
    session.close()


@pytest.fixture(autouse=True)
def session(shared_session, monkeypatch):
    """Current when a test starts, whatever the last one connected to, and with no counts."""
    monkeypatch.setitem(cp._session._chosen, "current", shared_session)
    shared_session.counts.clear()
    return shared_session


@pytest.fixture
def held(server, session):
    """Counts the server's arrays that the test has made, and in the end waits for none."""

    def ids():
        return {each["id"] for each in server.list(page_size=10_000)["arrays"]}

    gc.collect()
    before = ids()
    yield lambda: len(ids() - before)
    gc.collect()
    wait_until(lambda: not ids() - before, 10)


@pytest.fixture
def python(server):
    """Runs a script in another process, and gives what it prints."""

    def run(script, **environment):
        result = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(script)],
            env={**os.environ, "ARRAYD_URL": server.url, **environment},
            capture_output=True,
            text=True,
            timeout=40,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run
