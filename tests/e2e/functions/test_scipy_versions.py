"""Where SciPy 1.17 and 1.18 differ, the right results are written out."""

import numpy as np
import pytest
from oracle import assert_same

f4 = np.float32
WANTED = {
    "scipy.linalg.cho_factor([[4, 2], [2, 10]])[0]": [[2.0, 1], [0, 3]],
    "scipy.linalg.sqrtm(zeros((5, 5)))": np.zeros((5, 5)),
    "scipy.linalg.fiedler([])": np.zeros((0, 0)),
    "scipy.linalg.fiedler_companion(ones((2, 1)))": np.zeros((2, 0, 0)),
    "special.j0(float16([0]))": f4([1]),
    "special.gammainc(int8([1]), int16(0))": f4([0]),
    "special.gamma(int8([4, 100])) < 1e300": [True, True],
    "signal.abcd_normalize(1, 2, 3)[0]": [[1.0]],
    "signal.abcd_normalize(float32(1), 2, 3)[3]": f4([[0]]),
    "signal.place_poles(eye(2), eye(2), [-1, -2]).computed_poles": [-2 + 0j, -1],
    "signal.lfilter_zi([1], [2])": np.zeros(0),
    "spatial.distance.euclidean([[3, 4], [5, 12]], [0, 0])": [5.0, 13],
    "spatial.distance.sqeuclidean([[3, 4], [5, 12]], [0, 0], [1, 0])": [9.0, 25],
}


def test_results(server):
    found = server.run("{" + ", ".join(f"{call!r}: {call}" for call in WANTED) + "}")
    assert_same(found, WANTED, 8)


@pytest.mark.parametrize("length", [8, 9])
def test_minimum_phase_keeps_the_gain(server, length):
    h = np.array([1, 2, 3, 9, 4, 0, 2, 1, 1.0])[:length]
    found = server.run(f"signal.minimum_phase(h, n_fft={length}, half=False)", h=h)
    # 1e-7 of the least gain is added to each.
    np.testing.assert_allclose(abs(np.fft.fft(found)), abs(np.fft.fft(h)), 2e-7)


def test_a_denominator_that_begins_with_0(server):
    for call in ("lfilter_zi([1, 2], [0, 1, 2])", "sosfilt_zi([[1, 2, 3, 0, 1, 2]])"):
        with pytest.raises(Exception, match="must not be 0"):
            server.run(f"signal.{call}")
