"""Distances along the last axis of float64 points that broadcast together."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, check, real_array
from library.numpy._norms import extreme, power_norm
from library.scipy.stats._samples import relative_entropy

_OF_TRUTHS = "jaccard rogerstanimoto russellrao sokalsneath yule"
UNWEIGHTED = "jensenshannon mahalanobis seuclidean"
METRICS = (
    "braycurtis canberra chebyshev cityblock correlation cosine dice euclidean hamming minkowski "
    f"sqeuclidean {_OF_TRUTHS} {UNWEIGHTED}"
)


def for_coordinates(given: Like, name: str, count: int) -> Array:
    values = real_array(given, np.float64)
    if values.shape != (count,):
        raise ValueError(f"{name} must have the shape ({count},), not {values.shape}")
    return values


def read_weights(w: Like, count: int) -> Array | None:
    if w is None:
        return None
    weights = for_coordinates(w, "w", count)
    check(~(weights < 0), ValueError("the weights must not be negative"))
    return weights


def _total(terms: Array, weights: Array | None) -> Any:
    return np.sum(terms if weights is None else terms * weights, -1, np.float64)


def _mean(terms: Array, weights: Array | None) -> Any:
    return _total(terms, weights) / (terms.shape[-1] if weights is None else np.sum(weights))


def power_distance(difference: Array, p: float, weights: Array | None = None) -> Any:
    if not p > 0:
        raise ValueError(f"p must be positive, not {p:g}")
    if weights is None:
        return power_norm(difference, (-1,), p)
    if math.isinf(p):
        return extreme(np.where(weights > 0, np.abs(difference), 0), (-1,), True)
    return _total(np.abs(difference) ** p, weights) ** (1 / p)


def _of_truths(metric: str, a: Array, b: Array, weights: Array | None) -> Any:
    both, unlike = _total(a & b, weights), _total(a != b, weights)
    if metric == "jaccard":
        return np.where(both + unlike == 0, 0, unlike / (both + unlike))
    if metric == "sokalsneath":
        return 2 * unlike / (both + 2 * unlike)
    if metric == "russellrao":
        return _mean(~(a & b), weights)
    neither = _total(~(a | b), weights)
    if metric == "rogerstanimoto":
        return 2 * unlike / (both + neither + 2 * unlike)
    crossed = _total(a & ~b, weights) * _total(~a & b, weights)
    return np.where(crossed == 0, 0, 2 * crossed / (both * neither + crossed))


def jensen_shannon(a: Array, b: Array) -> Any:
    a, b = a / np.sum(a, -1, keepdims=True), b / np.sum(b, -1, keepdims=True)
    middle = (a + b) / 2
    total = np.sum(relative_entropy(a, middle) + relative_entropy(b, middle), -1)
    return np.sqrt(np.maximum(total, 0) / 2)


def mahalanobis_distance(a: Array, b: Array, inverse: Like) -> Any:
    """Each point is multiplied once, relative to one of them so that little cancels."""
    matrix, count = real_array(np.atleast_2d(inverse), np.float64), a.shape[-1]
    if matrix.shape != (count, count):
        raise ValueError(f"VI must have the shape ({count}, {count}), not {matrix.shape}")
    centre = np.nan_to_num(b.reshape(-1, count)[0], posinf=0, neginf=0) if b.size else 0
    return np.sqrt(np.sum(((a - centre) @ matrix - (b - centre) @ matrix) * (a - b), -1))


def distance(metric: str, a: Array, b: Array, weights: Array | None, p: float = 2) -> Any:
    """By a metric that takes weights."""
    if metric in _OF_TRUTHS.split():
        return _of_truths(metric, a != 0, b != 0, weights)
    if metric == "correlation":
        a, b = a - _mean(a, weights)[..., None], b - _mean(b, weights)[..., None]
    if metric in ("cosine", "correlation"):
        lengths = power_distance(a, 2, weights) * power_distance(b, 2, weights)
        return 1 - np.maximum(np.minimum(_total(a * b, weights) / lengths, 1), -1)
    if metric == "hamming":
        return _mean(a != b, weights)
    if metric == "dice":
        return _total(a * (1 - b) + (1 - a) * b, weights) / _total(a + b, weights)
    difference = a - b
    if metric == "sqeuclidean":
        return _total(difference * difference, weights)
    if metric == "braycurtis":
        return _total(np.abs(difference), weights) / _total(np.abs(a + b), weights)
    if metric == "canberra":
        size = np.abs(a) + np.abs(b)
        return _total(np.where(size == 0, 0, np.abs(difference) / size), weights)
    powers = {"cityblock": 1, "euclidean": 2, "chebyshev": math.inf}
    return power_distance(difference, powers.get(metric, p), weights)
