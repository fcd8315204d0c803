"""Peaks, beside SciPy."""

import numpy as np
import pytest
from oracle import random_array
from signal_oracle import agree

NOISE = random_array(150, "float64")
SIGNALS = {
    "walk": np.cumsum(NOISE).astype("float32"),
    "plateaus": np.round(NOISE).astype("int8"),
    "gaps": np.where(NOISE > 1.7, np.nan, np.where(NOISE < -2, np.inf, NOISE)),
    "two": NOISE[:2],
    "empty": NOISE[:0],
}


@pytest.mark.parametrize("name", SIGNALS)
def test_conditions(server, name):
    calls = """
        signal.find_peaks(x), signal.find_peaks(x, (x - 1, 1), (0.1, None), plateau_size=(1, 2))
        signal.find_peaks(x, prominence=0.5, width=(1, 9), wlen=20.5, rel_height=0.9)
        signal.peak_prominences(x, arange(x.size)), signal.peak_widths(x, arange(x.size), 1.5)
        signal.argrelmax(x, order=3), signal.argrelmin(x, 0, 200, 'wrap')
    """
    agree(server, calls, 16, x=SIGNALS[name])


def test_distance(server):
    """On a slope each peak's fate hangs on that of all before it."""
    calls = [
        f"signal.find_peaks(x / 50 + {slope}, distance={distance})"
        for slope in ("0", "arange(150) / 500", "abs(arange(150) - 60) / 500")
        for distance in (4.5, 17, 1000)
    ]
    agree(server, calls, x=NOISE)
    later = server.run("signal.find_peaks([0, 1, 0, 1, 0], distance=3)[0]")
    assert later.tolist() == [3]


def test_many_peaks(server):
    """Their searches go in two stages."""
    x = np.cumsum(random_array(20_000, "float64"))
    agree(server, ["signal.find_peaks(x, width=0)", "signal.find_peaks(x, distance=150)"], 16, x=x)


def test_axes_and_bad_arguments(server):
    calls = """
        signal.argrelmax(x.reshape(5, 6, 5), 1, 2)
        signal.argrelmin(x.reshape(10, 15), -1, 1, 'wrap')
        signal.argrelextrema(x.round(), greater_equal)
        signal.argrelextrema(x, lambda a, b: a > b + 1)
        signal.peak_widths(x, [5, 9], 0.5, (ones(2), array([1, 9]), array([8, 20])))
        signal.peak_widths(x, [5], 0.5, (ones(1), array([6]), array([8])))
        signal.peak_widths(x, [5], -1)
        signal.peak_prominences(x, [150])
        signal.peak_prominences(x, [1.0])
        signal.peak_prominences(x, [1], 1)
        signal.find_peaks(x[None])
        signal.find_peaks(x, distance=0.5)
        signal.find_peaks(x, height=ones(3))
        signal.argrelmax(x, order=0)
    """
    agree(server, calls, x=NOISE)
