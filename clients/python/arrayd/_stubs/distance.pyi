# Written by tests/stubs.py from the server's table.
from typing import Any

def cdist(
    XA: Any,
    XB: Any,
    metric: Any = "euclidean",
    *,
    out: Any = None,
    p: Any = None,
    w: Any = None,
    V: Any = None,
    VI: Any = None,
) -> Any:
    """The distance from each row of XA to each row of XB, in float64. p is 2 unless it is
    given."""

def pdist(
    X: Any,
    metric: Any = "euclidean",
    *,
    out: Any = None,
    p: Any = None,
    w: Any = None,
    V: Any = None,
    VI: Any = None,
) -> Any:
    """The same from each row to each later one, as a vector."""

def squareform(X: Any, force: Any = "no", checks: Any = True) -> Any:
    """The symmetric matrix that such a vector stands for, or the vector of such a matrix."""

def distance_matrix(x: Any, y: Any, p: Any = 2.0, threshold: Any = 1000000) -> Any:
    """Minkowski's distance from each row of x to each row of y."""

def minkowski(u: Any, v: Any, p: Any = 2, w: Any = None) -> Any:
    """The p-norm of two vectors' difference. w weights the terms of its sum."""

def euclidean(u: Any, v: Any, w: Any = None) -> Any:
    """The length of the difference."""

def sqeuclidean(u: Any, v: Any, w: Any = None) -> Any:
    """The square of that length."""

def cityblock(u: Any, v: Any, w: Any = None) -> Any:
    """The sum of the absolute differences."""

def chebyshev(u: Any, v: Any, w: Any = None) -> Any:
    """The largest absolute difference."""

def canberra(u: Any, v: Any, w: Any = None) -> Any:
    """The sum of abs(u - v) / (abs(u) + abs(v))."""

def braycurtis(u: Any, v: Any, w: Any = None) -> Any:
    """The sum of abs(u - v) over that of abs(u + v)."""

def cosine(u: Any, v: Any, w: Any = None) -> Any:
    """1 minus the cosine of the angle between the vectors."""

def correlation(u: Any, v: Any, w: Any = None, centered: Any = True) -> Any:
    """The same after taking each vector's mean from it."""

def hamming(u: Any, v: Any, w: Any = None) -> Any:
    """The share of the elements that differ."""

def jaccard(u: Any, v: Any, w: Any = None) -> Any:
    """Of the places where either vector is true, the share where only one is."""

def dice(u: Any, v: Any, w: Any = None) -> Any:
    """The same, where a place at which both are true counts twice."""

def sokalsneath(u: Any, v: Any, w: Any = None) -> Any:
    """The same, where a place at which they differ counts twice."""

def rogerstanimoto(u: Any, v: Any, w: Any = None) -> Any:
    """The share of all places where the truths differ, which count twice."""

def russellrao(u: Any, v: Any, w: Any = None) -> Any:
    """The share of the places where not both are true."""

def yule(u: Any, v: Any, w: Any = None) -> Any:
    """1 minus Yule's coefficient of association."""

def seuclidean(u: Any, v: Any, V: Any) -> Any:
    """The length of the difference, with each square divided by a variance."""

def mahalanobis(u: Any, v: Any, VI: Any) -> Any:
    """The same with the inverse of a covariance matrix."""

def jensenshannon(p: Any, q: Any, base: Any = None, *, axis: Any = 0, keepdims: Any = False) -> Any:
    """The square root of the mean relative entropy of two distributions to their mean."""

def hellinger(u: Any, v: Any) -> Any:
    """The distance between the square roots of two distributions, over that of 2."""

def kl_divergence(u: Any, v: Any) -> Any:
    """The sum of u * log(u / v)."""
