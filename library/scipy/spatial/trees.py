"""Neighbours."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, check, choice, flag, integer, number, real_array, row
from library.scipy.sparse.classes import coo_array, coo_matrix
from library.scipy.spatial._boxes import Search, build


def _joined(parts: list[Any]) -> list[Array]:
    return [np.concatenate(each) for each in zip(*parts, strict=True)]


def _nested(items: list[Any], shape: tuple[int, ...]) -> Any:
    if not shape:
        return items[0]
    step = math.prod(shape[1:])
    return [_nested(items[i * step : (i + 1) * step], shape[1:]) for i in range(shape[0])]


@row(also="spatial.cKDTree")
class KDTree:
    """An index of the rows of a matrix, for finding those near a point."""

    def __init__(
        self,
        data: Like,
        leafsize: int = 10,
        compact_nodes: bool = True,
        copy_data: bool = False,
        balanced_tree: bool = True,
        boxsize: Like = None,
    ) -> None:
        self.data, self.leafsize = real_array(data, np.float64), integer(leafsize)
        self.data = np.array(self.data) if flag(copy_data) else self.data
        flag(compact_nodes), flag(balanced_tree)  # It is always both, which changes no answer.
        if self.data.ndim != 2 or self.leafsize < 1:
            raise ValueError("data must be a matrix, and leafsize at least 1")
        check(np.isfinite(self.data), ValueError("data must hold only finite values"))
        self.n, self.m = self.data.shape
        self.boxsize = None if boxsize is None else np.full(self.m, real_array(boxsize), np.float64)
        if self.boxsize is not None:
            is_inside = (self.boxsize == 0) | (self.data >= 0) & (self.data < self.boxsize)
            check(is_inside, ValueError("a point lies outside the periodic box"))
        self._leaves, self._lows, self._highs = build(self.data, self.leafsize)
        self.mins, self.maxes = self._lows[1], self._highs[1]

    def _search(self, x: Like, p: float, eps: float = 0, workers: int = 1) -> tuple[Search, Any]:
        """Answers are exact, whatever `eps` would allow."""
        points = real_array(x, np.float64)
        if points.shape[-1:] != (self.m,):
            raise ValueError(f"points of the shape {points.shape} lack {self.m} coordinates")
        if number(eps) < 0 or integer(workers) == 0 or workers < -1:
            raise ValueError("eps cannot be negative, and workers is positive or -1")
        check(np.isfinite(points), ValueError("the points must be finite"))
        shape = points.shape[:-1]
        return Search(self, points.reshape(math.prod(shape), self.m), number(p)), shape

    def query(
        self,
        x: Like,
        k: Any = 1,
        eps: float = 0.0,
        p: float = 2.0,
        distance_upper_bound: float = np.inf,
        workers: int = 1,
    ) -> tuple[Any, Any]:
        """The distances and numbers of the k nearest, or of those with the ranks in a list."""
        search, shape = self._search(x, p, eps, workers)
        is_list = np.ndim(k) > 0
        ranks = [integer(each) for each in k] if is_list else [integer(k)]
        most, limit = max(ranks), search.raised(number(distance_upper_bound))
        if min(ranks) < 1:
            raise ValueError("k must be at least 1")

        def nearest(queries: Array, numbers: Array, distances: Array) -> Any:
            order = np.lexsort((numbers, distances, queries))
            places = np.arange(queries.size) - np.searchsorted(queries, queries)
            kept = np.flatnonzero((places < most) & (distances[order] < limit))
            return queries[kept], places[kept], numbers[order][kept], distances[order][kept]

        found = _joined(search.within(np.minimum(search.bounds(most), limit), nearest))
        size, last = (len(search.points), most), (len(ranks),) if is_list else (most,) * (most > 1)
        results = np.full(size, np.inf), np.full(size, self.n)
        results[0][found[0], found[1]] = search.rooted(found[3])
        results[1][found[0], found[1]] = found[2]
        chosen = np.array(ranks) - 1 if is_list else slice(None)
        distances, numbers = (each[:, chosen].reshape(shape + last)[()] for each in results)
        return distances, numbers

    def _pairs(self, search: Search, radii: Any) -> list[Array]:
        def in_order(queries: Array, numbers: Array, _: Array) -> Any:
            return queries, numbers[np.lexsort((numbers, queries))]

        return _joined(search.within(np.full(len(search.points), search.raised(radii)), in_order))

    def query_ball_point(
        self,
        x: Like,
        r: Like,
        p: float = 2.0,
        eps: float = 0.0,
        workers: int = 1,
        return_sorted: bool | None = None,
        return_length: bool = False,
    ) -> Any:
        """The rising numbers of those within r of a point. For several points, nested lists."""
        search, shape = self._search(x, p, eps, workers)
        radii, count = np.broadcast_to(real_array(r, np.float64), shape).ravel(), math.prod(shape)
        flag(return_sorted or False)
        if flag(return_length):
            parts = search.within(search.raised(radii), lambda q, *_: np.unique_counts(q))
            lengths, (queries, counts) = np.zeros(count, np.int64), _joined(parts)
            lengths[queries] = counts
            return lengths.reshape(shape)[()]
        queries, numbers = self._pairs(search, radii)
        ends = np.searchsorted(queries, np.arange(count + 1)).tolist()
        return _nested([numbers[ends[i] : ends[i + 1]] for i in range(count)], shape)

    def query_ball_tree(self, other: Any, r: float, p: float = 2.0, eps: float = 0.0) -> Any:
        """For each of this tree's points, the numbers of the other's that are within r."""
        return other.query_ball_point(self.data, r, p, eps)

    def query_pairs(
        self, r: float, p: float = 2.0, eps: float = 0.0, output_type: str = "set"
    ) -> Any:
        """The pairs i < j of its own points within r, as a 'set' or an 'ndarray'."""
        first, second = self._pairs(self._search(self.data, p, eps)[0], number(r))
        pairs = np.stack([first, second], 1)[first < second]
        is_set = choice(output_type, "output_type", "set ndarray") == "set"
        return {tuple(each) for each in pairs.tolist()} if is_set else pairs

    def sparse_distance_matrix(
        self, other: Any, max_distance: float, p: float = 2.0, output_type: str = "coo_matrix"
    ) -> Any:
        """The distances up to a limit between two trees' points, as 'coo_matrix' or 'coo_array'."""
        is_array = choice(output_type, "output_type", "coo_matrix coo_array") == "coo_array"
        search = other._search(self.data, p)[0]
        radii = np.full(self.n, search.raised(number(max_distance)))
        row, col, distances = _joined(search.within(radii, lambda *found: found))
        made = coo_matrix((search.rooted(distances), (row, col)), (self.n, other.n))
        return coo_array(made) if is_array else made

    def count_neighbors(
        self, other: Any, r: Like, p: float = 2.0, weights: Any = None, cumulative: bool = True
    ) -> Any:
        """The number or weight of the pairs between two trees that are within each r."""
        search, radii = other._search(self.data, p)[0], real_array(r, np.float64)
        if radii.ndim > 1:
            raise ValueError("r is a number or a vector")
        edges = np.sort(search.raised(radii.ravel()))
        pair = weights if isinstance(weights, tuple) else (weights, weights)
        factors = [None if each is None else real_array(each, np.float64) for each in pair]
        if any(
            w is not None and w.shape != (n,)
            for w, n in zip(factors, (self.n, other.n), strict=True)
        ):
            raise ValueError("weights must have one for each point of their tree")

        def count(queries: Array, numbers: Array, distances: Array) -> Any:
            own = [w[i] for w, i in zip(factors, (queries, numbers), strict=True) if w is not None]
            bins = np.searchsorted(edges, distances)
            return np.bincount(bins, math.prod(own) if own else None, edges.size)

        totals: Any = sum(search.within(np.full(self.n, np.max(edges, initial=-1)), count))
        if flag(cumulative):
            totals = np.cumsum(totals)[np.searchsorted(edges, search.raised(radii.ravel()))]
        else:
            check(np.diff(radii.ravel()) >= 0, ValueError("r must rise unless it is cumulative"))
        return totals.reshape(radii.shape)[()]
