"""The schedules that only large arrays get, at sizes on both sides of where each begins."""

import numpy as np
import pytest
from oracle import assert_same, check, numpy_run, random_array
from schedules import SCHEDULES

pytestmark = pytest.mark.slow

SOFTMAX = "w = exp(x - max(x, axis=-1, keepdims=True)); w / sum(w, axis=-1, keepdims=True)"


def check_against_float64(server, program, ulps, atol=0, *, x):
    """Where NumPy's own sums are the less accurate."""
    wanted = numpy_run(program, x=x.astype("float64"))
    assert_same(server.run(program, x=x), wanted.astype(x.dtype), ulps, atol, program)


@pytest.mark.parametrize("name", [name for name in SCHEDULES if name != "64-bit indices"])
def test_the_sample_of_schedules(server, name):
    shape, dtype, program = SCHEDULES[name]
    check(server, program, 16, x=random_array(shape, dtype))


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64", "complex128"])
def test_tiles(server, dtype):
    for side in (127, 128, 331):
        x = random_array((side, side), dtype)
        check(server, "x + x.T, x[::-1].T[:-3] - x[3:], x[1:, 1:] + x[:-1, :-1] - x[1:, :1]", x=x)
    many = "+".join(f"x[{i}:{i + 150}].T" for i in range(14))
    check(server, f"{many}, x[:200].reshape(20, 10, -1).T.copy()", x=x)
    check(server, "x[1:-1, 1:-1] += x[2:, 1:-1]; x[1:, 1:] -= x[1:, 1:].T; x", x=x)


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "float64"])
@pytest.mark.parametrize("length", [1, 3, 4, 6, 16, 17, 33])
def test_short_rows_and_columns(server, dtype, length):
    for rows in (2**14 - 1, 2**14, 2**14 + 3):
        x = (random_array((rows, length), "int8") % 60).astype(dtype)
        check(server, "sum(x, axis=1), argmax(x[1:], axis=1)", x=x)
        check(server, "max(x, axis=0), sum(x[:, 1:], axis=0)", x=np.ascontiguousarray(x.T))


@pytest.mark.parametrize(("points", "others"), [(256, 19), (1001, 2050), (16381, 301), (70001, 35)])
def test_every_point_meets_every_other(server, points, others):
    x, y = random_array((points, 2), "int16") // 64, random_array((others, 2), "int16") // 64
    program = "d = sum(abs(x[:, None] - y), axis=2); sum(d, axis=1), argmin(d, axis=1)"
    check(server, program, x=x, y=y)


@pytest.mark.parametrize(
    ("points", "others", "length"),
    [
        (256, 128, 3),
        (131, 257, 2),
        (5, 2**18 + 4, 4),
        (2**18 + 1, 5, 4),
        (200, 100, 16),
        (40, 2**15, 33),
    ],
)
def test_tables_of_distances(server, points, others, length):
    x, y = (random_array((n, length), "int8").astype("float32") for n in (points, others))
    program = "d = x[:, None] - y[::-1]; sqrt(sum(d * d, axis=2)), argmax(x[:, None] * y, axis=2)"
    check(server, program, 0, x=x, y=y)
    check(server, "sum(x[:, :, None] * y.T.copy(), axis=1)", 0, x=x, y=y)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64"])
@pytest.mark.parametrize(
    ("points", "others", "length"),
    [(33001, 9, 12), (13, 21001, 10), (901, 301, 33), (2050, 131, 16)],
)
def test_the_nearest_in_a_table(server, dtype, points, others, length):
    x, y = ((random_array((n, length), "int8") % 11).astype(dtype) for n in (points, others))
    program = "d = sum(x[:, None] * y, axis=2); argmax(d, axis=1), min(d, axis=1)"
    check(server, program, 0, x=x, y=y)
    check(server, "min(sum(abs(x[:, None, 1:] - y[::-1, :-1]), axis=2), axis=0)", 0, x=x, y=y)


@pytest.mark.parametrize(
    ("dtype", "window"),
    [("float32", (2, 2)), ("int16", (3, 5)), ("uint8", (4, 4)), ("int8", (7, 9))],
)
def test_small_windows(server, dtype, window):
    for channels in (1, 3, 4):
        x = (random_array((131, window[0], 127, window[1], channels), "int8") % 5).astype(dtype)
        check(server, "sum(x, axis=(1, 3)), min(x[:, ::-1], axis=(1, 3))", x=x)
        windows = x[:, ::-1].transpose(0, 2, 4, 1, 3).reshape(131, 127, channels, -1)
        assert_same(server.run("argmax(x[:, ::-1], axis=(1, 3))", x=x), windows.argmax(3))


@pytest.mark.parametrize("shape", [(17, 40), (1100, 301), (4100, 260), (3, 70, 300)])
def test_reductions_of_loads_that_run_both_ways(server, shape):
    x, y = random_array(shape, "int16"), random_array((*shape[:-2], shape[-1], shape[-2]), "int16")
    program = "d = x - y.mT; sum(d, axis=-2), argmin(d, axis=-1), argmax(d), sum(d, axis=(-2, -1))"
    check(server, program, x=x, y=y)


@pytest.mark.parametrize("shape", [(9, 7), (400, 768), (70, 8192), (512, 24000)])
@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_kept_rows_with_weights(server, shape, dtype):
    x, w = (random_array(each, "int8").astype(dtype) for each in (shape, (2, shape[1] + 1)))
    program = "(x - max(x * w[0, :-1], axis=1, keepdims=True)) * w[1, 1:] + w[0, :0:-1]"
    check(server, program, 0, x=x, w=w)


@pytest.mark.parametrize("columns", [2, 3, 5, 7, 66, 1027])
def test_columns_that_fill_no_pack(server, columns):
    x = random_array((3, 301, columns), "int16")
    check(server, "sum(x, axis=1), argmin(x[0], axis=0)", x=x)
    check(server, "x[0, 0] += sum(x[1], axis=0); x", x=x)


@pytest.mark.parametrize(("dtype", "columns"), [("uint8", 255), ("float32", 65), ("float64", 47)])
def test_columns_split_between_many_blocks(server, dtype, columns):
    x = (random_array((40009, columns), "int8") % 60).astype(dtype)
    x[np.arange(columns) * 131, np.arange(columns)] = 100
    check(server, "sum(x, axis=0), argmax(x, axis=0), max(x[::-1] - x, axis=0)", x=x)


@pytest.mark.parametrize(
    ("dtype", "columns"), [("uint8", 2), ("int8", 7), ("uint8", 11), ("float16", 3)]
)
def test_a_few_narrow_columns_in_runs(server, dtype, columns):
    for rows in (2**12 - 1, 2**12, 2**17 + 13):
        x = (random_array((rows, columns), "int8") % 60 - 9 * (dtype != "uint8")).astype(dtype)
        x[-1] = 100
        check(server, "max(x, axis=0), argmin(x, axis=0), sum(x, axis=0, dtype='f8')", x=x)
        check(server, "sum(x[1:] > x[:-1] + x[0], axis=0), argmax(x[1:, 1:], axis=0)", x=x)
        check(server, "var(x, axis=0, dtype='f8')", 4096, x=x)


@pytest.mark.parametrize(
    "shape",
    [
        (2,),
        (7, 9),
        (5000, 8),
        (5000, 10),
        (2100, 126),
        (65, 4094),
        (3, 511),
        (3, 5, 4100),
        (8193,),
        (512, 8200),
        (8192, 32),
        (700, 404),
        (33, 8192),
        (270, 13656),
        (5, 40960),
    ],
)
def test_rows_kept_on_chip(server, shape):
    x = random_array(shape, "float32")
    check_against_float64(server, SOFTMAX, 8, x=x)
    score = "(x - mean(x, axis=-1, keepdims=True)) / std(x, axis=-1, keepdims=True)"
    check_against_float64(server, score, 4, 1e-6, x=x)
    check_against_float64(server, "special.logsumexp(x, axis=-1)", 4, x=x)


@pytest.mark.parametrize(
    "program",
    [
        "x - max(x, axis=1)",
        "x - max(x, axis=1)[::-1, None]",
        "x.T - max(x.T, axis=1, keepdims=True)",
        "x - max(x, axis=1, keepdims=True) - min(x, axis=0) - sum(x)",
        "x * (argmax(x, axis=1) + x[:, 0])[:, None]",
        "m = max(x, axis=1, keepdims=True); x - m, m",
        "sum(x * sum(x, axis=1, keepdims=True)), argmin(x % max(x, axis=1)[:, None], axis=1)",
        "x[x % max(x, axis=1, keepdims=True) % 40, 3]",
        "x = x - sum(x, axis=1, keepdims=True) // 50;" * 7 + "x",
        "y = gcd(x, 12) * lcm(x, 7); y - max(y, axis=1, keepdims=True)",
        "cumsum(x - min(x, axis=1, keepdims=True), axis=1)",
        "x[1:] -= max(x[1:], axis=1, keepdims=True); x",
        "y = x.reshape(4, 10, 40); y - max(y, axis=(1, 2), keepdims=True)",
    ],
)
def test_what_looks_like_a_kept_row(server, program):
    check(server, program, x=random_array((40, 40), "int64"))


@pytest.mark.parametrize("dtype", ["int32", "float32", "float64", "complex128"])
def test_chained_scans(server, dtype):
    for shape in (
        2**12 - 1,
        2**12,
        (5, 4097),
        2**14 - 1,
        2**14,
        (3, 2**14 + 4),
        (2, 50001),
        32 * 8192 + 1,
    ):
        x = random_array(shape, "int8").astype(dtype)
        check(server, "cumsum(x, axis=-1), cumsum(x[..., ::-1] * 2, axis=-1)", x=x)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64", "complex128"])
def test_column_scans(server, dtype):
    for shape in ((70001, 2), (9000, 7), (1031, 129), (2, 150, 1004), (19, 17001), (5000, 5, 4)):
        x = random_array(shape, "int8").astype(dtype)
        check(server, "cumsum(x, axis=-2), cumsum(x[..., ::-1, 1:] * 2, axis=-2)", x=x)
        check(server, "cumprod(x.real % 2 * 2.0 - 1, axis=-2), cumsum(x, -2, x.dtype, x), x", x=x)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
def test_rows_of_halves_and_quarters_of_a_pack(server, dtype):
    for length in (2, 6, 12, 24, 1002):
        x = (random_array((301, length), "int8") % 3).astype(dtype)
        check(server, "x - x[0], x[:, 2:] * x[:, :1], x - max(x, axis=1, keepdims=True)", x=x)
        check(
            server, "cumsum(x, axis=1), cumsum(x, axis=0), sum(x.reshape(7, 43, -1), (0, 2))", x=x
        )
        check(server, "x[:, 1:] += 1; y = x.ravel(); y[2:-2] += 3; x", x=x)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
def test_a_few_interleaved_rows(server, dtype):
    for shape in ((2**14 - 1, 3), (2**14, 2), (2**14 + 5, 3), (2, 2**14 + 1, 15), (2**14, 16)):
        x = random_array(shape, "int8").astype(dtype)
        check(server, "y = swapaxes(x, -1, -2); y.copy(), y[..., 1:, :] * y[..., :-1, ::-1]", x=x)


@pytest.mark.parametrize("shape", [(300, 200), (2, 40000), (3, 40001), (2000, 6), (9, 3001)])
def test_scans_join_only_neighbours(server, shape):
    """Every other element alone would overflow."""
    sign = np.broadcast_to((-1.0) ** np.arange(shape[1]), shape)
    check(
        server,
        "cumsum(x * 2.0**1023, axis=1), cumprod(where(x > 0, 2.0**500, 2.0**-500), axis=1)",
        x=sign,
    )
    check(
        server, "cumprod(where(x > 0, 2.0**500, 2.0**-500), axis=0)", x=np.ascontiguousarray(sign.T)
    )


def test_a_chained_scan_of_three_levels_gives_the_same_bits(server, full_speed):
    program = "x = randn(2**24 + 2, seed=1); cumsum(x)[::4099], cumsum(x > 0)[-1] - sum(x > 0)"
    first = server.run(program)
    assert_same(server.run(program), first)
    server.post("randn(2**24 + 2, seed=1)", store="x")
    assert_same(first, (np.cumsum(server.download("x"))[::4099], np.int64(0)), atol=1e-8)


@pytest.mark.parametrize(
    "dtype", ["bool", "int8", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"]
)
def test_sorts_by_digits(server, dtype):
    generator = np.random.default_rng(1)
    for shape in ((2**14 - 1,), (2**14,), (3, 6144 * 3), (100003,)):
        bits = generator.integers(0, 2**64, shape, "uint64")
        x = bits.astype(f"u{np.dtype(dtype).itemsize}").view(dtype) if dtype != "bool" else bits % 2
        x = x.astype(dtype)
        x[..., ::7] = x[..., :1]
        if x.dtype.kind == "f":
            x[..., 1::5] = generator.choice([0.0, -0.0, np.inf, -np.nan], x[..., 1::5].shape)
        found, order = server.run("sort(x), argsort(x)", x=x)
        assert np.array_equal(order, np.argsort(x, stable=True))
        assert found.tobytes() == np.take_along_axis(x, order, -1).tobytes()


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float16"])
def test_narrow_elements_at_every_alignment(server, dtype):
    x = (random_array((37, 1003), "int8") % 2).astype(dtype) * np.arange(1003).astype(dtype) % 3
    for skip in range(4):
        view = f"x[:, {skip}:]"
        check(server, f"sum({view}, axis=0), sum({view}, axis=1), {view}.ravel()[:-1] * 2", x=x)
        check(server, f"y = x.ravel(); y[{skip}:-5] + y[1:-{4 + skip}], argmax(y[{skip}:])", x=x)


def test_the_variance_of_one_element(server):
    x = np.array([[1.5, np.inf, np.nan, -1e300]])
    check(server, "var(x, axis=0), std(x, axis=0, ddof=1), var(x, axis=0, ddof=0.5)", x=x)


def test_the_first_of_equal_extremes_wins(server):
    x = np.full((300, 700), -np.inf, "float32")
    x[5, 600:], x[7:9, 33], x[9, 40] = 1, np.nan, np.nan
    check(server, "argmax(x), argmax(x, 0), argmax(x, 1), argmin(-x, 1), argmax(x[10:].T)", x=x)


def test_work_that_takes_several_launches(server, gpu):
    pairs = "sum(arange(n)[:, None] ^ arange(n), axis=1)"
    assert (server.run(f"n = 2**18; {pairs}") == 2**17 * (2**18 - 1)).all()
    rows = "max(arange(2**36).reshape(-1, 2**10) % 1000, axis=1)"
    assert server.run(f"r = {rows}; r[::4097].min(), r[-1]") == (999, 999)
    counts = server.run("c = zeros(2**20, int); add.at(c, arange(2**29) % 2**20, 1); c[::1001]")
    assert (counts == 512).all()


@pytest.mark.parametrize("name", ["exp", "tanh"])
def test_float32_functions_over_all_exponents(server, name):
    x = np.arange(0, 2**32, 10007).astype("uint32").view("float32")
    with np.errstate(all="ignore"):
        wanted = getattr(np, name)(x.astype("float64")).astype("float32")
    assert_same(server.run(f"{name}(x)", x=x), wanted, ulps=2)
