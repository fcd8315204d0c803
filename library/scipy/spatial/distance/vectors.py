"""Norms and distances."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, axis_of, check, flag, fresh, number, real_array
from library.numpy._steps import vector, wide, with_axes
from library.scipy.spatial.distance._metrics import (
    distance,
    for_coordinates,
    jensen_shannon,
    mahalanobis_distance,
    power_distance,
    read_weights,
)
from library.scipy.stats._samples import relative_entropy, result_dtype

# SciPy gives these in float32 for vectors of float32.
_KEEP_FLOATS = "cityblock correlation cosine sqeuclidean"


def _vectors(u: Like, v: Like, may_stack: bool = False) -> tuple[Array, ...]:
    """CuPy's callers pass a matrix of one row."""
    u, v = [a[0] if a.ndim == 2 and len(a) == 1 else a for a in (np.asarray(u), np.asarray(v))]
    u, v = (with_axes(u, 1), with_axes(v, 1)) if may_stack else (vector(u, "u"), vector(v, "v"))
    return tuple(np.broadcast_arrays(wide(u), wide(v)))


def _real_vectors(u: Like, v: Like, may_stack: bool = False) -> list[Array]:
    return [real_array(each) for each in _vectors(u, v, may_stack)]


def _between(metric: str, u: Like, v: Like, w: Like) -> Any:
    a, b = _real_vectors(u, v, metric == "sqeuclidean")
    found = distance(metric, a, b, read_weights(w, a.shape[-1]))
    dtype = np.result_type(np.asarray(u), np.asarray(v))
    if metric == "sokalsneath":
        check(~np.isnan(found), ValueError("the vectors must not both be all false"))
    if metric == "chebyshev" and dtype.kind != "b":
        return fresh(found.astype(dtype))
    if w is None and dtype.kind in "iu" and metric == "cityblock":
        return fresh(found.astype(f"{dtype.kind}8"))
    is_kept = w is None and dtype.kind == "f" and metric in _KEEP_FLOATS.split()
    return fresh(found.astype(dtype) if is_kept else found)


def minkowski(u: Like, v: Like, p: float = 2, w: Like = None) -> Any:
    """The p-norm of two vectors' difference. w weights the terms of its sum."""
    (a, b), dtype = _vectors(u, v, True), result_dtype(u, v)
    found = power_distance(a - b, number(p), read_weights(w, a.shape[-1]))
    keeps_dtype = dtype.kind == "f" and p != 2 and (w is None or p == math.inf)
    return fresh(found.astype(dtype) if keeps_dtype else found)


def euclidean(u: Like, v: Like, w: Like = None) -> Any:
    """The length of the difference."""
    return minkowski(u, v, 2, w)


def sqeuclidean(u: Like, v: Like, w: Like = None) -> Any:
    """The square of that length."""
    return _between("sqeuclidean", u, v, w)


def cityblock(u: Like, v: Like, w: Like = None) -> Any:
    """The sum of the absolute differences."""
    return _between("cityblock", u, v, w)


def chebyshev(u: Like, v: Like, w: Like = None) -> Any:
    """The largest absolute difference."""
    return _between("chebyshev", u, v, w)


def canberra(u: Like, v: Like, w: Like = None) -> Any:
    """The sum of abs(u - v) / (abs(u) + abs(v))."""
    return _between("canberra", u, v, w)


def braycurtis(u: Like, v: Like, w: Like = None) -> Any:
    """The sum of abs(u - v) over that of abs(u + v)."""
    return _between("braycurtis", u, v, w)


def cosine(u: Like, v: Like, w: Like = None) -> Any:
    """1 minus the cosine of the angle between the vectors."""
    return _between("cosine", u, v, w)


def correlation(u: Like, v: Like, w: Like = None, centered: bool = True) -> Any:
    """The same after taking each vector's mean from it."""
    return _between("correlation" if flag(centered) else "cosine", u, v, w)


def hamming(u: Like, v: Like, w: Like = None) -> Any:
    """The share of the elements that differ."""
    if np.shape(u) != np.shape(v):
        raise ValueError(f"the vectors have the shapes {np.shape(u)} and {np.shape(v)}")
    return _between("hamming", u, v, w)


def jaccard(u: Like, v: Like, w: Like = None) -> Any:
    """Of the places where either vector is true, the share where only one is."""
    return _between("jaccard", u, v, w)


def dice(u: Like, v: Like, w: Like = None) -> Any:
    """The same, where a place at which both are true counts twice."""
    return _between("dice", u, v, w)


def sokalsneath(u: Like, v: Like, w: Like = None) -> Any:
    """The same, where a place at which they differ counts twice."""
    return _between("sokalsneath", u, v, w)


def rogerstanimoto(u: Like, v: Like, w: Like = None) -> Any:
    """The share of all places where the truths differ, which count twice."""
    return _between("rogerstanimoto", u, v, w)


def russellrao(u: Like, v: Like, w: Like = None) -> Any:
    """The share of the places where not both are true."""
    return _between("russellrao", u, v, w)


def yule(u: Like, v: Like, w: Like = None) -> Any:
    """1 minus Yule's coefficient of association."""
    return _between("yule", u, v, w)


def seuclidean(u: Like, v: Like, V: Like) -> Any:
    """The length of the difference, with each square divided by a variance."""
    a, b = _real_vectors(u, v)
    return fresh(power_distance(a - b, 2, 1 / for_coordinates(V, "V", a.size)))


def mahalanobis(u: Like, v: Like, VI: Like) -> Any:
    """The same with the inverse of a covariance matrix."""
    a, b = _real_vectors(u, v)
    return fresh(mahalanobis_distance(a, b, VI))


def jensenshannon(
    p: Like, q: Like, base: float | None = None, *, axis: int = 0, keepdims: bool = False
) -> Any:
    """The square root of the mean relative entropy of two distributions to their mean."""
    a, b = np.broadcast_arrays(real_array(p), real_array(q))
    axis, dtype = axis_of(axis, a.ndim), result_dtype(a, b)
    found = jensen_shannon(wide(np.moveaxis(a, axis, -1)), wide(np.moveaxis(b, axis, -1)))
    found = found if base is None else found / np.sqrt(np.log(number(base)))
    found = found.astype(np.promote_types(dtype, np.float32))
    return fresh(np.expand_dims(found, axis) if flag(keepdims) else found)


def hellinger(u: Like, v: Like) -> Any:
    """The distance between the square roots of two distributions, over that of 2."""
    a, b = _real_vectors(u, v)
    return euclidean(np.sqrt(a), np.sqrt(b)) / math.sqrt(2)


def kl_divergence(u: Like, v: Like) -> Any:
    """The sum of u * log(u / v)."""
    a, b = _real_vectors(u, v)
    return np.sum(relative_entropy(a, b))
