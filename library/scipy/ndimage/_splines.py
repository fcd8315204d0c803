"""B-splines of the orders 0 to 5: their values, and the coefficients that fit them to an image."""

import math
from typing import Any

import numpy as np

from library.core import Array, DType, count_along, gather, integer
from library.numpy._steps import mapped_inside, wide
from library.scipy.ndimage._windows import weighted_sum

# A spline's samples are a polynomial in s = q + 1/q, where q shifts by one: s + 6, s + 4,
# s² + 76 s + 228 and s² + 26 s + 64. These are the roots.
_ROOTS = {
    2: [-6.0],
    3: [-4.0],
    4: [-228 / (38 + math.sqrt(1216)), -38 - math.sqrt(1216)],
    5: [-64 / (13 + math.sqrt(105)), -13 - math.sqrt(105)],
}
# For each of SciPy's modes, that of numpy.pad by which the prefilter extends an axis.
PREFILTER_MODES = {
    "constant": "reflect",
    "grid-constant": "reflect",
    "nearest": "symmetric",
    "mirror": "reflect",
    "reflect": "symmetric",
    "grid-mirror": "symmetric",
    "wrap": "reflect",
    "grid-wrap": "wrap",
}


def spline_order(order: Any, least: int = 0) -> int:
    if not least <= integer(order) <= 5:
        raise RuntimeError(f"the order of the spline must be from {least} to 5, not {order}")
    return integer(order)


def _power(x: Array, order: int) -> Any:
    square = x * x
    even = square * square if order > 3 else square
    return even * x if order % 2 else even


def tap_weights(order: int, fraction: Array) -> list[Any]:
    """Of the order + 1 coefficients around a point, whose `fraction` is from 0 to 1.

    They add up to order!. Each is a sum of truncated powers, counted from the spline's nearer
    end so that little cancels.
    """
    rest = 1 - fraction
    if order == 1:
        return [rest, 1 - rest]  # SciPy's roundings, which decide an integer result at a half
    weights = []
    for tap in range(order + 1):
        part, whole = (rest, tap) if 2 * tap <= order else (fraction, order - tap)
        powers = [_power(part + k if k else part, order) for k in range(whole, -1, -1)]
        terms = [(-1) ** k * math.comb(order + 1, k) * powers[k] for k in range(1, whole + 1)]
        weights.append(sum(terms, powers[0]))
    return weights


def _inverse(order: int, bits: int) -> Any:
    """The filter that undoes the spline's blur, up to where its weights fall below 2 ** -bits.

    Each root gives weights that fall as the powers of a pole. Partial fractions add those up.
    """
    roots = _ROOTS[order]
    poles = [2 / (root - math.sqrt(root * root - 4)) for root in roots]
    radius = math.ceil(-bits / math.log2(-poles[0]))
    distance = np.abs(count_along(1, 0, 2 * radius + 1) - radius)
    weights: Any = 0.0
    for root, pole in zip(roots, poles, strict=True):
        share = math.prod([(2 - other) / (root - other) for other in roots if other != root])
        weights = weights + share * (1 - pole) / (1 + pole) * pole ** wide(distance)
    return weights


def prefiltered(image: Array, axis: int, order: int, mode: str, result: DType) -> Any:
    """The coefficients along one axis, more precise than a `result` of that dtype can show."""
    extent = image.shape[axis]
    if order < 2 or extent < 2 or image.size == 0:
        return image
    weights = _inverse(order, 36 if np.can_cast(result, np.complex64) else 56)
    wanted = count_along(1, 0, extent + weights.size - 1) - weights.size // 2
    places: list[Array | None] = [None] * axis
    longer = gather(image, [*places, mapped_inside(wanted, extent, PREFILTER_MODES[mode])])
    return weighted_sum(longer, weights, [axis])
