"""Slopes for cubic pieces, from the widths `h` and secants `d` along the first axis."""

from typing import Any

import numpy as np

from library.core import Array


def hermite(y: Array, slopes: Array, h: Array, d: Array) -> list[Any]:
    """The coefficients, the highest power first."""
    excess = (slopes[:-1] + slopes[1:] - 2 * d) / h
    return [excess / h, (d - slopes[:-1]) / h - excess, slopes[:-1], y[:-1]]


def _monotone_end(h: Array, d: Array) -> Any:
    """A parabola's, limited so that the first piece does not overshoot."""
    slope = ((2 * h[0] + h[1]) * d[0] - h[0] * d[1]) / (h[0] + h[1])
    is_steep = (np.sign(d[0]) != np.sign(d[1])) & (np.abs(slope) > 3 * np.abs(d[0]))
    return np.where(np.sign(slope) != np.sign(d[0]), 0, np.where(is_steep, 3 * d[0], slope))[None]


def monotone_slopes(h: Array, d: Array) -> Array:
    """Fritsch and Butland's weighted harmonic means."""
    if len(d) == 1:
        return np.concatenate([d, d])
    left, right = 2 * h[1:] + h[:-1], h[1:] + 2 * h[:-1]
    means = (left + right) / (left / d[:-1] + right / d[1:])
    inner = np.where(np.sign(d[:-1]) * np.sign(d[1:]) > 0, means, 0)
    return np.concatenate([_monotone_end(h, d), inner, _monotone_end(h[::-1], d[::-1])])


def akima_slopes(d: Array, is_modified: bool) -> Any:
    if len(d) == 1:
        return np.concatenate([d, d])
    for _ in range(2):
        d = np.concatenate([2 * d[:1] - d[1:2], d, 2 * d[-1:] - d[-2:-1]])
    changes = np.abs(d[1:] - d[:-1]) + (np.abs(d[1:] + d[:-1]) / 2 if is_modified else 0)
    total = changes[2:] + changes[:-2]
    weighted = d[1:-2] + changes[:-2] / total * (d[2:-1] - d[1:-2])
    return np.where(total > 1e-9 * np.max(total, initial=0), weighted, (d[3:] + d[:-3]) / 2)
