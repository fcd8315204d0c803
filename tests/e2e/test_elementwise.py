"""Every elementwise row of the function table, over every dtype, against NumPy."""

import itertools

import numpy as np
import pytest
from oracle import DTYPES, FLOATS, assert_same, check, edge_values, numpy_run, random_array

EXACT_UNARY = """negative positive fabs square conjugate real imag invert bitwise_count floor ceil
trunc rint round logical_not isnan isinf isfinite isposinf isneginf signbit isreal iscomplex"""
ROUNDED_UNARY = """absolute sign reciprocal sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos
tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh degrees radians angle sinc"""
EXACT_BINARY = """add subtract multiply floor_divide remainder fmod maximum minimum fmax fmin gcd
lcm bitwise_and bitwise_or bitwise_xor left_shift right_shift heaviside copysign nextafter equal
not_equal less less_equal greater greater_equal logical_and logical_or logical_xor"""
ROUNDED_BINARY = "divide power float_power arctan2 hypot logaddexp logaddexp2"
ELSEWHERE = "where clip ldexp ndarray.conjugate"

# CUDA's and NumPy's elementary functions are each within four units of the truth.
ULPS = 8


def words(*texts):
    return " ".join(texts).split()


def test_the_matrix_has_every_elementwise_function(server):
    table = {op["name"] for op in server.get("/v1/ops")["ops"] if op["elementwise"]}
    table -= {name for name in table if name.startswith("special.")}  # in test_scipy.py
    assert table == set(words(EXACT_UNARY, ROUNDED_UNARY, EXACT_BINARY, ROUNDED_BINARY, ELSEWHERE))


def tolerance(name, dtype):
    exact = name in words(EXACT_UNARY, EXACT_BINARY)
    # NumPy may fuse the multiplications and additions of a complex product.
    if exact and not (dtype.startswith("complex") and name in ("square", "multiply")):
        return 0
    # A complex power is exp(y * log(x)), here and in NumPy. Rounding that exponent, which reaches
    # 55 among the edge values, costs each side as many units.
    return 2 * 55 if dtype.startswith("complex") and "power" in name else ULPS


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", words(EXACT_UNARY, ROUNDED_UNARY))
def test_unary(server, name, dtype):
    x = edge_values(dtype)
    if name == "reciprocal" and x.dtype.kind != "f":
        x = x[x != 0]  # NumPy's result for 0 depends on its processor
    if name == "sinc":
        x = x[abs(x.astype("complex128")) < 8]
    if name in ("log1p", "sinc") and x.dtype.kind == "c":
        # NumPy loses digits near 0 in these, so its wider result is the reference.
        expected = numpy_run(f"{name}(x)", x=x.astype(np.clongdouble)).astype(dtype)
        assert_same(
            server.run(f"{name}(x)", x=x),
            expected,
            4 * ULPS,
            1e3 * np.finfo(dtype).eps * (name == "sinc"),
        )
    else:
        atol = float(np.finfo(np.result_type(x, 1.0)).eps) * (name == "sinc")
        check(server, f"{name}(x)", tolerance(name, dtype), atol, x=x)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", words(EXACT_BINARY, ROUNDED_BINARY))
def test_binary(server, name, dtype):
    x = y = edge_values(dtype)
    if name == "power" and x.dtype.kind == "i":
        y = y[y >= 0]
    atol = float(np.finfo(np.result_type(x, np.float16)).eps) * name.startswith("logaddexp")
    check(server, f"{name}(x[:, None], y)", tolerance(name, dtype), atol, x=x, y=y)


@pytest.mark.parametrize(
    "name",
    words(
        "sqrt exp log sinh cosh tanh sin cos tan arcsin arccos arctan",
        "arcsinh arccosh arctanh sign absolute isinf isnan",
    ),
)
def test_complex_infinities(server, name):
    parts = [0.0, 1.0, -2.0, np.inf, -np.inf, np.nan]
    z = np.array([complex(re, im) for re in parts for im in parts])
    # The sign of a part is unspecified where the other is NaN or was infinite.
    check(server, f"w = {name}(z); abs(real(w)), abs(imag(w))", ULPS, z=z)


def test_complex_expm1_far_from_zero(server):
    """NumPy has NaN for most of these."""
    z = np.array([complex(np.inf, 0), 710, complex(-np.inf, np.inf), complex(-np.inf, np.nan)])
    server.upload("z", np.append(z, 710 + 1e-3j))
    server.post("expm1(z)", store="w")
    found = server.download("w")
    np.testing.assert_array_equal(found[:4], [np.inf, np.inf, -1, -1])
    assert found[4].imag == pytest.approx(np.exp(700) * np.sin(1e-3) * np.exp(10))


@pytest.mark.parametrize("left", DTYPES)
def test_promotion_of_arrays(server, left):
    for right, name in itertools.product(
        DTYPES, words("add divide power arctan2 bitwise_and less")
    ):
        program = f"{name}(ones(2, '{left}'), ones(2, '{right}'))"
        check(server, program, ULPS)


@pytest.mark.parametrize("dtype", DTYPES)
def test_python_numbers_are_weak(server, dtype):
    for number, form in itertools.product(
        ["True", "3", "-3", "300", "2**63", "2.5", "1j"],
        ["x + {}", "{} * x", "x / {}", "x < {}", "{} == x", "np.maximum(x, {})", "np.hypot(x, {})"],
    ):
        if (dtype, number) != ("bool", "2**63"):
            check(server, f"x = ones(2, '{dtype}'); {form.format(number)}", ULPS)


@pytest.mark.parametrize("source", DTYPES)
def test_casts(server, source):
    x = edge_values(source)
    for target in DTYPES:
        values = x
        if x.dtype.kind in "fc" and np.dtype(target).kind in "iu":
            real, info = x.real.astype(float), np.iinfo(target)
            values = x[(real >= info.min) & (real < info.max)]
        check(server, f"x.astype('{target}')", x=values)


def test_floats_beyond_an_integer_convert_alike_on_every_device(server):
    x = np.array([np.nan, np.inf, -np.inf, 1e30, -1.5, 300.7])
    lowest = np.iinfo("int32").min
    assert server.run("x.astype('int32')", x=x).tolist() == [lowest] * 4 + [-1, 300]
    assert server.run("x.astype('uint8')", x=x).tolist() == [0, 0, 0, 0, 255, 44]


def test_every_float16_converts_both_ways(server):
    x = np.arange(65536, dtype="uint16").view("float16")
    check(server, "x.astype('float32')", x=x)
    finite = np.sort(x[np.isfinite(x)]).astype("float64")
    middles = (finite[1:] + finite[:-1]) / 2
    around = np.concatenate([middles, np.nextafter(middles, 1e9), np.nextafter(middles, -1e9)])
    check(server, "y.astype('float16'), y.astype('float32').astype('float16')", y=around)
    check(server, "nextafter(x, inf), nextafter(x, -inf), nextafter(x, 0)", x=x)


@pytest.mark.parametrize("name", words("less less_equal greater greater_equal equal not_equal"))
def test_signed_and_unsigned_compare_exactly(server, name):
    x, y = edge_values("int64"), np.append(edge_values("uint64"), np.uint64(2**63))
    check(
        server,
        f"{name}(x[:, None], y), {name}(y[:, None], x), {name}(y, -3), {name}(2**70, x)",
        x=x,
        y=y,
    )


@pytest.mark.parametrize("dtype", [*FLOATS, "int16", "uint8", "complex64"])
@pytest.mark.parametrize(
    "program",
    [
        "where(x != 1, x, 2)",
        "where(x, 1.5, x[::-1])",
        "clip(x, 1, 7), x.clip(max=2.5), clip(x, x[::-1], None), clip(x, -1000, 100000)",
        "ldexp(x[:, None], array([-3, 0, 5, 200]))",
        "np.round(x[:9], 1), np.round(x[:8], -1)",
        "divmod(x, 3)",
        "modf(x)",
        "y = x[:9]; y ** 2, y ** 3, y ** 4, y ** 1, y ** 0, y ** 0.5",
        "nan_to_num(x, nan=3, posinf=4, neginf=5)",
        "add(x, 1, dtype='float64')",
    ],
)
def test_other_signatures(server, program, dtype):
    check(server, program, ULPS if "**" in program else 0, x=edge_values(dtype))


def test_a_negative_integer_power_is_an_error(server):
    x = np.arange(5000)
    check(server, "x ** (x - 4999)", x=x)
    check(server, "x ** -1", x=x)
    check(server, "sum(x ** (x % 3))", x=x)


def test_products_are_not_fused_with_sums(server):
    x, y = np.float32([4097, 3.1]), np.float32([4099, 7.7])
    check(server, "x * y - y * x, x * y + x", x=x, y=y)


def test_bare_maths_of_numbers_is_weak(server):
    assert server.run("ones(2, 'f4') * sqrt(1 / 252)").dtype == "float32"
    assert server.run("ones(2, 'f4') * np.sqrt(1 / 252)").dtype == "float64"
    assert np.isnan(server.run("sqrt(-1)"))


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_method_conj_keeps_every_dtype(server, dtype):
    check(server, "x.conj(), x.conjugate(), np.conj(x)", x=random_array((3,), dtype))


def test_promotion_of_three(server):
    for whole, inexact in (("u1", "f2"), ("u2", "f4"), ("u2", "c8")):
        setup = f"a, b, c = ones(1, 'i1'), ones(1, '{whole}'), ones(1, '{inexact}')\n"
        calls = "ones(1, result_type(a, b, c)), concatenate([a, b, c]), einsum('i,i,i', a, b, c)"
        check(server, f"{setup}{calls}, clip(a, b, c.real), stack([a, b])")
