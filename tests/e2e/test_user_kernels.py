"""ElementwiseKernel, ReductionKernel, RawKernel and RawModule in programs."""

import re
import shutil

import formulas
import numpy as np
import pytest
from formulas import Formula
from harness import ROOT, ApiError
from oracle import DTYPES, assert_same, numpy_run, random_array
from scipy import special

INPUTS = formulas.make_inputs()
RANDOM = [formulas.make_formula(seed) for seed in range(40)]
# What the random ones lack.
WRITTEN = [
    Formula(
        "int64", "y = -2147483648 / (k | 1) + 0xFFFFFFFF / 2 + (k < 1u) + sizeof(c + c) + 0b11"
    ),
    Formula(
        "float64", "y = 16777217 + 0.f + 0x1p-2 + (b ? 1 : 0.5f) / 3 + 1 / 3 + (true ? 1 : 2.) / 2"
    ),
    Formula("float32", "y = fmaf(f, f, -(f * f)) + fmaf(d, 0.5f, f) + ldexp(f, k % 4)"),
    Formula("float32", "y = fmaf(1.000244140625f, 1.000244140625f, (k % 2 ? 1e-20f : -1e-20f))"),
    Formula("int32", "int n = 0; do { y += n++; } while (n < 5 && n < k); y = y * 2 + n"),
    Formula("int32", "float t = 0; while (t * t < 900 && y < 20) { t = t * t / 9 + f / 9; y++; }"),
    Formula(
        "int32", "int a[4] = {5, 6}, *p = a + 1; a[k & 3] += 2; *p++ *= 3; y = p[-2] + a[q & 3]"
    ),
    Formula("float32", "const float *p = &r[i / 4 * 4]; for (int j = 0; j < 4; j++) y += *p++"),
    Formula("float32", "if (i == 0 || i == _ind.size() - 1) y = 0; else y = r[i - 1] - r[i + 1]"),
    Formula("int32", "y = 1; { int k = 4; auto &z = y; z += k; } for (int i = 2; i--;) y += i * k"),
    Formula(
        "float64",
        "int u = k, v = h; if (u > v) swap(u, v); y = u - scale<3>(v) + scale<2, float>(d) + w[b]",
        """const double w[] = {0.25, 4};
        template <class V> __device__ void swap(V &a, V &b) { V t = a; a = b; b = t; }
        template <int N, typename V = double> __device__ V scale(double a, V by = 3) {
            return a * N / by;
        }""",
    ),
    Formula(
        "int32",
        "y = kind(c) + 10 * kind(f) + 100 * kind(q) + 1000 * factorial(4) + half(d)",
        """__device__ int kind(int) { return 1; }
        __device__ int kind(double) { return 2; }
        __device__ int kind(long long) { return 3; }
        __device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
        __device__ auto half(double a) { return a / 2; }
        __device__ void unused() { struct { int a; } s; }""",
    ),
    Formula(
        "int32",
        "y = TWICE(TWICE(k)) * SUM(1, (2, 3)) + k + CHOSEN // NONE(\n#undef k\n + k",
        """#define TWICE(a) \\
            ((a) + (a))
        #define SUM(a, b) a + b
        #define ONE 1
        #if defined(ONE) && ONE > 1
        #  error no
        #elif !defined NONE
        #  ifdef NONE
        #  else
        #    define CHOSEN /* a comment */ 7
        #  endif
        #else
        #  define CHOSEN 8
        #endif""",
    ),
]


def run_formulas(server, chosen):
    arguments = ", ".join(INPUTS)
    calls = [
        f"ElementwiseKernel({formulas.IN_PARAMS!r}, '{each.dtype} y', {each.operation!r}, "
        f"preamble={each.preamble!r})({arguments}),\n"
        for each in chosen
    ]
    return server.run(f"({''.join(calls)})", **INPUTS)


def test_formulas_give_what_a_cpp_compiler_gives(server):
    compiler = shutil.which("g++") or pytest.skip("needs g++")
    chosen = RANDOM + WRITTEN
    wanted = formulas.run_natively(compiler, chosen, INPUTS)
    for each, ours, theirs in zip(chosen, run_formulas(server, chosen), wanted, strict=True):
        assert_same(ours, theirs, label=f"{each.preamble}\n{each.operation}")


# C++ leaves these to the GPU, or they are CuPy's own.
SATURATING = "1e30f * f", "1e300 * d", "f / 0.f * (k % 2)", "d / 0. * (k % 2)"
OF_CUDA = [
    *[Formula(dtype, f"y = {x}") for dtype in list(formulas.C_TYPES)[1:-2] for x in SATURATING],
    Formula("int32", "y = (k << (uk & 63)) + (k >> (uk & 63))"),
    Formula("float32", "y = 1 / min(0.f * f, 0.f * k) + 2 * max(f, f / 0.f * (k % 2))"),
    Formula("float64", "float16 a = f, t = a; t += 0.1f; y = a * t + -a + min(a, t) + (b ? a : t)"),
    Formula(
        "float64", "complex<float> z(f, k), w = z * 2.f - z; y = (conj(z) + w).real() + imag(w)"
    ),
]


def test_formulas_give_what_cupy_gives(server, gpu):
    cupy = pytest.importorskip("cupy")
    chosen = RANDOM + OF_CUDA
    for each, ours in zip(chosen, run_formulas(server, chosen), strict=True):
        # CuPy includes this by itself only for a kernel with such a parameter.
        included = each._replace(preamble=f"#include <cupy/float16.cuh>\n{each.preamble}")
        theirs = formulas.run_with(cupy, included, INPUTS, options=("--fmad=false",))
        assert_same(ours, theirs, label=f"{each.preamble}\n{each.operation}")


X = random_array((4, 6), "float64")
DATA = {
    "x": X,
    "v": X.ravel(),
    "p": np.random.default_rng(0).permutation(24),
    "z": X + 1j * X[::-1],
}
SETUP = """E, R = ElementwiseKernel, ReductionKernel
def then(call, value): return value
plus, total = E('T a, T b', 'T c', 'c = a + b'), R('T x', 'T y', 'x', 'a + b', 'y = a', '0')
"""
CASES = re.findall(r"^(\w.*)\n    (.*)", (ROOT / "tests/cases/kernels.txt").read_text(), re.M)


def compare(server, pairs, ulps=0):
    """Each call of a kernel beside NumPy's expression."""
    calls = "".join(f"{call},\n" for call, _ in pairs)
    for ours, (call, wanted) in zip(server.run(f"{SETUP}({calls})", **DATA), pairs, strict=True):
        wanted = numpy_run(wanted, **DATA) if isinstance(wanted, str) else wanted
        assert_same(ours, wanted, ulps, label=call)


def refusal(server, call):
    with pytest.raises(ApiError) as raised:
        server.run(f"{SETUP}{call}", **DATA)
    return raised.value


def test_cases(server):
    compare(server, [case for case in CASES if "Error" not in case[1]], ulps=8)
    for call, (kind, _, words) in [(a, b.partition(" ")) for a, b in CASES if "Error" in b]:
        error = refusal(server, call)
        assert error.type == kind and words in error.message, f"{call}: {error}"


def test_every_dtype(server):
    pairs = [(f"plus(p.astype('{t}'), 1)", f"p.astype('{t}') + ones(1, '{t}')") for t in DTYPES]
    compare(server, pairs + [(f"total(p.astype('{t}'))", f"p.sum(dtype='{t}')") for t in DTYPES])


def test_functions(server):
    names = [
        "sqrt",
        "cbrt",
        "exp",
        "exp2",
        "expm1",
        "log",
        "log2",
        "log10",
        "log1p",
        "sin",
        "cos",
        "tan",
        "sinh",
        "cosh",
        "tanh",
    ]
    wanted = {f"{name}(a)": getattr(np, name) for name in [*names, "asin", "acos", "atan", "asinh"]}
    wanted |= {
        f"{name}(a)": getattr(special, name)
        for name in ["erf", "erfc", "erfinv", "erfcinv", "exp10"]
    }
    wanted |= {
        "tgamma(a) + lgamma(a / 9)": lambda a: special.gamma(a) + special.gammaln(a / 9),
        "normcdf(a) - normcdfinv(a / 3)": lambda a: special.ndtr(a) - special.ndtri(a / 3),
        "atanh(a) + acosh(a + 1) + rsqrt(a)": lambda a: np.atanh(a) + np.acosh(a + 1) + a**-0.5,
        "pow(a, 3) + hypot(a, 2) + atan2(a, 2)": lambda a: a**3 + np.hypot(a, 2) + np.atan2(a, 2),
        "(sincos(a, &c, &t), c + t) * M_PI": lambda a: (np.sin(a) + np.cos(a)) * np.pi,
        "__longlong_as_double(__double_as_longlong(a) + (1LL << 52))": lambda a: 2 * a,
        "isfinite(1 / (a - a)) + isinf(a) + isnan(NAN) + __popc(7)": lambda a: 0 * a + 4,
        "a + std::numeric_limits<short>::max()": lambda a: a + 32767,
    }
    a = np.linspace(0.1, 0.9, 5)
    pairs = [
        (f"E('T a', 'T c', 'T t; c = {text}')(array({a.tolist()}))", function(a))
        for text, function in wanted.items()
    ]
    for text, formula in {
        "a * a / (a + 2.) - 3. * conj(a)": "z * z / (z + 2) - 3 * z.conj()",
        "exp(a) * polar(abs(a), arg(a)) + norm(a)": "exp(z) * z + abs(z) ** 2",
        "a; c.imag(typename T::value_type(2)); c += T(0, 1)": "z.real + 3j",
    }.items():
        pairs += [(f"E('T a', 'T c', 'c = {text}')(z)", formula)]
    compare(server, pairs, ulps=16)


def test_what_is_no_formula_is_refused_by_name(server):
    for operation, named in {
        "\n__shared__ T s[8];": "line 2 of the operation of 'k', `__shared__ T s[8];`: `__",
        "c = threadIdx.x": "`threadIdx`",
        "c = j0(a)": "`j0`",
        "c = fma(a, a, a)": "`fma` of float64",
        "c = (a": "ends here",
        "c = *(float *)&a": "another type",
        "a = 1": "changing an input",
        "static int n = 0; c = n++": "static variable",
        "c = atomicAdd(&r[0], a)": "as a number",
        "atomicAdd(&r[0], a); c = r[1]": "another use",
        "T *s = &c; { T t = 1; s = &t; }": "another array",
        '#include "/etc/hostname"': "`#include`",
        "#if __CUDA_ARCH__ > 600\n#endif": "`__CUDA_ARCH__`",
        "for (;;) {}": "a loop",
        "c = deep(a)": "recursion",
        "c = " + "(" * 300 + "a" + ")" * 300: "nesting",
        "T s[5000];": "4096 numbers",
        "#define D(x) x x x x\nD(D(D(D(D(D(D(D(D(D(D(;)))))))))))": "tokens",
        " " * 300_000: "bytes",
    }.items():
        preamble = "__device__ T deep(T a) { return a > 1 ? deep(a / 2) : a; }"
        error = refusal(
            server, f"E('T a', 'T c, raw T r', {operation!r}, 'k', preamble={preamble!r})(x)"
        )
        assert error.type == "NotImplementedError" and named in error.message, error.message
        assert "'k'" in error.message and "compiled for a GPU" in error.message
        assert error.error["line"] == 4


def test_kernels_fuse_and_their_loops_are_replayed(server):
    server.upload("x", np.ones(5000))
    program = """scale = ElementwiseKernel('T x, T s', 'T y', 'y = x * s')
rectify = ElementwiseKernel('T x', 'T y', 'if (x > 0) y = x; else y = expm1(x)')
mix = ElementwiseKernel('T x, raw T w', 'T y', 'y = i > 0 ? x + w[i - 1] / 4 : x')
total = ReductionKernel('T x', 'T y', 'x', 'a + b', 'y = a', '0')
"""
    for last in ("sum", "total"):
        reply = server.post(f"{program}{last}(mix(rectify(scale(x, 2)), x))", explain=True)
        assert len(reply["explain"]["kernels"]) == 1
    before = server.metrics()["iterations_replayed_total"]
    loop = "y = x.copy()\nfor _ in range(50): mix(rectify(y), x, y)\ny[:2]"
    assert server.run(program + loop).tolist() == [1, 13.5]
    assert server.metrics()["iterations_replayed_total"] > before
