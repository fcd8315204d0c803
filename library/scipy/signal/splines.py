"""B-splines.

Their coefficients come from a recursive filter that runs forwards and then backwards, over a
signal that goes on as its mirror image.
"""

import math
from typing import Any

import numpy as np

from library.core import Array, DType, Like, check, fresh, number, pick, real_array
from library.numpy._steps import inexact, vector, wide, zero_padded
from library.scipy.signal._filters import filled_line
from library.scipy.signal.recursive import lfilter

_CUBIC_POLE = math.sqrt(3) - 2
_QUADRATIC_POLE = math.sqrt(8) - 3
# Up to this much smoothing, the poles of a cubic spline are real.
_LEAST_SMOOTHING = 1 / 144
_MOST_REACH = 2**24


def _reach(x: Array, radius: float, precision: float | None) -> int:
    """How many powers of a pole count: with a precision, only those within the signal."""
    count = int((-800 if precision else -50) / math.log(radius)) + 4 if radius else 4
    if precision is None and count > max(x.shape[-1], _MOST_REACH):
        raise ValueError(f"a pole of size {radius} is too near to 1")
    return count if precision is None else min(count, x.shape[-1])


def _weighed(x: Array, weights: Array, sizes: Array, precision: float | None) -> Any:
    """The sum over the mirrored signal, or up to the first of the sizes within precision."""
    count = x.shape[-1]
    if precision is not None:
        is_small = sizes <= precision
        check(np.any(is_small[:-1]), ValueError("the signal is too short to reach that precision"))
        weights = np.where(np.cumsum(is_small) - is_small == 0, weights, 0)
    elif weights.size > count:
        laps = zero_padded(weights, 0, 0, -weights.size % (2 * count)).reshape(-1, 2, count)
        weights = np.sum(laps[:, 0] + laps[:, 1, ::-1], 0)
    terms = np.where(weights == 0, 0, x[..., : weights.size] * weights)
    return np.sum(terms, -1, keepdims=True)


def _from_outputs(a: list[float], inputs: Array, outputs: list[Array]) -> Any:
    """The filter 1 / a, whose first one or two outputs are given instead."""
    starts = [outputs[0], *[each + a[1] * outputs[0] for each in outputs[1:]]]
    return lfilter(1.0, a, np.concatenate([*starts, inputs[..., len(starts) :]], -1))


def _first_order(x: Array, gain: float, pole: float, precision: float | None) -> Any:
    weights = pole ** np.arange(1.0, _reach(x, abs(pole), precision) + 1)
    start = x[..., :1] + _weighed(x, weights, np.abs(weights), precision)
    y = _from_outputs([1, -pole], x, [start])[..., ::-1] * gain
    return _from_outputs([1, -pole], y, [y[..., :1] / (1 - pole)])[..., ::-1]


def _second_order(x: Array, r: float, omega: float, precision: float | None) -> Any:
    if x.shape[-1] == 1:
        return x
    a = [1, -2 * r * math.cos(omega), r * r]
    gain, count = sum(a), _reach(x, abs(r), precision)
    # The responses to an impulse of one pass, and of both.
    once = lfilter(gain, a, np.eye(1, count + 2)[0])
    centre = gain * gain * (1 + a[2]) / ((1 - a[2]) * ((1 + a[2]) ** 2 - a[1] ** 2))
    twice = lfilter([centre, centre * a[1] * a[2] / (1 + a[2])], a, np.eye(1, count + 2)[0])
    first, second = [_weighed(x, each, np.abs(each), precision) for each in (once[1:-1], once[2:])]
    starts = [gain * x[..., :1] + first, gain * x[..., 1:2] + once[1] * x[..., :1] + second]
    y = _from_outputs(a, gain * x, starts)[..., ::-1]
    folded = [twice[:-2] + twice[1:-1], np.concatenate([twice[1:2], twice[:-3]]) + twice[2:]]
    ends = [_weighed(x[..., ::-1], each, each * each, precision) for each in folded]
    return _from_outputs(a, gain * y, ends)[..., ::-1]


def _read(signal: Like, precision: float) -> tuple[Array, DType, float | None]:
    x, precision = inexact(signal), number(precision)
    if x.ndim not in (1, 2) or x.shape[-1] == 0:
        raise ValueError(f"a signal with one or two axes is needed, not shape {x.shape}")
    return wide(x), np.promote_types(x.dtype, np.float32), precision if 0 < precision <= 1 else None


def symiirorder1(signal: Like, c0: float, z1: float, precision: float = -1.0) -> Any:
    """The filter c0 / ((1 - z1 / z) (1 - z1 z)) along the last axis, with mirrored edges."""
    x, dtype, least = _read(signal, precision)
    if not abs(number(z1)) < 1:
        raise ValueError(f"z1 must lie between -1 and 1, not be {z1}")
    return fresh(_first_order(x, number(c0), number(z1), least).astype(dtype))


def symiirorder2(input: Like, r: float, omega: float, precision: float = -1.0) -> Any:
    """Likewise for the poles r exp(±j omega), with a gain of 1 for a constant."""
    x, dtype, least = _read(real_array(input), precision)
    if not abs(number(r)) < 1:
        raise ValueError(f"r must lie between -1 and 1, not be {r}")
    return fresh(_second_order(x, number(r), number(omega), least).astype(dtype))


def _interpolating(x: Array, pole: float, precision: float | None) -> Any:
    return _first_order(x, (1 - pole) ** 2, pole, precision)


def _smoothing(x: Array, lamb: float, precision: float | None) -> Any:
    """Its poles solve (6 + d) / 6 + lamb d**2 = 0, where d is z - 2 + 1 / z."""
    if not lamb >= _LEAST_SMOOTHING:
        raise ValueError(f"lamb must be 0, or at least 1/144, not {lamb}")
    d = complex(-1, math.sqrt(max(144 * lamb - 1, 0))) / (12 * lamb)
    root = (d * (d + 4)) ** 0.5
    pole = 2 / max([2 + d + root, 2 + d - root], key=abs)
    return _second_order(x, abs(pole), math.atan2(pole.imag, pole.real), precision)


def _line_coefficients(signal: Like, pole: float) -> Any:
    x = wide(vector(signal, "signal"))
    if x.size == 0:
        raise IndexError("the signal is empty")
    return fresh(_interpolating(x, pole, None))


def cspline1d(signal: Like, lamb: float = 0.0) -> Any:
    """The coefficients of the cubic spline through a vector, or of one that smooths it by lamb."""
    if number(lamb) == 0:
        return _line_coefficients(signal, _CUBIC_POLE)
    x = wide(vector(signal, "signal"))
    if x.size < 3:
        raise ValueError("smoothing needs three samples")
    return fresh(_smoothing(x, number(lamb), None))


def qspline1d(signal: Like, lamb: float = 0.0) -> Any:
    """The coefficients of the quadratic spline through a vector."""
    if number(lamb) != 0:
        raise ValueError("a quadratic spline cannot smooth, so lamb must be 0")
    return _line_coefficients(signal, _QUADRATIC_POLE)


def _plane_coefficients(signal: Like, pole: float, lamb: float, precision: float) -> Any:
    is_smoothed = lamb > _LEAST_SMOOTHING
    x, dtype, least = _read(real_array(signal) if is_smoothed else signal, precision)
    for _ in range(2):
        x = (_smoothing(x, lamb, least) if is_smoothed else _interpolating(x, pole, least)).T
    return fresh(x.astype(dtype))


def cspline2d(signal: Like, lamb: float = 0.0, precision: float = -1.0) -> Any:
    """As cspline1d, for an image."""
    return _plane_coefficients(signal, _CUBIC_POLE, number(lamb), precision)


def qspline2d(signal: Like, lamb: float = 0.0, precision: float = -1.0) -> Any:
    """As qspline1d, for an image."""
    if number(lamb) > 0:
        raise ValueError("a quadratic spline cannot smooth, so lamb must be 0")
    return _plane_coefficients(signal, _QUADRATIC_POLE, 0, precision)


def spline_filter(Iin: Like, lmbda: float = 5.0) -> Any:
    """An image, smoothed by a cubic spline."""
    image = np.asarray(Iin)
    if image.dtype.kind not in "fc" or image.dtype == np.float16:
        raise TypeError(f"an image of float32 or float64 is needed, not of {image.dtype}")
    if image.ndim != 2:
        raise ValueError(f"an image with two axes is needed, not shape {image.shape}")
    y = np.pad(wide(cspline2d(image, lmbda)), 1, "edge")
    for _ in range(2):
        y = ((y[:-2] + 4 * y[1:-1] + y[2:]) / 6).T
    return fresh(y.astype(image.dtype))


def _evaluated(cj: Like, newx: Like, dx: float, x0: float, degree: int) -> Any:
    c = inexact(filled_line(cj, "cj"))
    x, last = (wide(real_array(newx)) - x0) / number(dx), c.size - 1
    x = np.abs(x) % max(2 * last, 1)
    x = np.minimum(x, 2 * last - x)
    total = np.zeros(x.shape)
    for offset in range(degree + 1):
        knot = np.floor(x - (degree - 1) / 2) + offset
        distance = np.abs(x - knot)
        outer, inner = [
            np.maximum(end - distance, 0) ** degree for end in ((degree + 1) / 2, (degree - 1) / 2)
        ]
        weight = (outer - (degree + 1) * inner) / math.factorial(degree)
        total = total + weight * pick(c, knot.astype(np.int64))
    return fresh(total.astype(c.dtype))


def cspline1d_eval(cj: Like, newx: Like, dx: float = 1.0, x0: float = 0) -> Any:
    """The values of a cubic spline whose knots are dx apart from x0, and mirrored beyond them."""
    return _evaluated(cj, newx, dx, x0, 3)


def qspline1d_eval(cj: Like, newx: Like, dx: float = 1.0, x0: float = 0) -> Any:
    """Those of a quadratic one."""
    return _evaluated(cj, newx, dx, x0, 2)


def gauss_spline(x: Like, n: int) -> Any:
    """The Gaussian that is close to the B-spline of degree n."""
    x, variance = inexact(x), (number(n) + 1) / 12
    return np.exp(x * x / (-2 * variance)) / math.sqrt(2 * math.pi * variance)
