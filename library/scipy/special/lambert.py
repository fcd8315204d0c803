"""Special functions."""

import math
from typing import Any

import numpy as np

from library.core import Like, fresh, join, number, real_array
from library.numpy._steps import horner
from library.scipy.special._steps import cases

# 1 / e, and what float64 leaves of it.
_BRANCH = 0.36787944117144233
_BRANCH_REST = -1.2428753672788363e-17
# w as a series in p = sqrt(2 (e z + 1)), from reverting w exp(w) = z about w = -1.
_SERIES = [-1, 1, -1 / 3, 11 / 72, -43 / 540, 769 / 17280, -221 / 8505, 680863 / 43545600]


def lambertw(z: Like, k: Like = 0, tol: float = 1e-8) -> Any:
    """Branch k of the w for which w exp(w) is z. It is exact to rounding, whatever tol allows."""
    number(tol)
    z, k = np.asarray(z, np.complex128), real_array(k, np.int64)
    # Three half branches meet at -1 / e. On the axis, that above it counts.
    z = join(z.real, z.imag + 0.0)
    root = np.sqrt(join(z.real + _BRANCH + _BRANCH_REST, z.imag)) * math.sqrt(2 * math.e)
    meets = (k == 0) | (k == np.where(z.imag < 0, 1, -1))
    series, distance = horner(_SERIES, np.where(k == 0, root, -root)), np.abs(root)
    logarithm = np.log(z) + 2j * math.pi * k
    far = logarithm - np.log(logarithm) * (1 - 1 / logarithm)
    # A rough fit to the principal branch that holds along its cut too.
    middle = 2 * np.log(1 + 0.62 * root) - np.log(1 + 0.42 * np.log(1 + 0.7 * root)) - 1
    w = cases(meets & (distance < 1.2), series, k == 0, middle, far)
    w = np.where((k == 0) & (np.abs(z) < 0.01), z, w)
    for _ in range(4):
        half = np.exp(-w / 2)
        error = w - half * z * half
        w = w - error / (w + 1 - (w + 2) * error / (2 * w + 2))
    w = np.where(meets & (distance < 0.02), series, w)
    is_real = meets & (z.imag == 0) & (root.imag == 0) & ((k == 0) | (z.real < 0))
    at_zero = np.where(k == 0, 0, -np.inf)
    return fresh(cases(np.isnan(z), z, z == 0, at_zero, np.isinf(z), logarithm, is_real, w.real, w))
