import itertools
import os

import pytest
from harness import Client, Server, wait_until
from thrift import pytest_collection_finish, pytest_sessionstart  # noqa: F401


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", help="the device that the server under test uses")
    parser.addoption("--server-flags", default="", help="more flags for that server")
    parser.addoption(
        "--transport", default="rest", choices=["rest", "grpc"], help="how `server` runs programs"
    )
    parser.addoption(
        "--beside-sanitizers",
        action="store_true",
        help="leave out the tests for which a run under the sanitizers is enough",
    )


def needs_one_build(item):
    """The tests of functions/ judge library/, whose Python is the same in every build."""
    if "full_speed" in [*item.fixturenames, *item.function.__code__.co_consts]:
        return False
    if item.config.getoption("--device") != "cpu" and "device" in item.fixturenames:
        return False
    return item.path.parent.name == "functions" or bool(item.get_closest_marker("one_build"))


def pytest_collection_modifyitems(config, items):
    if config.getoption("--beside-sanitizers"):
        config.hook.pytest_deselected(items=list(filter(needs_one_build, items)))
        items[:] = itertools.filterfalse(needs_one_build, items)


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("--device")


@pytest.fixture(scope="session")
def flags(request, device):
    return ["--device", device, *request.config.getoption("--server-flags").split()]


@pytest.fixture(scope="session")
def shared_server(request, flags):
    with Server(*flags) as server:
        if request.config.getoption("--transport") == "grpc":
            for method in ("post", "run", "upload", "download"):
                setattr(server, method, getattr(server.rpc, method))
        yield server


@pytest.fixture
def server(shared_server):
    """A server with nothing stored. Whatever a test does, deleting its arrays frees all memory."""
    assert shared_server.process.poll() is None, shared_server.log()
    yield shared_server
    assert shared_server.process.poll() is None, shared_server.log()
    while arrays := shared_server.get("/v1/arrays")["arrays"]:
        for array in arrays:
            shared_server.request("DELETE", f"/v1/arrays/{array['id']}")
    # A reply goes out before its pins do.
    wait_until(lambda: [each["memory_used"] for each in shared_server.devices()] == [0], 10)


@pytest.fixture
def rest(server):
    """For what only REST has."""
    return Client(server.port)


@pytest.fixture(params=["rest", "grpc"])
def client(request, server, rest):
    """Runs a test over each transport."""
    return rest if request.param == "rest" else server.rpc


@pytest.fixture
def gpu(device):
    if not device.startswith("cuda"):
        pytest.skip("needs a GPU: tests/run --device cuda:0")


@pytest.fixture(scope="session")
def full_speed():
    if os.environ.get("TEST_SANITIZED"):
        pytest.skip("it takes long, and the sanitizers would see nothing new in it")
