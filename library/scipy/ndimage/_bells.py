"""Gaussian blurs and their derivatives."""

import math
from typing import Any

import numpy as np

from library.core import Array, count_along, integer, number
from library.numpy._steps import is_inexact, wide
from library.scipy.ndimage._filter import MOST_RADIUS, Filter
from library.scipy.ndimage._windows import MOST_ORDERED


def _add_pairwise(terms: list[float]) -> float:
    """In NumPy's order: halves down to 128 terms, and those in eight interleaved sums."""
    if len(terms) > 128:
        half = len(terms) // 16 * 8
        return _add_pairwise(terms[:half]) + _add_pairwise(terms[half:])
    whole = len(terms) // 8 * 8
    sums = [sum(terms[lane:whole:8], 0.0) for lane in range(8)]
    while len(sums) > 1:
        sums = [sums[i] + sums[i + 1] for i in range(0, len(sums), 2)]
    return sum(terms[whole:], sums[0])


def _exact_bell(sigma: float, radius: int) -> Array:
    """The weights of a Gaussian blur with SciPy's roundings, from the host on every device."""
    terms = [math.exp(-0.5 / (sigma * sigma) * (x * x)) for x in range(-radius, radius + 1)]
    total = _add_pairwise(terms)
    return np.array([term / total for term in terms])


def _bell(sigma: float, order: int, radius: int) -> Any:
    """A derivative of the bell curve, by the recurrence of Hermite's polynomials."""
    x = (wide(count_along(1, 0, 2 * radius + 1)) - radius) / sigma
    bell = np.exp(-0.5 * (x * x))
    earlier: Any = 0.0
    polynomial: Any = 1.0
    for n in range(order):
        earlier, polynomial = polynomial, x * polynomial - n * earlier
    return polynomial * bell / (np.sum(bell) * np.float64(sigma) ** order)


def blurred(filter: Filter, sigmas: Any, orders: Any, truncate: float, radii: Any) -> Array:
    image, truncate = filter.image, number(truncate)
    settings = filter.for_axes(sigmas), filter.for_axes(orders), filter.for_axes(radii)
    for axis, sigma, order, radius in zip(filter.axes, *settings, strict=True):
        sigma, order = number(sigma), integer(order)
        radius = None if radius is None else integer(radius)
        if not sigma > 1e-15:
            continue
        radius = (
            int(max(-1, min(MOST_RADIUS + 1, truncate * sigma + 0.5))) if radius is None else radius
        )
        if not 0 <= order <= 100 or not 0 <= radius <= MOST_RADIUS:
            raise ValueError(
                f"the order must be from 0 to 100, and the radius from 0 to {MOST_RADIUS}"
            )
        is_exact = not is_inexact(filter.dtype) and 2 * radius < MOST_ORDERED and order == 0
        weights = _exact_bell(sigma, radius) if is_exact else _bell(sigma, order, radius)
        image = filter.correlated(image, weights, {axis: 0})
    return image
