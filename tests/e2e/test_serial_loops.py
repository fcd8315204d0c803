"""Reductions that run as a loop inside each element of their reader."""

import math
import random

import numpy as np
import pytest
from oracle import assert_same, check, numpy_run, random_array
from standin import standin_server

WINDOWS = "lib.stride_tricks.sliding_window_view"

# Each gives a result for each row of x, and reaches the rows' sums in another way.
READERS = [
    "{}(x * x, axis=1)",
    "{}(x, axis=1)",
    "{}(x.T.copy(), axis=0)",
    "(x / sqrt({}(x * x, axis=1, keepdims=True)))[:, 0].copy()",
    "x / sqrt({}(x * x, axis=1, keepdims=True))",
    "x * 0 + {}(x, axis=1, keepdims=True)",
    "max({}(x * x, axis=1)[:, None] * ones(3, x.dtype), axis=1)",
]


def awkward_rows(rows, terms, dtype):
    """Ordinary numbers, and in every third row two large ones that cancel."""
    x = random_array((rows, terms), dtype)
    generator = np.random.default_rng(1)
    for row in x[::3] if terms > 2 else []:
        large = generator.choice([1e6, 1e12, 1e18])
        row[generator.choice(terms, 2, replace=False)] = large, -large
    return x


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("terms", [2, 3, 4, 8])
def test_a_short_sum_has_the_same_bits_however_many_others_there_are(server, dtype, terms):
    x = awkward_rows(2**14 + 1, terms, dtype)
    program = ", ".join([READERS[0].format("mean"), *(each.format("sum") for each in READERS)])
    wanted = server.run(program, x=x)
    for rows in (1, 300, 4095, 4096):
        assert_same(server.run(program, x=x[:rows]), tuple(each[:rows] for each in wanted))


@pytest.mark.parametrize(("dtype", "large"), [("float32", 1e6), ("float64", 1e15)])
@pytest.mark.parametrize("terms", [3, 9, 40, 1100])
def test_a_sum_is_rounded_once_whatever_reads_it(server, dtype, large, terms):
    row = (np.round(random_array(terms, "float64") * 2**10) / 2**10 + 2**-14).astype(dtype)
    row[0], row[-1] = large, -large
    exact = np.array(math.fsum(row), dtype)
    for rows in (1, 4095, 4096):
        program = f"x = row * ones(({rows}, 1), row.dtype); s = sum(x, axis=1); "
        for reader in ("s", "s[::-1]", "max(s)", "x * 0 + s[:, None]", "sum(x.T.copy(), 0)[::-1]"):
            found = server.run(f"{program}r = {reader}; min(r), max(r)", row=row)
            assert found == (exact, exact), (rows, reader)


def check_every_kind_of_term(server):
    tiny, most = np.finfo("float32").smallest_subnormal, np.finfo("float32").max
    kinds = np.array([0, tiny, 2**-127, 2**-126, 1 / 3, 1e30, most, np.inf, np.nan], "float32")
    x = np.random.default_rng(0).choice([*kinds, *-kinds], (3, 8192))
    with np.errstate(all="ignore"):
        wanted = np.sum(x, axis=0, dtype="float64").astype("float32")
    np.testing.assert_array_equal(server.run("sum(x, axis=0)[4:]", x=x), wanted[4:])


def test_a_sum_takes_every_kind_of_term(server):
    check_every_kind_of_term(server)


@pytest.mark.slow
def test_a_compiled_sum_takes_every_kind_of_term():
    with standin_server() as server:
        check_every_kind_of_term(server)


def test_a_squared_length_is_rounded_once(server):
    x = random_array((5000, 3), "float32")
    wanted = np.sum((x * x).astype("float64"), axis=1, keepdims=True).astype("float32")
    assert_same(server.run("x / sum(x * x, axis=1, keepdims=True)", x=x), x / wanted)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32", "float16", "float32", "complex128"])
@pytest.mark.parametrize("rows", [5, 4200])
def test_every_reducer(server, dtype, rows):
    x = (random_array((rows, 2, 3), "int8") % 3).astype(dtype)
    if x.dtype.kind == "f":
        x[1, 0, 1], x[2, 1, :], x[3] = np.nan, np.inf, -np.inf
    for names in (("sum", "prod", "any"), ("min", "max", "all")):
        check(server, ", ".join(f"{name}(x, axis=(1, 2))[::-1]" for name in names), x=x)
    check(server, "argmin(x, axis=2)[::-1], argmax(x, axis=1)[::-1], sum(x[:, :1], 1)[::-1]", x=x)
    assert_same(server.run("argmax(x, axis=(1, 2))[::-1]", x=x), x.reshape(-1, 6).argmax(1)[::-1])


@pytest.mark.parametrize(
    ("program", "kernels"),
    [
        ("w = exp(v - max(v, axis=1, keepdims=True)); w / sum(w, axis=1, keepdims=True)", 1),
        ("d = v[:70, None] - v[:90]; sum(sum(d * sum(d[..., None] * v[:3], axis=2), 2), 1)", 1),
        ("sum(x * max(v[:100], axis=1), axis=1) + min(v[:90], axis=1)", 1),
        ("x - max(x + sum(v[:100], axis=1), axis=1, keepdims=True) * sum(v[:90, None], 2)", 1),
        ("cumsum(sum(v * v, axis=1))", 1),
        ("max(sum(x[(abs(v) * 9).astype(int), 7], axis=1))", 1),
        (f"sum({WINDOWS}(x, (5, 7)) * x[:5, :7], axis=(2, 3))", 1),
        (f"mean({WINDOWS}(x, (3, 3)), (2, 3))[2:-2, 2:-2] - var({WINDOWS}(x, (7, 7)), (2, 3))", 1),
        (f"max(abs(sum({WINDOWS}(x.ravel(), 300), axis=1)))", 1),
        (f"argmax({WINDOWS}(x, 21, axis=0), axis=2) + 1", 1),
        (f"s = sum({WINDOWS}(x, (5, 5)), axis=(2, 3)); s[1:] - s[:-1]", 2),
        (f"sum({WINDOWS}(sum({WINDOWS}(x, 9, axis=0), axis=2), 9, axis=1), axis=2)", 2),
        ("z = x[:, None] * x[:50, :1]; max(sum(z, axis=0))", 1),
        ("z = x[:, None] * x[:50]; max(sum(z, axis=2))", 2),
    ],
)
def test_what_fuses_as_a_loop(server, program, kernels):
    x, v = random_array((90, 100), "float64"), random_array((5000, 3), "float64", 1)
    server.upload("x", x)
    server.upload("v", v)
    assert server.stats(program)["kernels"] == kernels
    check(server, program, 64, 1e-11, x=x, v=v)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
@pytest.mark.parametrize("window", [(1, 2), (3, 3), (4, 1), (2, 17), (19, 4)])
def test_windows(server, dtype, window):
    x = (random_array((150, 200), "int8") % 50).astype(dtype)
    view = f"w = {WINDOWS}(x, {window}); k = x[: {window[0]}, : {window[1]}] % 3; "
    check(server, view + "sum(w * k[::-1, ::-1], axis=(2, 3)), max(w[::2, ::2], axis=(2, 3))", x=x)
    check(server, view + "min(w, axis=(2, 3)).T + 1, sum(max(w, axis=(2, 3)), axis=0)", x=x)


def test_a_window_is_not_written_over_while_it_is_read(server):
    x = random_array(9000, "int64")
    step = f"    y[1:-1] = sum({WINDOWS}(y, 3), axis=1) % 99\n"
    step += f"    y[:-20] += max({WINDOWS}(y, 21), axis=1)\n"
    step += "    z = z - sum(z, axis=1, keepdims=True) // 4\n"
    check(server, f"y, z = x + 1, x.reshape(-1, 3) + 1\nfor i in range(3):\n{step}y, z", x=x)


def test_draws_and_checks_inside_a_loop(server):
    draws = "r = randn(5000, 4, seed=1, dtype='f4'); "
    wanted = server.run(draws + "r").astype("float64").sum(1).astype("float32")
    assert_same(server.run(draws + "sum(r, axis=1)[::-1]"), wanted[::-1])
    index = np.zeros((5000, 3), int)
    index[4321, 2] = 9
    check(server, "max(sum(arange(9)[index], axis=1))", index=index)


def test_more_loops_than_a_kernel_holds(server):
    x = random_array((2,) * 13, "int64")
    nested = "y = x\n" + "y = sum(y * y[..., ::-1] % 7 + 1, axis=-1)[::-1]\n" * 12 + "y"
    unlike = " + ".join(f"sum(x.reshape(-1, 64)[:, :{n}], axis=1)[::-1]" for n in range(1, 9))
    planes = " + ".join(
        f"max(x.reshape(-1, 4, 4)[:, :2, :{n}], axis=(1, 2))[::-1]" for n in (2, 3, 4)
    )
    for program in (nested, f"{unlike} + ({planes})[:128]"):
        check(server, program, x=x)


def write_nested_program(generator):
    """Short reductions of one another, which are broadcast back, transposed and shared."""
    names, lines = ["x"], []
    for step in range(generator.randint(3, 7)):
        a, b = generator.choice(names), generator.choice(names)
        axis = generator.choice([1, 2, 3, (1, 2), (2, 3)])
        function = generator.choice(["sum", "max", "argmin"][: 2 + (type(axis) is int)])
        other = generator.choice([b, f"{b}[::-1]", f"swapaxes({b}, 1, 3)", f"{b}[:1]", "3"])
        reduced = f"{function}({a} * {other} % 11, axis={axis}, keepdims=True)"
        lines.append(f"v{step} = {reduced} - {generator.choice([b, '1'])}")
        names.append(f"v{step}")
    ending = generator.choice(["{}", "sum({}, axis=0)", "cumsum({}, axis=0)", "max({})"])
    return "\n".join([*lines, ending.format(names[-1])])


@pytest.mark.parametrize("rows", [3, 700])
def test_random_nests_of_loops(server, rows):
    generator = random.Random(rows)
    x = random_array((rows, 3, 2, 3), "int64")
    for _ in range(25):
        program = write_nested_program(generator)
        assert_same(server.run(program, x=x), numpy_run(program, x=x), label=program)
