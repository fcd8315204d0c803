"""Design of recursive filters.

The analog low-pass filters with a cutoff of 1, as zeros, poles and gain.
"""

import math
from typing import Any

import numpy as np

from library.core import Array, choice, fresh, join, number
from library.scipy.signal._elliptic import (
    imaginary_arcsn,
    modulus,
    period_ratio,
    sn,
    with_period_ratio,
)
from library.scipy.signal._filters import order_of, own_namespace, ripple


def _angles(order: int) -> Any:
    return np.arange(1 - order, order, 2) * (math.pi / 2) / order


def _on_ellipse(order: int, width: float, height: float) -> Array:
    return join(-width * np.cos(_angles(order)), -height * np.sin(_angles(order)))


def _chebyshev_poles(order: int, inverse_ripple: float) -> Array:
    spread = math.asinh(inverse_ripple) / max(order, 1)
    return _on_ellipse(order, math.sinh(spread), math.cosh(spread))


def _with_gain(z: Array, p: Array, at_zero: float) -> Any:
    return fresh(z), fresh(p), np.real(np.prod(-p) / np.prod(-z)) * at_zero


def _trough(order: int, rp: float) -> float:
    """The gain at 0 of a filter that ripples in its pass band."""
    return 1.0 if order % 2 else math.pow(10, -number(rp) / 20)


def buttap(N: int, *, xp: Any = None, device: Any = None) -> Any:
    """The zeros, poles and gain of Butterworth's analog prototype."""
    own_namespace(xp, device)
    return np.zeros(0), fresh(_on_ellipse(order_of(N), 1, 1)), 1.0


def cheb1ap(N: int, rp: float, *, xp: Any = None, device: Any = None) -> Any:
    """Those of Chebyshev's with rp decibels of ripple in the pass band."""
    own_namespace(xp, device)
    order = order_of(N)
    return _with_gain(np.zeros(0), _chebyshev_poles(order, 1 / ripple(rp)), _trough(order, rp))


def cheb2ap(N: int, rs: float, *, xp: Any = None, device: Any = None) -> Any:
    """Those of Chebyshev's with a stop band that is rs decibels down."""
    own_namespace(xp, device)
    order = order_of(N)
    angles = _angles(order)
    finite = np.concatenate([angles[: order // 2], angles[(order + 1) // 2 :]])
    return _with_gain(1j / np.sin(finite), 1 / _chebyshev_poles(order, ripple(rs)), 1.0)


def ellipap(N: int, rp: float, rs: float, *, xp: Any = None, device: Any = None) -> Any:
    """Those of the elliptic one, which ripples in both bands."""
    own_namespace(xp, device)
    order, passed, stopped = order_of(N), ripple(rp), ripple(rs)
    if order < 2:
        return _with_gain(
            np.zeros(0, complex), np.full(order, -1 / passed + 0j), _trough(order, rp)
        )
    if not 0 < passed < stopped < math.inf:
        raise ValueError("an elliptic filter needs 0 < rp < rs")
    discrimination, odd = modulus(passed / stopped), order % 2
    selectivity = with_period_ratio(period_ratio(discrimination) / order)
    quarters = np.arange(1 - odd, order, 2) / order
    z = 1j / (selectivity[0] * sn(quarters[odd:], selectivity))
    p = 1j * sn(-quarters + 1j * imaginary_arcsn(1 / passed, discrimination) / order, selectivity)
    z, p = np.concatenate([z, z.conj()]), np.concatenate([p, p[odd:].conj()])
    return _with_gain(z, p, _trough(order, rp))


def _bessel_roots(order: int) -> Any:
    """Of the reverse Bessel polynomial, whose coefficients would lose them.

    By its differential equation, the sum of 1 / (x - y) over the other roots y is 1 + order / x.
    Newton's method solves that system, from an arc that is close to them.
    """
    x, is_own = (
        _on_ellipse(order, 0.45 * order, 0.9 * order) - 0.22 * order - 0.33,
        np.eye(order, dtype=bool),
    )
    for _ in range(12):
        inverses = np.where(is_own, 0, 1 / (x[:, None] - x))
        squares = inverses * inverses
        slopes = squares + np.diag(order / (x * x) - np.sum(squares, 1))
        x = x - np.linalg.solve(slopes, np.sum(inverses, 1) - 1 - order / x)
    return (x + x[::-1].conj()) / 2


def _half_power(poles: list[complex]) -> float:
    """The frequency at which the power of a filter without zeros has fallen to a half."""
    low, high = 0.0, 2.0 * len(poles)
    for _ in range(64):
        middle = (low + high) / 2
        is_beyond = math.prod([abs(1 - 1j * middle / each) for each in poles]) > math.sqrt(2)
        low, high = (low, middle) if is_beyond else (middle, high)
    return high


def besselap(N: int, norm: str = "phase", *, xp: Any = None, device: Any = None) -> Any:
    """Those of Bessel's, scaled by its 'phase', its 'delay' or its 'mag'nitude."""
    own_namespace(xp, device)
    order, norm = order_of(N), choice(norm, "norm", "phase delay mag")
    if order == 0:
        return buttap(0)
    if order > 150:
        raise ValueError(f"a Bessel filter's order may be up to 150, not {order}")
    p = _bessel_roots(order)
    if norm == "phase":
        return np.zeros(0), p / np.exp(np.mean(np.log(np.abs(p)))), 1.0
    return _with_gain(np.zeros(0), p / _half_power(p.tolist()) if norm == "mag" else p, 1.0)
