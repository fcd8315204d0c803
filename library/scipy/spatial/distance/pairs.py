"""Norms and distances."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    blank,
    check,
    choice,
    count_along,
    flag,
    fresh,
    integer,
    into,
    number,
    pick,
    real_array,
    row,
    scatter,
)
from library.numpy._steps import wide
from library.scipy.spatial.distance._metrics import (
    METRICS,
    UNWEIGHTED,
    distance,
    for_coordinates,
    jensen_shannon,
    mahalanobis_distance,
    power_distance,
    read_weights,
)

_SHORT_NAMES = {
    "chebyshev": "chebychev cheby cheb ch",
    "cityblock": "cblock cb c",
    "correlation": "co",
    "cosine": "cos",
    "euclidean": "euclid eu e",
    "hamming": "matching hamm ha h",
    "jaccard": "jacc ja j",
    "jensenshannon": "js",
    "mahalanobis": "mahal mah",
    "minkowski": "pnorm mi m",
    "seuclidean": "se s",
    "sqeuclidean": "sqeuclid sqe",
}
_OWNERS = {"p": "minkowski", "V": "seuclidean", "VI": "mahalanobis"}


def _points(first: Like, second: Like) -> tuple[Array, Array]:
    a, b = np.asarray(first), np.asarray(second)
    if a.ndim != 2 or b.ndim != 2 or a.shape[1] != b.shape[1]:
        raise ValueError(
            f"two matrices with as many columns are needed, not shapes {a.shape} and {b.shape}"
        )
    return a, b


def _read_metric(metric: Any, options: dict[str, Any]) -> str:
    if not isinstance(metric, str):
        raise TypeError(f"metric must be a name or a function, not {type(metric).__name__}")
    known = [name for name, others in _SHORT_NAMES.items() if metric.lower() in others.split()]
    name = choice(known[0] if known else metric.lower(), "metric", METRICS)
    for option in options:
        if _OWNERS.get(option, name) != name or (option == "w" and name in UNWEIGHTED.split()):
            raise TypeError(f"the argument '{option}' is not for metric='{name}'")
    return name


def _table(a: Array, b: Array, sample: list[Array], metric: Any, options: dict[str, Any]) -> Any:
    """The sample gives the variances, unless the options do."""
    name, count = _read_metric(metric, options), a.shape[1]
    a, b = real_array(a, np.float64)[:, None], real_array(b, np.float64)
    if name == "jensenshannon":
        return np.nan_to_num(jensen_shannon(a, b), nan=np.inf, posinf=np.inf)
    if name == "seuclidean":
        spread = options["V"] if options else np.var(wide(np.concatenate(sample)), 0, ddof=1)
        return power_distance(a - b, 2, 1 / for_coordinates(spread, "V", count))
    if name != "mahalanobis":
        weights = read_weights(options.get("w"), count)
        return distance(name, a, b, weights, number(options.get("p", 2)))
    if options:
        return mahalanobis_distance(a, b, options["VI"])
    points = wide(np.concatenate(sample))
    if len(points) <= count:
        raise ValueError(f"{len(points)} points are too few for the covariance of {count} columns")
    return mahalanobis_distance(a, b, np.linalg.inv(np.atleast_2d(np.cov(points.T))))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _finish(distances: Array, out: Array | None) -> Any:
    if isinstance(out, np.ndarray) and (out.dtype, out.shape) != (distances.dtype, distances.shape):
        raise ValueError(f"out must be an array of float64 with the shape {distances.shape}")
    return into(out, distances)


def cdist(
    XA: Like,
    XB: Like,
    metric: Any = "euclidean",
    *,
    out: Array | None = None,
    p: float | None = None,
    w: Like = None,
    V: Like = None,
    VI: Like = None,
) -> Any:
    """The distance from each row of XA to each row of XB, in float64. p is 2 unless it is given."""
    (a, b), options = _points(XA, XB), _given(p=p, w=w, V=V, VI=VI)
    if callable(metric):
        found = [metric(u, v, **options) for u in a for v in b]
        return _finish(np.array(found, np.float64).reshape(len(a), len(b)), out)
    return _finish(_table(a, b, [a, b], metric, options), out)


def _pair_places(count: int) -> Any:
    """For each entry of a square, the place of its pair among those above the diagonal."""
    i, j = count_along(2, 0, count), count_along(2, 1, count)
    low, high = np.minimum(i, j), np.maximum(i, j)
    return (low * (2 * count - 3 - low) >> 1) + high - 1


def _condensed(square: Array) -> Array:
    count = len(square)
    pairs = blank([count * (count - 1) // 2], square.dtype)
    is_above = count_along(2, 0, count) < count_along(2, 1, count)
    return scatter(pairs, _pair_places(count), square, only=is_above) if count > 1 else pairs


def pdist(
    X: Like,
    metric: Any = "euclidean",
    *,
    out: Array | None = None,
    p: float | None = None,
    w: Like = None,
    V: Like = None,
    VI: Like = None,
) -> Any:
    """The same from each row to each later one, as a vector."""
    a, options = _points(X, X)[0], _given(p=p, w=w, V=V, VI=VI)
    if callable(metric):
        found = [metric(u, v, **options) for i, u in enumerate(a) for v in a[i + 1 :]]
        return _finish(np.array(found, np.float64), out)
    return _finish(_condensed(_table(a, a, [a], metric, options)), out)


def squareform(X: Like, force: str = "no", checks: bool = True) -> Any:
    """The symmetric matrix that such a vector stands for, or the vector of such a matrix."""
    a, checks = np.asarray(X), flag(checks)
    wanted = choice(str(force).lower(), "force", "no tomatrix tovector")
    if a.ndim not in {"no": (1, 2), "tomatrix": (1,), "tovector": (2,)}[wanted]:
        raise ValueError(f"an array of shape {a.shape} cannot be converted with force='{wanted}'")
    if a.ndim == 2:
        if a.shape[0] != a.shape[1]:
            raise ValueError(f"the matrix must be square, not of shape {a.shape}")
        if checks:
            check(a == a.T, ValueError("the matrix must be symmetric"))
            check(np.diagonal(a) == 0, ValueError("the matrix's diagonal must be 0"))
        return fresh(_condensed(a))
    count = round(math.sqrt(2 * a.size + 0.25) + 0.5)
    if count * (count - 1) != 2 * a.size:
        raise ValueError(f"no number of points has {a.size} pairs")
    if a.size == 0:
        return np.zeros((1, 1), a.dtype)
    return fresh(np.where(np.eye(count, dtype=bool), False, pick(a, _pair_places(count))))


@row(also="spatial.distance_matrix")
def distance_matrix(x: Like, y: Like, p: float = 2.0, threshold: int = 1000000) -> Any:
    """Minkowski's distance from each row of x to each row of y."""
    a, b = _points(x, y)
    integer(threshold)  # it bounds a temporary array that is never made here
    return fresh(power_distance(wide(a)[:, None] - wide(b), number(p)))
