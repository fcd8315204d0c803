"""The CPU backend's ways through memory, at sizes on both sides of where each begins."""

import numpy as np
import pytest
from harness import Server
from oracle import assert_same, check, numpy_run, random_array

EXTREMES = "argmax(x, -1), argmin(x, -1), max(x, axis=-1), min(x, axis=-1)"


@pytest.fixture(autouse=True)
def only_on_the_cpu(device):
    if not device.startswith("cpu"):
        pytest.skip("these sizes mean nothing to a GPU")


def whole_numbers(shape, dtype):
    """Their sums are exact in any order."""
    return random_array(shape, "int8").astype(dtype)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64", "complex64"])
def test_long_runs(server, dtype):
    size = np.dtype(dtype).itemsize
    # Bands begin at 16 KiB, and a run ends at 128 KiB.
    for length in (2**14 // size - 1, 2**14 // size + 97, 2**17 // size, 2**17 // size + 5):
        x = whole_numbers((3, length), dtype)
        x[0, -1], x[1, length // 4 + 1], x[2, length // 2 :: 50] = 120, 120, 120
        check(server, f"sum(x, -1), sum(x[:, 1:]), argmax(x), argmax(x[:, ::-1]), {EXTREMES}", x=x)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int64", "float32", "float64"])
@pytest.mark.parametrize("length", [31, 32, 65, 256, 257, 513])
def test_the_first_extreme_is_found_at_every_place(server, dtype, length):
    x = np.triu(np.ones((length, length), dtype))
    check(server, f"{EXTREMES}, argmin(1 - x, 1), argmax(x[:, ::-1], 1), argmax(x.T)", x=x)
    if x.dtype.kind == "f":
        nans = np.where(x, np.nan, -np.inf).astype(dtype)
        lone = np.where(np.eye(length), np.nan, x).astype(dtype)
        zeros = np.where(np.eye(length), 0.0, np.where(x, -0.0, -1)).astype(dtype)
        for x in (nans, lone, zeros, -zeros):
            check(server, f"{EXTREMES}, max(x, axis=0), min(x, axis=0), argmax(x[::-1, ::-1])", x=x)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_rows_that_share_a_run(server, dtype):
    for shape in ((1025, 31), (1025, 32), (67, 1000), (3, 2**14), (3, 2**14 + 1), (3, 2**15)):
        check(server, f"sum(x, 1), sum(x[:, 1:], 1), {EXTREMES}", x=whole_numbers(shape, dtype))


def test_runs_in_several_tasks(server):
    for count in (2**20 - 1, 2**20 + 77):
        server.post(f"(arange({count}) % 600_001).astype('f4')", store="x")
        x = server.download("x")
        found = server.run("sum(x), argmax(x), argmin(x), argmin(x[1:])")
        wanted = np.float32(x.sum(dtype="float64")), x.argmax(), x.argmin(), x[1:].argmin()
        assert_same(found, wanted)


def test_the_first_nan_of_several_runs_wins(server):
    x = np.arange(200_000, dtype="float32")
    check(server, EXTREMES, x=x)
    x[[57_000, 41_000, 70_000, 199_999]] = np.nan
    check(server, f"{EXTREMES}, argmax(x[::-1]), argmax(x * 2), argmin(x[70_001:])", x=x)


@pytest.mark.parametrize("dtype", ["uint8", "int32", "float32", "float64"])
def test_columns_straight_from_memory(server, dtype):
    strip = 2**14 // np.dtype(dtype).itemsize
    shapes = [(7, 33), (8, 1025), (17, strip), (9, strip + 1), (2049, 35), (70_001, 3), (515, 1100)]
    for shape in shapes:
        x = whole_numbers(shape, dtype)
        views = "sum(x[::-1, 1:], 0), max(x[::2, :-1], axis=0), sum(x[:, ::2], 0)"
        fused = "max(x, axis=0) * x[0] + sum(x, 0), sum(abs(x), 0), sum(x[None] > 0, 1)"
        check(server, f"sum(x, 0), min(x, axis=0), argmax(x, 0), {views}, {fused}", x=x)
        wanted = np.var(x.astype("longdouble"), 0).astype(np.var(x[0]).dtype)
        assert_same(server.run("var(x, 0), var(x + x * 0, 0)", x=x), (wanted, wanted), 64)


@pytest.mark.parametrize("columns", [40, 1030])
def test_columns_keep_their_order_where_it_shows(server, columns):
    x = np.ones((24, columns))
    x[:3] = 1e200
    x[3:6] = 1e-200
    check(server, "prod(x, 0), prod(x[::-1], 0)", x=x)
    x = np.where(random_array(x.shape, "bool"), 0.0, -0.0)
    for found in server.run("max(x, axis=0), min(x, axis=0)", x=x):
        assert found.tobytes() == x[-1].tobytes()


def test_columns_of_float64_carry_their_rounding_errors(server):
    x = np.ones((19, 39)) * np.arange(39)
    x[0], x[-1] = 1e20, -1e20
    for program in ("sum(x, 0)", "sum(abs(x) * sign(x), 0)"):
        assert_same(server.run(program, x=x), 17.0 * np.arange(39))


@pytest.mark.parametrize(
    "dtype", ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64"]
)
def test_sums_widen_integers_as_they_take_them(server, dtype):
    ends = [False, True] if dtype == "bool" else [np.iinfo(dtype).min, np.iinfo(dtype).max]
    x = np.array(ends, dtype)[random_array((70, 131), "bool").astype(int)]
    check(
        server, "sum(x), sum(x, 0), sum(x.T, 0), cumsum(x, 0), cumsum(x), sum(x, dtype='i1')", x=x
    )
    check(server, "y = x.astype('i8'); y - sum(y, 1, keepdims=True), sum(x.astype('u8'), 1)", x=x)
    if dtype != "int64":
        check(server, "mean(x), mean(x, 0), mean(x, 1), cumsum(x, dtype=float)", 1, x=x)
        check(server, "mean(x.astype('u8'), 1)", 16, x=x)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("columns", [5, 1023, 1024, 1030])
def test_operands_that_are_the_same_throughout_a_block(server, dtype, columns):
    x = random_array((7, columns), dtype)
    x[:4, 0] = np.nan, -0.0, np.inf, 0
    names = ("add", "subtract", "multiply", "divide", "maximum", "minimum")
    for same in ("x[:, :1]", "x[0]", "3", "max(x, axis=1, keepdims=True)"):
        pairs = ", ".join(f"{name}(x, s), {name}(s, x)" for name in names)
        check(server, f"s = {same}; {pairs}, s * s - x, where(x < s, s, x - s)", x=x)


def test_broadcast_loads_are_gathered_again_when_they_differ(server):
    for length in (3, 256, 300, 1500):
        x = whole_numbers((length, 3), "float32")
        pairs = "x[:9, None] - x[None], sum((x[:40, None] * x[None]).sum(2), 1)"
        check(server, f"{pairs}, x.T[:, None] + x[:11, :1], sum(x.T * x[:, 1], 1)", x=x)


@pytest.mark.parametrize("shape", [(9, 100), (3, 1024), (3, 1025), (2, 8192)])
def test_costly_values_are_held_between_passes(server, shape):
    x = abs(whole_numbers(shape, "float64")) ** 2
    top = "axis=1, keepdims=True"
    check(server, f"r = sqrt(x); s = (r - max(r, {top})) / 4; s * r - sum(s, {top})", x=x)


def test_rows_too_long_to_hold(server, full_speed):
    # One of the two values is held for the shorter rows, and neither for the longer.
    for length in (2**15 + 1, 2**16 + 1):
        program = f"""x = (arange(512.0)[:, None] + arange({length}) % 7) ** 2
r, s = sqrt(x), sqrt(4 * x)
max(r * s - max(r + s, axis=1, keepdims=True), axis=1)"""
        top = np.arange(512.0) + 6
        assert_same(server.run(program), 2 * top**2 - 3 * top)


def test_random_numbers_from_within_a_philox_block(server):
    for dtype in ("float32", "float64"):
        server.post(f"randn((3, 2051), dtype='{dtype}', seed=5)", store="stored")
        part = f"randn((3, 2051), dtype='{dtype}', seed=5)[:, 1:] + zeros((3, 1), '{dtype}')"
        assert_same(server.run(part), server.download("stored")[:, 1:])


def test_sums_are_the_same_bits_on_any_number_of_threads():
    program = "sum(x), sum(x, 0), sum(x, 1), var(x, 0), sum(x.reshape(-1, 50), 0)"
    x = random_array((600, 1100), "float64") ** 9
    results = []
    for threads in ("1", "3"):
        with Server("--device", "cpu", "--cpu-threads", threads) as server:
            results.append(server.run(program, x=x))
    assert_same(*results)
    assert_same(results[0], numpy_run(program, x=x), 4096, 1e-6)
