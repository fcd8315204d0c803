"""strided_view and outline, on which the Python client builds."""

import json

import numpy as np
import pytest
from harness import ApiError

START = "a = arange(24.0).reshape(4, 6).copy(); b = a.copy()\n"


def entries(server, call, more="", **fields):
    parts = server.post(f"{START}outline({call}, (a,), (b,){more})", **fields)["results"]
    return [entry[1:] for entry in sorted(map(json.loads, parts))]


@pytest.mark.parametrize(
    ("shape", "strides", "offset"),
    [
        ((2, 3), (12, -2), 5),
        ((6, 4), (1, 6), 0),
        ((5, 5), (1, 1), 3),
        ((), (), 23),
        ((0,), (9,), 0),
    ],
)
def test_a_strided_view_is_numpys(server, shape, strides, offset):
    memory = np.arange(24.0)
    wanted = np.ndarray(shape, float, memory, 8 * offset, [8 * step for step in strides])
    found = server.run(f"{START}strided_view(a, {shape}, {strides}, {offset})")
    np.testing.assert_array_equal(found, wanted, strict=True)


def test_a_write_shows_through_a_strided_view(server):
    found = server.run("a = zeros(6); strided_view(a, 2, -3, 4)[:] = [1, 2]; a")
    assert found.tolist() == [0, 2, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("strided_view(a, 25, 1)", "beyond"),
        ("strided_view(a, 2, -1)", "beyond"),
        ("strided_view(a, (), (), 24)", "beyond"),
        ("strided_view(a, (3, 3), (2**63 - 1, -2**63))", "beyond"),
        ("strided_view(a, (2, 2), 1)", "2 strides"),
        ("strided_view(a, (4, 6), (1, 1))[:] = 0; a", "read-only"),
        ("a.strided(185)", "beyond"),
        ("a.strided(0, 2, -8)", "beyond"),
        ("a.strided(0, 2)", "its stride"),
        ("a.strided(0, 2, 4)[:] = 0; a", "read-only"),
        ("a.T.strided(0)[...] = 0; a", "read-only"),
        ("for i in range(99): a.strided(8 * i)[...] = 0", "beyond"),
        ("for i in range(2, 20): a.strided(0, 2, 96, i, 8)[...] += 1", "beyond"),
        ("for i in range(2, 14): a.strided(0, 2, 80, i, 8)[...] += 1", "read-only"),
        ("outline(a, (1,))", "tuple of arrays"),
        ("outline(a, (), (a,))", "tuple of arrays"),
        ("outline(len)", "no outline"),
    ],
)
def test_refusals(server, program, message):
    with pytest.raises(ApiError, match=message):
        server.post(START + program)


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize(
    ("call", "wanted"),
    [
        ("a + 1", [["array", True]]),
        ("a[1:, ::-2].T", [["view", True, 0, [3, 3], [-2, 6], 11]]),
        ("a.T.reshape(-1)", [["array", True]]),
        ("diagonal(a)", [["view", False, 0, [4], [7], 0]]),
        ("a.fill(1)", [["constant", None], ["written", 0]]),
        ("linalg.qr(a)", [["tuple", 2, "Q R"], ["array", True], ["array", True]]),
        ("[a.ndim, 0.5]", [["list", 2, ""], ["constant", 2], ["number"]]),
        ("a.dtype", [["dtype", "float64"]]),
    ],
)
def test_an_outline(server, call, wanted, dry_run):
    assert entries(server, call, dry_run=dry_run) == wanted


@pytest.mark.parametrize("call", ["a[a > 2]", "nonzero(a)", "unique(a)", "a.sum().item()"])
def test_a_dry_run_says_what_data_decides(server, call):
    assert ["unknown"] in entries(server, call, dry_run=True)
    assert ["unknown"] not in entries(server, call)


@pytest.mark.parametrize(
    ("call", "wanted"),
    [
        ("a.T + 1", [["array", True, [1, 0]]]),
        ("a[1:, ::-2].T", [["view", True, 0, [3, 3], [-16, 48], 88, "float64"]]),
        ("a.view('u1')[1, 3:5]", [["view", True, 0, [2], [1], 51, "uint8"]]),
        (
            "(a + 1)[:, 2]",
            [["base"], ["array", True, [0, 1]], ["view", True, 1, [4], [48], 16, "float64"]],
        ),
        ("{'k': 0.5}", [["dict", 2, ""], ["constant", "k"], ["number", "0x1p-1"]]),
    ],
)
def test_an_outline_with_layouts(server, call, wanted):
    assert entries(server, call, ", layouts=True") == wanted


@pytest.mark.parametrize(
    ("offset", "shape", "strides", "dtype"),
    [
        (40, (2, 3), (96, -16), "f8"),
        (184, (), (), "f8"),
        (3, (5,), (7,), "u2"),
        (0, (0,), (8,), "f8"),
    ],
)
def test_a_view_by_bytes_is_numpys(server, offset, shape, strides, dtype):
    wanted = np.ndarray(shape, dtype, np.arange(24.0), offset, strides)
    steps = "".join(f"{n}, {step}, " for n, step in zip(shape, strides, strict=True))
    found = server.run(f"{START}a.strided({offset}, {steps}dtype='{dtype}')")
    np.testing.assert_array_equal(found, wanted, strict=True)


def test_an_object_goes_by_its_class_and_attributes(server):
    keys = list(server.run("outline((poly1d([1, 2]), poly1d))"))
    assert [json.loads(key)[1:3] for key in keys[1:3]] == [["object", "poly1d"], ["dict", 4]]
    assert json.loads(keys[-1])[1:] == ["class", "poly1d"]
    program = """p = object_with(poly1d, **vars(poly1d([1, 2])))
changed = method_outcome(p, '__setitem__', 0, 5)[None]
p(3), changed['_coeffs'], class_members(poly1d)[1]['order'][0] == 'property'"""
    assert [each.tolist() for each in server.run(program)] == [8, [1, 5], True]
    for bad in ("class poly1d: pass\noutline(poly1d())", "object_with(ValueError)"):
        with pytest.raises(ApiError, match="TypeError"):
            server.run(bad)
