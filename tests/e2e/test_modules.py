"""What programs and calls do with stored modules."""

import numpy as np
import pytest
from harness import ApiError
from test_stored_modules import connect

TOOLS = """import numpy as np
import units

calls = []

def scale(x, factor=2, *, shift=0):
    calls.append(1)
    return np.asarray(x) * factor * units.UNIT + shift

def weighted(x):
    return np.sum(weights * x)

def fail(x):
    print("about to")
    return x[5]
"""


@pytest.fixture
def modules(server):
    client = connect(server)
    client.put("tools", TOOLS)
    client.put("units", "UNIT = 10\n")
    yield client
    for module in client.list():
        client.delete(module["name"])


def test_a_program_imports_one(server, modules):
    program = (
        "import tools as t\nfrom tools import scale\nscale(1) + t.scale(2, shift=1), len(t.calls)"
    )
    assert server.run(program) == server.run(program) == (61, 2)
    modules.put("units", "UNIT = 1\n")
    assert server.run(program) == (7, 2)


def test_a_call_names_a_function(client, server, modules):
    server.upload("weights", np.arange(3.0))
    assert client.call("tools.scale", 3, shift=1)["data"] == 61
    assert client.call("tools.weighted", {"ref": "weights"})["data"] == 5
    for name in ("tools.absent", "absent.scale"):
        with pytest.raises(ApiError, match="^404"):
            client.call(name)


def test_its_functions_fuse_with_the_program(server, modules):
    assert server.stats("import tools\nsum(exp(tools.scale(rand(100))))")["kernels"] == 1


def test_an_error_has_both_lines(server, modules):
    with pytest.raises(ApiError, match="tools, line 15: .*index 5") as refusal:
        server.run("import tools\n\ntools.fail(ones(2))")
    assert (refusal.value.error["line"], refusal.value.error["output"]) == (3, "about to\n")


def test_modules_may_import_each_other(server, modules):
    modules.put("even", "import odd\ndef f(n): return n == 0 or odd.f(n - 1)")
    modules.put("odd", "import even\ndef f(n): return n != 0 and even.f(n - 1)")
    assert server.run("import odd\nodd.f(7)")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("broken", "x = 1\ndef f(:\n", "SyntaxError.*'line': 2"),
        *((name, "", "built-in") for name in ("numpy", "np", "math", "linalg", "time", "library")),
    ],
)
def test_what_cannot_be_imported_is_not_stored(modules, name, text, message):
    with pytest.raises(ApiError, match=f"^400.*{message}"):
        modules.put(name, text)


def test_the_librarys_files_are_private(server):
    with pytest.raises(ApiError, match="no module"):
        server.run("from library.core import clock")
    assert not server.run("hasattr(np, 'core.blank') or hasattr(np, 'core')")
    with pytest.raises(ApiError, match="^404"):
        server.call("core.blank", 5, "float64")


def test_no_request_changes_the_library_for_another(server):
    with pytest.raises(ApiError, match="cannot be changed"):
        server.run("np.poly1d.deriv.note = 1")
    assert server.run("np.poly1d.deriv = lambda self: 7\nnp.poly1d([1, 2]).deriv()") == 7
    assert server.run("np.poly1d([3, 2]).deriv()(0)") == 3
