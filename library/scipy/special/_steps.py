"""Steps that the special functions share. They take and give float64 or complex128."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special as special  # type: ignore[import-untyped]

from library.core import Array, Like, any_true, common_dtype, fresh, into, peek, real_array
from library.numpy._steps import horner

TINY = 2.0**-1022
_MOST_STEPS = 1000


def _ending(dtype: Any, out: Any) -> Any:
    def done(result: Any, target: Any = out) -> Any:
        if isinstance(result, tuple):
            targets = (None,) * len(result) if target is None else target
            return tuple([done(part, each) for part, each in zip(result, targets, strict=True)])
        result = np.asarray(result).astype(dtype)
        if target is None:
            return result if result.ndim else fresh(result)
        return np.positive(result, out=target) if np.ndim(target) else into(target, result)

    return done


def reals(out: Any, *values: Like) -> tuple[Any, ...]:
    """The values in float64, and then a function that gives a result in their dtype."""
    is_narrow = np.promote_types(common_dtype(*values), np.float32) == np.float32
    dtype = np.float32 if is_narrow else np.float64
    return (*[real_array(value, np.float64) for value in values], _ending(dtype, out))


def counted(out: Any, count: Like, *values: Like) -> tuple[Any, ...]:
    """For the functions that give float64 whenever their count is an array of integers."""
    widens = not isinstance(count, int) and common_dtype(count).kind in "biu"
    return reals(out, np.asarray(count, np.float64) if widens else count, *values)


def real_or_complex(out: Any, value: Like) -> tuple[Any, ...]:
    dtype = common_dtype(value)
    if dtype.kind != "c":
        return reals(out, value)
    return np.asarray(value, np.complex128), _ending(dtype, out)


def cases(*parts: Any) -> Any:
    """A condition and its value, and so on, and last the value where none holds. The first wins."""
    result = parts[-1]
    for place in range(len(parts) - 3, -1, -2):
        result = np.where(parts[place], parts[place + 1], result)
    return result


def if_needed(condition: Any, formula: Any, otherwise: Any) -> Any:
    """Every element pays for every branch, so for a costly one it pays to wait and see."""
    return np.where(condition, formula() if any_true(condition) else np.nan, otherwise)


def steps_for(orders: Array) -> int:
    """The length of a recurrence that reaches all of these orders."""
    most = peek(np.max(np.where(np.isnan(orders), 0, orders), initial=0))
    if most > _MOST_STEPS:
        raise ValueError(f"orders and degrees above {_MOST_STEPS} are not supported")
    return int(most)


def is_whole(x: Any) -> Any:
    return x == np.floor(x)


def is_pole(x: Any) -> Any:
    """Of the gamma function."""
    return (x.real <= 0) & (x == np.floor(x.real))


def parity(n: Any) -> Any:
    """(-1)**n."""
    return np.where(is_whole(n / 2), 1.0, -1.0)


def horner_slope(coefficients: Sequence[float], x: Any, y: Any) -> Any:
    """The polynomial's (p(x) - p(y)) / (x - y), without the cancellation."""
    total, slope = coefficients[-1], 0.0
    for coefficient in coefficients[-2::-1]:
        total, slope = total * x + coefficient, slope * y + total
    return slope


def fitted(coefficients: Sequence[float], t: Any) -> Any:
    """A series of _fits.py, by Clenshaw's sum."""
    doubled, last, before = 4 * t - 2, coefficients[-1], 0.0
    for coefficient in coefficients[-2:0:-1]:
        last, before = doubled * last - before + coefficient, last
    return doubled / 2 * last - before + coefficients[0]


def turned(x: Any, quarter: float) -> tuple[Any, Any]:
    """The sine and cosine of an angle of which `quarter` is a right one, reduced exactly."""
    rest = np.fmod(x, 4 * quarter)
    count = np.rint(rest / quarter)
    angle = (rest - count * quarter) * (math.pi / 2 / quarter)
    sine, cosine, is_even = np.sin(angle), np.cos(angle), is_whole(count / 2)
    first, second = np.where(is_even, sine, cosine), np.where(is_even, cosine, -sine)
    sign = parity(np.floor(count / 2))
    return sign * first, sign * second


def sin_pi(x: Any, y: Any = None) -> Any:
    """Of x, or of x + y without the rounding of that sum."""
    sign = parity(np.rint(x))
    if y is None:
        return sign * np.sin(math.pi * (x - np.rint(x)))
    return sign * parity(np.rint(y)) * sin_pi((x - np.rint(x)) + (y - np.rint(y)))


def times_exp(factor: Any, x: Any) -> Any:
    """factor * exp(x), also where the second alone is out of range."""
    half = np.exp(x / 2)
    return half * factor * half


def log_ratio(x: Any, y: Any) -> Any:
    ratio = x / y
    return np.where((ratio > TINY) & (ratio < np.inf), np.log(ratio), np.log(x) - np.log(y))


def divergence(x: Any, y: Any, excess: Any) -> Any:
    """x log(x / y) - x + y, where `excess` is y - x. Near 0 it is a series of artanh."""
    v = excess / 2 / (x / 2 + y / 2)
    near = v * (excess - x * v * v * horner([2 / (2 * k + 3) for k in range(16)], v * v))
    return np.where(np.abs(v) < 1 / 3, near, x * log_ratio(x, y) + excess)
