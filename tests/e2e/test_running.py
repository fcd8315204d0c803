"""Running totals, against NumPy."""

import numpy as np
import pytest
from oracle import DTYPES, assert_same, check, random_array

PROGRAMS = """
cumsum(x), x.cumsum(0), cumsum(x, 1), cumsum(x, -1), cumsum(x.T), cumsum(x[::-1, :, ::2], 2), cumprod(x, 1)
cumsum(3), cumsum(3, 0), cumsum([]), cumsum(x[:0], 1), cumsum(x[:, :1], 1), cumsum(ones(5)), cumsum(x[0, 0] + x[:, :1, :1], 0)
cumsum(x, 0, 'i1'), cumsum(x, 0, 'f4'), cumsum(x > 0, 1, bool), cumprod(x > 0, 2, bool), cumsum(x / 2, 1, int)
cumsum(x - sum(x)), cumsum(sum(x, 1), 1), sum(cumsum(x, 2) * 2, 0), cumsum(cumsum(x, 0), 1), cumsum(x[[2, 0]], 1)
cumulative_sum(x[0, 0], include_initial=True), cumulative_prod(x, axis=1, include_initial=True)
y = where(x > 50, nan, x % 3); nancumsum(y), nancumprod(y, 1), cumsum(y, 1), nancumsum(x, 0), cumsum([1, inf, 1, -inf, 1])
cumulative_sum(x)
cumsum(x, 3)
cumsum(x, (0, 1))
"""  # noqa: E501


@pytest.mark.parametrize("program", PROGRAMS.strip().splitlines())
def test_as_in_numpy(server, program):
    check(server, program, x=random_array((4, 5, 6), "int32"))


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype(server, dtype):
    x = random_array((7, 40), "int8") % 3 - 1 + (1j if "complex" in dtype else 0)
    check(server, "cumsum(x, 0), cumsum(x, 1), cumprod(x, 0)", x=x.astype(dtype))


SHAPES = [(300001,), (2**18,), (5000, 3), (70, 511), (70, 512), (3, 5000), (3, 1030), (9000, 16)]


@pytest.mark.parametrize("shape", [*SHAPES, (3, 700, 20)], ids=str)
def test_every_schedule(server, shape):
    axes = ", ".join(f"cumsum(x, {axis}), cumsum(f, {axis})" for axis in range(len(shape)))
    check(server, f"f = x.astype('f4'); {axes}", x=random_array(shape, "int16"))


@pytest.mark.parametrize("length", [9, 15, 17, 18, 33, 127, 1001, 4099, 8193, 8194, 8195, 16387])
def test_rows_that_are_not_whole_packs(server, length):
    x = random_array((9, length), "int16")
    for dtype in ("int8", "float32", "float64"):
        program = (
            "cumsum(x, 1, x.dtype), cumsum(x[:, 1:] - x[0, 1:], 1), cumsum(x[1:] - x[1:, :1], 1)"
        )
        check(server, program, x=x.astype(dtype))


def test_totals_accumulate_wide(server):
    x = (random_array(10**6, "float32") + 100).astype("float32")
    assert_same(server.run("cumsum(x)", x=x), np.cumsum(x, dtype="f8").astype("f4"), 1)
    assert server.run("cumsum([1e16, 1, -1e16])")[-1] == 1
