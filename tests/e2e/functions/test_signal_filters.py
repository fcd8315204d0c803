"""Convolution, resampling and FIR filters, beside SciPy."""

import itertools

import numpy as np
import pytest
from oracle import random_array
from scipy import signal
from signal_oracle import agree

MODES = ("full", "same", "valid")
EXTENSIONS = "constant edge wrap reflect symmetric antireflect antisymmetric smooth line"
DTYPES = ["int16", "float32", "float64", "complex128"]
WRONG_IN_SCIPY = [("y, x", "valid", "complex128")]


@pytest.mark.parametrize("dtype", DTYPES)
def test_convolutions(server, dtype):
    pairs = ["x[0], y[0]", "y[0], x[0]", "x, y", "y, x", "x.T, y.T[:, :1]", "x[:1], y"]
    methods = itertools.cycle(["direct", "fft", "auto", "direct", "fft"])
    edges = itertools.cycle(["'fill'", "'wrap'", "'symm'", "'fill', 2"])
    calls = ["signal.convolve(x, y[0])", "signal.convolve2d(x[0], y[0])"]
    for pair, mode in itertools.product(pairs, MODES):
        for name in ("convolve", "correlate"):
            calls.append(f"signal.{name}({pair}, '{mode}', '{next(methods)}')")
        calls += [f"signal.convolve2d({pair}, '{mode}', {next(edges)})"] * ("[0]" not in pair)
        is_right = "[0]" not in pair and (pair, mode, dtype) not in WRONG_IN_SCIPY
        calls += [f"signal.correlate2d({pair}, '{mode}', {next(edges)})"] * is_right
    agree(server, calls, x=random_array((5, 9), dtype), y=random_array((3, 4), dtype, 1))


def test_convolutions_in_blocks(server):
    calls = [
        f"signal.oaconvolve({pair}, '{mode}', {axes})"
        for pair, axes in [("x, x[:3, :4]", None), ("x[:3], x[:, :4]", None), ("x[:1, :5], x", 1)]
        for mode in MODES
    ]
    calls += ["signal.oaconvolve(x[0] * 1j, x[1, :5])", "signal.oaconvolve(x[0], x[0, :0])"]
    agree(server, calls, x=random_array((130, 140), "float64"))


def test_integers_are_convolved_exactly(server):
    """Transforms would lose the last digits of the large ones."""
    x = random_array(1500, "int64")
    calls = """
        signal.convolve(x, x)
        signal.convolve(x * 10000019, x * 1000003)
        signal.convolve(x > 0, x[:3] > 0)
        signal.convolve2d(x[None] > 0, x[None, :3] > 0)
    """
    agree(server, calls, x=x)
    assert server.run("signal.choose_conv_method(x, x) == 'fft'", x=x)
    assert server.run("m, t = signal.choose_conv_method(x, x, measure=True); t[m] > 0", x=x)


def test_correlate2d_conjugates_the_second(server):
    x, y = random_array((2, 3), "complex128"), random_array((4, 5), "complex128", 1)
    found = server.run("signal.correlate2d(x, y, 'valid')", x=x, y=y)
    np.testing.assert_allclose(found, signal.correlate2d(x, y)[1:-1, 2:-2], 0, 1e-14)


def test_correlation_lags(server):
    sizes = list(itertools.product((3, 4), (2, 3, 6), MODES))
    found = server.run(", ".join(f"signal.correlation_lags{each}" for each in sizes))
    for (n, m, mode), lags in zip(sizes, found, strict=True):
        x, y = np.arange(n) + 1, 10 ** np.arange(m)
        wanted = signal.correlate(x, y, mode)
        assert np.array_equal(signal.correlate(x, y)[lags + m - 1], wanted), (n, m, mode)


@pytest.mark.parametrize("dtype", DTYPES)
def test_resampling(server, dtype):
    rates = itertools.cycle(["1, 1", "3, 1", "1, 4", "3, 2", "4, 6", "11, 7", "2, 5"])
    calls = [
        "signal.upfirdn(h, x, 0)",
        "signal.upfirdn(x, x)",
        "signal.upfirdn(h, x[0, :2], 1, 1, 0, 'antireflect')",
        "signal.upfirdn(h, x, 2, 3, cval=2.5)",
        "signal.resample_poly(x, 2, 3, 1, h)",
        "signal.resample_poly(x, 2, 3, 1, h[1:], cval=2)",
        "signal.resample_poly(x, 2, 3, padtype='edge', cval=2)",
        "signal.resample_poly(x[:0], 2, 3, 1)",
        "signal.resample(x, 7, arange(4.), 0, 'hann')[1]",
        "signal.resample(x.real, 9, None, 1, lambda f: exp(f))",
        "signal.resample(x + 0j, 8, None, 1, None, 'freq')",
    ]
    for i, mode in enumerate([*EXTENSIONS.split(), "mean", "minimum"]):
        calls.append(f"signal.upfirdn(h, x, {next(rates)}, {i % 2}, '{mode}')")
        calls.append(f"signal.resample_poly(x, {next(rates)}, {i % 2}, padtype='{mode}')")
    calls += [f"signal.resample(x, {n}, axis={axis})" for n in (1, 4, 5, 12, 16) for axis in (0, 1)]
    agree(server, calls, 256, x=random_array((5, 12), dtype), h=random_array(9, "float32"))


def test_upsampling_stores_no_zeros(server):
    """Spread out, the signal would take 80 GB."""
    program = "signal.upfirdn(ones(1), arange(1e5), 100_000, 100_000)"
    np.testing.assert_array_equal(server.run(program), np.arange(1e5))


@pytest.mark.parametrize("dtype", DTYPES[:3])
def test_polynomial_fits(server, dtype):
    modes = ("interp", "mirror", "nearest", "wrap", "constant")
    calls = [f"signal.savgol_filter(x, 6, 3, 1, 0.5, 1, '{mode}', 2)" for mode in modes]
    calls += """
        signal.savgol_filter(x, 5, 2, axis=0), signal.savgol_filter(x, 7, 2, 0, 1, 0, 'mirror')
        signal.savgol_filter(x, 7, 2, axis=0)
        signal.savgol_filter(x, 3, 3)
        signal.savgol_coeffs(7, 3, 2, 0.3, 1, 'dot'), signal.savgol_coeffs(4, 1, 2)
        signal.savgol_coeffs(5, 2, pos=5)
        signal.detrend(x), signal.detrend(x, 0, 'constant'), signal.detrend(x * 1j, bp=[7, 3, 3])
        signal.detrend(x, bp=13)
        signal.detrend(x * nan)
    """.strip().splitlines()
    agree(server, calls, 1000, x=random_array((5, 12), dtype))


@pytest.mark.parametrize("dtype", DTYPES)
def test_neighbourhoods(server, dtype):
    calls = """
        signal.wiener(x.astype(result_type(x, 'f8'))), signal.wiener(x.real.astype('f8'), [2, 5], 1)
        signal.medfilt(x), signal.medfilt(x[0], 5), signal.medfilt2d(x, [1, 7])
        signal.medfilt(x, 2)
        signal.medfilt2d(x[0] / 2)
        signal.order_filter(x, eye(3), 2)
        signal.order_filter(x, eye(3), 3)
        signal.order_filter(x, eye(2), 0)
        signal.sepfir2d(x, [1, 2, 4], x[0, :5])
        signal.sepfir2d(x, [1, 2], [1])
    """
    agree(server, calls, 256, x=random_array((6, 8), dtype))
