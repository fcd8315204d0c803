"""scipy.signal's objects, and functions as its arguments."""

import numpy as np
import pytest
from scipy import signal as theirs

import arrayd as cp
from arrayd.scipy import signal as ours


def test_a_system():
    found, wanted = (each.lti([1], [1, 2, 5]).to_ss() for each in (ours, theirs))
    found.A[0, 0] = wanted.A[0, 0] = -3
    found, wanted = cp.ones((2, 1)) * found, np.ones((2, 1)) * wanted
    assert isinstance(found, ours.StateSpace) and (found.outputs, found.dt) == (2, None)
    np.testing.assert_allclose(ours.step(found)[1].get(), wanted.step()[1], 0, 1e-12)
    assert isinstance(found, ours.lti) and not isinstance(found, ours.dlti)
    assert isinstance(ours.dlti([1], [1, 2]), ours.TransferFunction)
    assert isinstance(ours.TransferFunction([1], [1, 2], dt=1), ours.dlti)
    gain = ours.place_poles(found.A, found.B, [-1, -2]).gain_matrix
    np.testing.assert_allclose(gain.get(), [[0, -3]], 0, 1e-12)
    with pytest.raises(AttributeError, match="discrete"):
        ours.dstep(found)


def test_functions_as_arguments():
    x = cp.asarray([0, 2, 1, 3, 0])
    for greater in (cp.greater, lambda a, b: a > b):
        assert ours.argrelextrema(x, greater)[0].tolist() == [1, 3]


def test_errors_and_warnings_have_scipys_classes():
    assert issubclass(ours.BadCoefficients, UserWarning)
    with pytest.raises(NotImplementedError):
        ours.lfilter([1], [1, 1], cp.arange(3, dtype="int64"))


def test_scipys_linear_algebra_raises_at_the_call():
    with pytest.raises(np.linalg.LinAlgError):
        cp.scipy.linalg.cholesky(-cp.eye(2))
    with pytest.raises(ValueError, match="NaN"):
        cp.scipy.linalg.solve_triangular(cp.eye(2) * cp.nan, cp.ones(2))


def test_a_draw_that_cupy_checks_raises_at_the_call():
    with pytest.raises(ValueError, match="parameter"):
        cp.random.rayleigh(-cp.ones(2))


def test_cupyx_signal():
    from arrayd.cupyx import signal

    np.testing.assert_allclose(signal.freq_shift(cp.ones(2), 1, 4).get(), [1, -1j], 0, 1e-15)
