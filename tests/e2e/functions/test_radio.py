"""cupyx.signal and CuPy's other additions, beside their formulas in NumPy."""

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, numpy_run, random_array

INPUTS = {
    "x": random_array(24, "complex128"),
    "p": random_array((7, 9), "float64", 1),
    "h": random_array((2, 3, 2), "float64", 2),
}
SETUP = """X = lib.stride_tricks.sliding_window_view(x, 3)
two, three, t, ks = X[:, 1::-1], X[:, ::-1], h.ravel(), range(4)
ring = pad(zeros((1, 3)), ((2, 2), (1, 1)), constant_values=1) / 22
limits = pad(signal.correlate2d(p, ring, 'valid') * 22 * (0.1 ** (-1 / 22) - 1), 2)
def band(k): return convolve(x, t * exp(2j * pi * k * arange(12) / 4))[3:24:4]
def taper(n): return signal.get_window('hamming', n, False)
u = p[0, :4] * taper(4) / linalg.norm(p[0, :4] * taper(4))
"""
FORMULAS = {
    "convolve1d2o(x, h[0])": "einsum('ia,ib,ab->i', three, two, h[0])",
    "convolve1d3o(x, h)": "einsum('ia,ib,ic,abc->i', two, three, two, h)",
    "freq_shift(x, 3, 10)": "x * exp(-0.6j * pi * arange(24))",
    "channelize_poly(x, t, 4)": "stack([band(k) for k in ks])",
    "pulse_compression(p, p[0, :4], True, 'hamming')": "stack([roll(p, -i, 1) for i in ks], 2) @ u",
    "pulse_compression(p, 1j * ones(1), nfft=11)": "pad(-1j * p, ((0, 0), (0, 2)))",
    "pulse_doppler(p, 'hamming', 8)": "fft.fft(p * taper(7)[:, None], 8, 0)",
    "pulse_doppler(p, negative)": "fft.fft(p * -fft.fftfreq(7)[:, None], axis=0)",
    "cfar_alpha(array([0.25]), 2)": "array([2.0])",
    "ca_cfar(p, (0, 1), (2, 1), 0.1)[0]": "float32(limits)",
    "ca_cfar(p, (0, 1), (2, 1), 0.1)[1]": "p > limits",
}


def test_formulas(server):
    found = server.run(SETUP + ", ".join(f"cupyx.signal.{call}" for call in FORMULAS), **INPUTS)
    wanted = numpy_run(SETUP + ", ".join(FORMULAS.values()), **INPUTS)
    for call, ours, theirs in zip(FORMULAS, found, wanted, strict=True):
        assert_same(ours, theirs, 1, 1e-13, call)


def test_bad_arguments(server):
    calls = """convolve1d2o(x, h); convolve1d3o(x, h, 'full'); channelize_poly(x, x, 0)
        pulse_doppler(x); pulse_compression(p, x, window=p[0]); ca_cfar(p, 1, 1);
        ca_cfar(p[0], 1, 4); ca_cfar(p[0], 1, 0); ca_cfar(p[0], -1, 2)"""
    for call in calls.replace("\n", ";").split(";"):
        with pytest.raises(ApiError, match=r"^400"):
            server.run(f"cupyx.signal.{call.strip()}", **INPUTS)


def test_cupys_names_and_dtypes(server):
    program = """draws = [random.noncentral_f(2, 5, 1, 9, kind, seed=1) for kind in (int32, float)]
special.btdtr(2, 1, 0.5), special.btdtri(2, 1, 0.25), *draws"""
    chance, point, whole, real = server.run(program)
    np.testing.assert_allclose([chance, point], [0.25, 0.5], 1e-13)
    assert_same(whole, real.astype("int32"))
