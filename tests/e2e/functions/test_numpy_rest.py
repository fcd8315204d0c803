"""The keywords and methods of ufuncs, and NumPy's less common functions and arguments."""

import numpy as np
import pytest
from oracle import assert_same, check, numpy_run, random_array
from refusals import assert_refused_alike

INPUTS = {
    "x": abs(random_array((7, 3), "float64")) + 0.3,
    "k": abs(random_array((7, 3), "int16")) % 6 + 1,
    "z": random_array((7, 3), "complex128"),
    "m": random_array((7, 3), "bool"),
}


def check_all(server, calls, ulps=8):
    """Calls are split at ; and lines. Each gives one array."""
    calls = [call.strip() for call in calls.strip().replace("\n", ";").split(";")]
    program = "def written(f, a, *b, **c):\n    a = a.copy(); f(a, *b, **c); return a\n"
    program += "".join([f"{call}, " for call in calls])
    results = zip(calls, server.run(program, **INPUTS), numpy_run(program, **INPUTS), strict=True)
    for call, ours, theirs in results:
        assert_same(ours, theirs, ulps, 1e-14, call)


@pytest.mark.parametrize(
    ("functions", "a"),
    [
        ("add subtract multiply divide fmax hypot logaddexp", "x"),
        ("add subtract floor_divide minimum gcd bitwise_and bitwise_xor logical_xor", "k"),
        ("multiply", "z"),
        ("logical_and not_equal less", "m"),
    ],
)
def test_methods(server, functions, a):
    methods = """f.reduce(a); f.reduce(a, -1, keepdims=True); f.reduce(a[:1]); f.reduce(a, ())
        f.reduce(a, where=m, initial=1); f.reduce(a[:0], initial=1); f.accumulate(a)
        f.accumulate(a[:6].T, 1); f.accumulate(a[:0]); f.reduceat(a, [0, 6, 1, 5, 5, 2])
        f.reduceat(a, [1], 1); f.reduceat(a, []); f.outer(a[0], a); written(f.at, a, [], a[0])
        written(f.at, a, [0, -1, 0, 6, 0], a[:5]); written(f.at, a, (m[:, 0], s_[1:]), a[0, 0])"""
    methods = methods.replace("(a", f"({a}").replace(" a", f" {a}")
    check_all(server, ";".join(methods.replace("f.", f"{f}.") for f in functions.split()), 16)


def test_dtypes_and_out_of_methods(server):
    check_all(
        server,
        """gcd.reduce(-k, None); gcd.reduce(-k[:1]); bitwise_and.reduce(k[:0]); divide.reduce(k)
        fmin.reduce(where(m, nan, x), (0, 1)); hypot.reduce(k[0, 0]); fmax.reduce(k, 0, 'f4')
        bitwise_or.reduce(k, out=zeros(3, 'i8')); add.reduceat(m, [0, 3]); add.accumulate(m)
        maximum.accumulate(x, out=zeros((7, 3), 'f4')); add.reduceat(x, [0], out=zeros((1, 3)))
        power.outer(k[0], x, dtype='f8'); written(negative.at, x, [0, 1, 0]); add.nin; sin.nargs
        written(multiply.at, k, [1, 1], 300); written(divide.at, k * 99, [1, 1], 2.5)
        written(power.at, k, [0, 1, 1], [[2], [1], [2]]); logaddexp.identity
        written(add.at, k, [0, 0, 1], -1.5); written(add.at, m, [0, 0], k[0])""",
    )
    calls = """sin.reduce(x); subtract.reduce(x, None); fmax.reduce(x[:0]); fmax.reduce(x, where=m)
        add.accumulate(x, None); add.accumulate(x[0, 0]); add.reduceat(x, [7]); sin.outer(x, x)
        add.reduceat(x, [-1]); add.reduceat(x, [[0]]); multiply.at(x, [0]); sin.at(x, [0], 1)
        multiply.at(x, [7], 1); sum.reduce; fmax.reduce(x, out=zeros(2))"""
    calls = calls.replace("add.reduceat(x, [7])", "add.reduceat(x, [7]).tolist()")
    assert_refused_alike(server, "", calls, **INPUTS)


def test_keywords(server):
    check_all(
        server,
        """add(x, x, zeros((7, 3), 'i2'), casting='unsafe'); add(x, 1, dtype='i4', casting='unsafe')
        add(k, 1, casting='no'); sqrt(x, out=(ones((7, 3), 'u1'),), where=m, casting='unsafe')
        less(x, k, dtype=bool); add(x, x, order='F').strides; add(x.T, x.T, order='c').strides
        add(x.T, 1, order='A').strides; add(x.T, x.T.copy(), order='A').strides; exp(x, subok=False)
        clip(x, 1, 2, k.copy(), casting='unsafe'); clip(x, 1, 2, x * 0, where=m); ldexp(x, k, x * 0)
        clip(k, 2, 4, dtype='f4'); isposinf(x, m.copy()); spacing(x, x.copy(), where=m)
        divmod(x, 0.3, x.copy(), None)[0]; modf(x, out=(None, x.copy()))[1]; fix(x, x.copy())
        frexp(x, out=(x.copy(), k.copy()), where=m)[1]; matmul(k, k.T, order='F').strides
        matmul(x, x.T, dtype='i8', casting='unsafe'); matvec(x, x[0], k[:, 0] * 1, casting='unsafe')
        einsum('ij->i', x, dtype='i4', casting='unsafe'); einsum('ij->ji', k, dtype='f8')
        einsum('ij,kj', x, x, optimize=['einsum_path', (0, 1)], order='F').strides
        zeros_like(x.T, None, 'A', True, (2, 3, 4)).strides; x.astype('p', 'K', 'unsafe', True)
        zeros(1, 'N'); zeros(1, z.dtype.char); zeros(1, k.dtype.char); squeeze(x[0, 0], -1)
        broadcast_to(k[0], (2, 3), subok=True); broadcast_arrays(k, 1, subok=True)[1]""",
    )
    calls = """add(x, k, casting='no'); sqrt(k, casting='equiv'); add(x, x, casting='all')
        add(x, x, zeros((7, 3), 'f4'), casting='safe'); add(k, 0.5, casting='no'); sin(x, order='X')
        less(x, k, casting='no'); less(x, x, dtype='f8'); matmul(x, k.T, casting='no')
        modf(x, out=x); modf(x, k, x); divmod(x, 1, out=(x,)); einsum('ij->i', x, dtype='f4')"""
    for call in calls.replace("\n", ";").split(";"):
        check(server, call.strip(), **INPUTS)


def test_arguments(server):
    check_all(
        server,
        """written(fill_diagonal, x, [1, 2], wrap=True); written(fill_diagonal, x.T, 5, True)
        stack(unravel_index(k, (2, 4), 'F')); ravel_multi_index((k, k), (7, 8), order=None)
        r_['-1', x, x]; r_['0,2', [1, 2], 3:5]; r_['0,2,0', [1, 2], 3:5]; r_['1,3,-2', k[0], 0:3]
        c_['0', 1, 3:5]; c_[1, 2]; median(z, 0)
        nanmedian(where(m, nan, z), 1); median(where(m, nan, z), 1); bincount(k[0, :0], x[0, :0], 2)
        isin(k, [1], kind='table')
        take(x[0, 0], [0, 0], 0)
        quantile(k, float32([0.5])); round(polyfit(x[:, 0], x[:, 1], 1.5), 9)
        pad(k, (1, 2), lambda line, width, axis, more: line[: width[0]].fill(more['v']), v=9)""",
    )
    # NumPy 2.5 no longer takes vectors in a plane, but CuPy does.
    k, planar = INPUTS["k"], INPUTS["k"] * np.int16([1, 1, 0])
    wanted = np.cross(planar, k[0]), np.cross(planar, planar[0])[:, 2]
    assert_same(server.run("cross(k[:, :2], k[0]), cross(k[:, :2], k[0, :2])", k=k), wanted)
    calls = """r_[1, '0']; r_['x', 1]; linalg.cross(x[:, :2], x[:, :2]); pad(x, 1, other=1)
        quantile(x, zeros((1, 1, 1))); quantile(z, 0.5); bincount(x[0, :0])
        searchsorted(x[0], 1, sorter=x[0]); unravel_index(1, 2, 'K'); nan_to_num(x[0], nan=x)"""
    assert_refused_alike(server, "", calls, **INPUTS)


def test_functions_of_functions_and_series(server):
    check_all(
        server,
        """piecewise(x, [x < 1, x < 0.5], [lambda v, s: v * s, 7, lambda v, s: -v], 3)
        piecewise(k[0], m[0], [2.5]); piecewise(2, [False, True], [5, 6]); piecewise(k, True, [5])
        piecewise(x, [x < 0], [lambda v: 1 / 0]); apply_along_axis(diag, 0, k)
        apply_along_axis(lambda v, p: v @ v + p, -1, x, p=1); apply_over_axes(cumsum, k, -1)
        fromfunction(lambda i, j: i - j, (2, 3)); require(x, 'f4', ['f_contiguous']).strides
        require(x[1:], requirements='O').base is None; zeros(1, common_type(k, float32(1)))
        P.polyval(x[0], k); P.polyval(x[0], k, False); P.polyval(2., float32([1, 2]))
        P.polyvalfromroots(x[0], z); P.polyvalfromroots(x[0], k, False); P.polyvalfromroots(2, [])
        P.polyvander([2, inf], 2); P.polyvander(k, 0); P.polycompanion([1, 2, 4, 0])
        polyadd(poly1d(k[0]), 1).c; polysub(x[0], poly1d(k[0])).c; polymul(poly1d(k[0]), k[1]).c
        polydiv(poly1d(k[0]), [2, 1])[1].c; polyder(poly1d(k[0])).c; polyint(poly1d(k[0])).c
        polyval(k[0], poly1d(x[0])).c; polyval(poly1d(k[0]), x)
        U.trimseq([0, 1, 0]); U.trimseq(zeros(3)); U.trimcoef([1, 1e-3, 0], 0.01); U.trimcoef(1, 2)
        U.as_series([k[0] * 0, z[0]])[0]; U.as_series([[1, 0]], False)[0]""".replace(
            "P.", "polynomial.polynomial."
        ).replace("U.", "polynomial.polyutils."),
    )
    calls = """piecewise(x, [m], [1, 2, 3]); apply_along_axis(sum, 1, x[:0]); require(x, None, 'CF')
        apply_over_axes(lambda a, axis: a[0, 0], x, 0); require(x, None, 'Z'); common_type(m)
        polynomial.polynomial.polycompanion([1, 0]); polynomial.polynomial.polyvander(x, 1.0)
        polynomial.polyutils.as_series([[]]); polynomial.polyutils.trimcoef([1], -1)
        binary_repr(-5, 3); base_repr(1, 37)"""
    assert_refused_alike(server, "", calls, **INPUTS)


def test_numbers_as_digits_and_dtypes(server):
    program = """texts = [binary_repr(n, w) for n in (0, 5, -1, -8, -9) for w in (None, 5)]
texts += [base_repr(n, b, p) for n in (0, 71, -5) for b in (2, 36) for p in (0, 2)]
numbers = 0, 255, 256, -128, -129, 2**63, True, 1., 65200., 1e39, nan, 1j, 1e39j, ones(2, 'i4')
texts += [min_scalar_type(n).name for n in numbers]
[ord(c) for c in ' '.join(texts)]"""
    check(server, program)


def test_math(server):
    program = """import math
import numpy as np
xs = [0.0, -0.3, 1.0, 1 - 2**-53, 2.0**60 - 128, 5e-324, 3e-310, 1.7976931348623157e308, math.inf]
sums = [[], [0.1] * 10, [1e100, 1.0, -1e100], [1.0, 2**-53, 2**-200], [1.0, 2**-53, -2**-200]]
sums += [[math.inf, 1.0], [math.nan, math.inf], x.ravel() * 10.0 ** np.arange(21)]
([math.frexp(v) for v in xs], [math.ulp(v) for v in xs], [math.fsum(v) for v in sums],
 [math.ldexp(v, n) for v in xs[:5] for n in (-10**20, -1074, 900)])"""
    check(server, program, x=np.array(INPUTS["x"]))
    calls = """math.ldexp(-1, 9999); math.ldexp(1, 1.0); math.fsum([1e308, 1e308, -1e308])
        math.fsum([inf, -inf]); math.fsum(['a'])"""
    assert_refused_alike(server, "import math", calls)


def test_what_has_no_axes_and_pythons_own(server):
    check(server, "ndim(None), size(None), len(shape(None))")
    check(server, "import math\nmath.prod([2, 3], start=0.5), math.prod([], start=arange(2))")
    classes = "class A: n = 1\nclass B: n = 2\na = A()\n"
    check(server, classes + "a.__class__ = B\na.n, isinstance(a, A)")
    check(server, classes + "a.__class__ = ValueError\na.n")
