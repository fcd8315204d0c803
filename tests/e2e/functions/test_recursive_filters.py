"""Recursive filters and splines, beside SciPy and beside a loop in extended precision."""

import numpy as np
import pytest
from oracle import assert_same, random_array
from scipy import fft, signal
from signal_oracle import agree

X = random_array((2, 150), "float64")
ECHO = np.r_[1, np.zeros(70), 0.5]
# Each b / a, by what makes it hard.
HARD = {
    "narrow": signal.butter(8, 0.01),
    "narrow high-pass": signal.butter(6, 0.005, "high"),
    "narrow band": signal.butter(4, [0.3, 0.305], "band"),
    "three poles at 1": ([1.0], [1.0, -3, 3, -1]),
    "double poles on the circle": ([1.0], np.convolve(*[[1, -2 * np.cos(0.3), 1]] * 2)),
    "unstable": ([1.0, 1], [1, -2.02 * np.cos(0.1), 1.0201]),
    "complex": ([1, 1j], np.poly(np.full(4, 0.99 * np.exp(0.3j)))),
    "comb": signal.iircomb(2 / 300, 30),
    "long numerator": (np.convolve([1, -3, 3, -1], X[0, :70]), signal.butter(3, 0.01, "high")[1]),
    "high order": ([1.0], np.r_[1, X[1, :70] / 20]),
    "high order and narrow": ([1.0], np.convolve(signal.butter(5, 0.01)[1], ECHO)),
}


def extended_loop(b, a, x):
    dtype = np.result_type(np.asarray(a), np.longdouble)
    return signal.lfilter(np.asarray(b, dtype), np.asarray(a, dtype), x)


@pytest.mark.skipif(np.finfo(np.longdouble).nmant < 60, reason="needs a wider type than float64")
def test_hard_filters_are_as_accurate_as_a_loop(server):
    """Within four times SciPy's error, also across a state that is handed on."""
    program = """state = zeros(max(len(a), len(b)) - 1)
first, state = signal.lfilter(b, a, x[:333], zi=state)
concatenate([first, signal.lfilter(b, a, x[333:], zi=state)[0]])"""
    for name, (b, a) in HARD.items():
        x = 1 + random_array(4000 if len(a) < 70 else 1000, "float64")
        exact = extended_loop(b, a, x)
        allowed = 4 * abs(signal.lfilter(b, a, x) - exact).max() + 1e-15 * abs(exact).max()
        y = server.run(program, b=np.array(b), a=np.array(a), x=x)
        assert abs(y - exact).max() <= allowed, name
    b, a, x = np.eye(9)[0], HARD["narrow"][1], random_array(4000, "float64")
    y, exact = server.run("signal.dlsim((b, a, 1), x)[1]", b=b, a=a, x=x), extended_loop(b, a, x)
    assert abs(y[:, 0] - exact).max() <= 4 * abs(signal.dlsim((b, a, 1), x)[1][:, 0] - exact).max()


def test_an_ill_conditioned_long_filter_is_as_accurate_as_a_loop(server):
    (b, a), x = signal.butter(72, 0.4), X.ravel()
    y = server.run("signal.lfilter(b, a, x)", b=b, a=a, x=x)
    # The recurrence holds to the roundings of its terms.
    missed = np.convolve(a, y)[: x.size] - np.convolve(b, x)[: x.size]
    assert abs(missed).max() <= 2e-15 * abs(a).sum() * abs(y).max()


@pytest.mark.parametrize("a", [[1, -1.2, 0.5], ECHO * 0.9 + 0.001], ids=["low", "high"])
def test_nothing_wild_reaches_earlier_outputs_or_other_lines(server, a):
    x = random_array((4, 200), "float64")
    x[0, 100], x[1, 0], x[2, 199] = np.nan, np.inf, -np.inf
    program = "signal.lfilter([2, 1], a, x, zi=zeros((4, len(a) - 1)))"
    y, state = server.run(program, a=np.array(a), x=x)
    wanted = signal.lfilter([2, 1], a, x)
    wanted[1, 1:] = np.nan
    np.testing.assert_allclose(y, wanted, 0, 1e-13)
    assert np.isnan(state).all(1).tolist() == [True, True, True, False]


def test_an_unstable_filter_overflows_only_where_a_loop_does(server):
    x = np.zeros((2, 5000))
    x[0, 4500] = x[1, 10] = 1
    for a in ([1.0, -2], [1, -1e30], [1, 2j]):
        y = server.run("signal.lfilter([1], a, x)", a=np.array(a), x=x)
        wanted = signal.lfilter([1], a, x)
        np.testing.assert_array_equal(np.isfinite(y), np.isfinite(wanted))
        np.testing.assert_allclose(y[np.isfinite(y)], wanted[np.isfinite(y)], 1e-14)
    a = np.r_[1, -1e5, X[0, :70]]
    y, wanted = server.run("signal.lfilter([1], a, x)", a=a, x=X), signal.lfilter([1], a, X)
    np.testing.assert_allclose(y[:, :55], wanted[:, :55], 1e-13)
    assert not np.isfinite(y[:, 65:]).any()


def test_filters(server):
    b, a = signal.butter(3, 0.3)
    calls = """
        signal.lfilter(b, 2 * a, x.T, 0, x[:, :3].T)
        signal.lfilter(b, a, x[:, ::-2] * 1j, zi=ones((1, 3)))
        signal.lfilter(b.astype('f4'), a.astype('f4'), (9 * x).astype('i2'))
        signal.lfilter(x[0, :6], [1, 0.5], x[:, :2], zi=x[:, :5])
        signal.lfilter(b, [1, 0.5j], x[:, :33], zi=x[:, :3])
        signal.lfilter(x[0, :80], a, x[:, :20], zi=x[:, :79])
        signal.lfilter(b, 2, x, zi=x[:, :3])
        signal.lfilter(b, 2, x[0, :2])
        signal.lfilter([1], [1, 1], r_[1, nan, 2])
        signal.lfilter([1, 1], [1], r_[1, nan, 2, 3])
        signal.lfilter(b, a, x[:0])
        signal.lfilter(b, a, x[:, :0])
        signal.lfilter([1], [1, 2], [1, 2])
        signal.lfilter(b, [0, 1], x)
        signal.lfilter([], a, x)
        signal.lfilter(b, a, 1.0)
        signal.lfilter(b, a, x, zi=ones((2, 1)))
        signal.sosfilt(sos, x.T, 0, x[:, :4].reshape(2, 2, 2))
        signal.sosfilt(sos.astype('f4'), x.astype('c8'))
        signal.sosfilt(2 * sos, x)
        signal.sosfilt(sos, x, zi=ones((2, 2)))
        signal.lfilter_zi(b, 2 * a), signal.sosfilt_zi(sos)
        signal.lfilter_zi(b, [1, -1])
        signal.lfiltic(b, [2, 1], x[0]), signal.lfiltic(b, a, [1], x[0, :2])
        signal.deconvolve([1, 2, 3, 5], [2, 1])
        signal.deconvolve([1, 2], [0, 1])
        signal.filtfilt(b, a, x.T, 0)
        signal.filtfilt(b, a, x, padtype='even', padlen=5)
        signal.filtfilt(b, a, x, padtype=None)
        signal.filtfilt(b, a, x[:, :12])
        signal.filtfilt(b, a, x[:, :30], method='gust')
        signal.filtfilt(b, a, x[:, :30].T, 0, method='gust', irlen=10)
        signal.sosfiltfilt(sos, x, padtype='constant')
        signal.decimate(x.astype('f4'), 2, 3)
        signal.decimate(x.T, 3, 4, axis=0, zero_phase=False)
        signal.decimate(x, 4, ftype='fir'), signal.decimate(x, 4, 7, 'fir', zero_phase=False)
        signal.decimate(x, 2.0)
        """
    agree(server, calls, 256, b=b, a=a, x=X, sos=signal.butter(3, 0.3, output="sos"))


def test_a_state_in_cupys_layout(server):
    """It has the last inputs and then the last outputs, each with the latest last."""
    (b, a), sos = (X[0, :4], [2, 0.5, 0.3]), signal.butter(4, 0.3, output="sos")
    program = """first, zi = signal.lfilter(b, a, x[:, :2], zi=zeros((2, 5)))
second, zi = signal.lfilter(b, a, x[:, 2:], zi=zi)
top, state = signal.sosfilt(sos, x.T[:9], 0, zeros((2, 4, 2)))
hstack([first, second]), zi, vstack([top, signal.sosfilt(sos, x.T[9:], 0, state)[0]])"""
    y = signal.lfilter(b, a, X)
    wanted = y, np.hstack([X[:, -3:], y[:, -2:]]), signal.sosfilt(sos, X.T, 0)
    assert_same(server.run(program, b=b, a=np.array(a), sos=sos, x=X), wanted, 0, 1e-14)


def test_splines(server):
    image = random_array((20, 24), "float64")
    calls = """
        signal.cspline1d(v, -1)
        signal.cspline1d(v[:0])
        signal.qspline1d(v, 1)
        signal.cspline2d(x, 0, 1e-6), signal.cspline2d(x, 0.5, 1e-6), signal.qspline2d(x, 0, 1e-3)
        signal.symiirorder1(x, 2, -0.4, 1e-3), signal.symiirorder1(v[:38], 1, 0.5, 1e-11)
        signal.symiirorder1(v[:37], 1, 0.5, 1e-11)
        signal.symiirorder1(v, 1, 1)
        signal.symiirorder2(v[:27], 0.4, 0.7, 1e-11), signal.symiirorder2(x, 0.4, 0, 1e-3)
        signal.symiirorder2(v[:26], 0.4, 0.7, 1e-11)
        signal.symiirorder2(v * 1j, 0.4, 0.7)
        signal.cspline1d(v), signal.qspline1d(v * 1j), signal.spline_filter(float32(x)).itemsize
        signal.spline_filter(x.astype(int))
        signal.cspline1d_eval(v[:5], 4 * x, 0.5, 1), signal.qspline1d_eval(v[:5], 9 * v)
        signal.cspline1d_eval(v[:0], v)
        signal.gauss_spline(v, 3)
        """
    agree(server, calls, 256, x=image, v=X[0])


@pytest.mark.parametrize("count", [1, 3, 150])
def test_splines_are_exact_at_the_edges(server, count):
    """The transfer function is applied to the mirrored signal, by a cosine transform."""
    x, w = X[0, :count], np.pi * np.arange(count) / count
    cubic, bend, z = (4 + 2 * np.cos(w)) / 6, (2 - 2 * np.cos(w)) ** 2, np.exp(1j * w)
    gains = {
        "cspline1d(x)": 1 / cubic,
        "qspline1d(x)": 8 / (6 + 2 * np.cos(w)),
        "cspline2d(x, 0.02)": (cubic + 0.02 * bend) ** -2,
        "spline_filter(x[None])[0]": cubic / (cubic + 5 * bend),
        "symiirorder1(x, 0.01, 0.9)": 0.01 / abs(1 - 0.9 * z) ** 2,
        "symiirorder2(x, 0.3, pi)": abs(1.3 / (z + 0.3)) ** 4,
        "symiirorder2(x, -0.3, 0)": abs(1.3 / (z + 0.3)) ** 4,
    } | ({"cspline1d(x, 2)": 1 / (cubic + 2 * bend)} if count > 2 else {})
    found = server.run(", ".join(f"signal.{call}" for call in gains), x=x)
    for (call, gain), y in zip(gains.items(), found, strict=True):
        np.testing.assert_allclose(y, fft.idct(fft.dct(x) * gain), 0, 1e-12, err_msg=call)


@pytest.mark.parametrize("divisor", [[1, 3], [3, 7], [2, -5, 1], [1, 2j], [1, 3, *[0] * 70, 1]])
def test_a_long_division_of_whole_numbers_is_exact(server, divisor):
    quotient = np.random.default_rng(0).integers(0, 9, 2100 if len(divisor) < 4 else 100)
    found, rest = server.run(f"signal.deconvolve(y, {divisor})", y=np.convolve(quotient, divisor))
    assert np.array_equal(found, quotient) and not rest.any()


@pytest.mark.parametrize("lines", [1, 70])
def test_an_input_that_cancels_the_growth_of_an_unstable_filter(server, lines):
    q = np.random.default_rng(0).integers(0, 9, (lines, 200)) * 1.0
    program = """first, state = signal.lfilter([1], [1, 3], x[:, :99], zi=0 * x[:, :1])
joined = hstack([first, signal.lfilter([1], [1, 3], x[:, 99:], zi=state)[0]])
joined, signal.sosfilt([1, 0, 0, 1, 3, 0], x), signal.filtfilt([1, 3], [1, 3], q)"""
    for y in server.run(program, q=q, x=signal.lfilter([1, 3], [1], q)):
        np.testing.assert_array_equal(y, q)
