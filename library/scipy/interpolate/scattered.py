"""Interpolation."""

import itertools
import math
from typing import Any

import numpy as np

from library.core import Array, Like, choice, flag, integer, number
from library.numpy._steps import zero_padded
from library.scipy.interpolate._arguments import before, coordinates, doubles, reals
from library.scipy.spatial.trees import KDTree

_MOST_AT_ONCE = 2**23  # elements of the matrices for some points
# Each has its least degree, and takes the squared distance.
_KERNELS: dict[str, tuple[int, Any]] = {
    "linear": (0, lambda q: -np.sqrt(q)),
    "thin_plate_spline": (1, lambda q: np.where(q == 0, 0, q * np.log(q) / 2)),
    "cubic": (1, lambda q: q * np.sqrt(q)),
    "quintic": (2, lambda q: -q * q * np.sqrt(q)),
    "multiquadric": (0, lambda q: -np.sqrt(q + 1)),
    "inverse_multiquadric": (0, lambda q: 1 / np.sqrt(q + 1)),
    "inverse_quadratic": (0, lambda q: 1 / (q + 1)),
    "gaussian": (0, lambda q: np.exp(-q)),
}


def _squared_distances(x: Array, y: Array) -> Any:
    return np.sum((x[..., :, None, :] - y[..., None, :, :]) ** 2, -1)


def _powers(ndim: int, degree: int) -> Array:
    """The exponents of each monomial."""
    terms = [
        [axes.count(axis) for axis in range(ndim)]
        for total in range(degree + 1)
        for axes in itertools.combinations_with_replacement(range(ndim), total)
    ]
    return np.array(terms, np.int64).reshape(len(terms), ndim)


class RBFInterpolator:
    """Interpolates scattered values by radial basis functions and a polynomial."""

    def __init__(
        self,
        y: Like,
        d: Like,
        neighbors: int | None = None,
        smoothing: Like = 0.0,
        kernel: str = "thin_plate_spline",
        epsilon: float | None = None,
        degree: int | None = None,
    ) -> None:
        self.y, d, smoothing = reals(y), doubles(d), reals(smoothing)
        if self.y.ndim != 2 or d.shape[:1] != self.y.shape[:1]:
            raise ValueError(f"points of the shape {self.y.shape} cannot have values of {d.shape}")
        count, ndim = self.y.shape
        if smoothing.shape not in ((), (count,)):
            raise ValueError("smoothing is a number, or has one for each point")
        self.d, self.d_shape = d.reshape(count, math.prod(d.shape[1:])), d.shape[1:]
        self.smoothing = np.full(count, smoothing)
        self.kernel = choice(kernel.lower(), "kernel", " ".join(_KERNELS))
        if epsilon is None and ("quadr" in self.kernel or self.kernel == "gaussian"):
            raise ValueError(f"the kernel {kernel!r} needs an epsilon")
        self.epsilon = 1.0 if epsilon is None else number(epsilon)
        degree = _KERNELS[self.kernel][0] if degree is None else integer(degree)
        self.neighbors = None if neighbors is None else integer(min(neighbors, count))
        least = math.comb(max(degree, -1) + ndim, ndim)
        if degree < -1 or least > (count if self.neighbors is None else self.neighbors):
            raise ValueError(f"the degree must be at least -1, and {degree} needs {least} points")
        self.powers = _powers(ndim, degree)
        if self.neighbors is None:
            self._coefficients = self._fit(self.y, self.d, self.smoothing)
        else:
            self._tree = KDTree(self.y)

    def _terms(self, x: Array, y: Array) -> tuple[Any, Any]:
        """The functions about y and the monomials, at x. The monomials see y within -1 and 1."""
        low, high = np.min(y, -2, keepdims=True), np.max(y, -2, keepdims=True)
        scaled = (x - (high + low) / 2) / np.where(high == low, 1, (high - low) / 2)
        radial = _KERNELS[self.kernel][1](_squared_distances(x * self.epsilon, y * self.epsilon))
        return radial, np.prod(scaled[..., None, :] ** self.powers, -1)

    def _fit(self, y: Array, d: Array, smoothing: Array) -> Any:
        radial, monomials = self._terms(y, y)
        extra = len(self.powers)
        upper = np.concatenate([radial + smoothing[..., None] * np.eye(y.shape[-2]), monomials], -1)
        system = np.concatenate([upper, zero_padded(monomials.mT, -1, 0, extra)], -2)
        return np.linalg.solve(system, zero_padded(d, -2, 0, extra))

    def _at(self, x: Array) -> Any:
        if self.neighbors is None:
            return np.concatenate(self._terms(x, self.y), -1) @ self._coefficients
        near = np.sort(self._tree.query(x, self.neighbors)[1].reshape(len(x), self.neighbors), -1)
        coefficients = self._fit(self.y[near], self.d[near], self.smoothing[near])
        return (np.concatenate(self._terms(x[:, None], self.y[near]), -1) @ coefficients)[:, 0]

    def __call__(self, x: Like) -> Array:
        """The values at the rows of x."""
        x = reals(x)
        if x.shape[1:] != self.y.shape[1:]:
            raise ValueError(f"points of the shape {x.shape} lack {self.y.shape[1]} coordinates")
        step = max(_MOST_AT_ONCE // (self.neighbors**2 if self.neighbors else len(self.y)), 1)
        parts = [self._at(x[start : start + step]) for start in range(0, max(len(x), 1), step)]
        return np.concatenate(parts).reshape(len(x), *self.d_shape)


class NearestNDInterpolator:
    """Gives each point the value of the nearest scattered one."""

    def __init__(self, x: Any, y: Like, rescale: bool = False, tree_options: Any = None) -> None:
        points = np.stack(coordinates(x, len(x)), -1) if isinstance(x, tuple) else reals(x)
        points, self.values = points[:, None] if points.ndim == 1 else points, np.asarray(y)
        if points.ndim != 2 or self.values.shape[:1] != points.shape[:1]:
            raise ValueError(f"points of {points.shape} cannot have values of {self.values.shape}")
        self.offset, self.scale = np.zeros(()), np.ones(())
        if flag(rescale):
            self.offset, spans = np.mean(points, 0), np.ptp(points, 0)
            self.scale = np.where(spans > 0, spans, 1)
        self.points = (points - self.offset) / self.scale
        self.tree = KDTree(self.points, **(tree_options or {}))

    def __call__(self, *args: Any, **query_options: Any) -> Array:
        """The values at an array of points, or at one array of coordinates for each axis."""
        points = np.stack(coordinates(args[0] if len(args) == 1 else args, self.tree.m), -1)
        nearest = self.tree.query((points - self.offset) / self.scale, 1, **query_options)[1]
        found = doubles(self.values[np.minimum(nearest, self.tree.n - 1)])
        return np.where(before(nearest < self.tree.n, self.values.ndim - 1), found, np.nan)
