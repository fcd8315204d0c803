"""A balanced tree of boxes around points, which all the queries go down together, a level a step.

Node 1 is the root, and node i has the children 2i and 2i + 1. Distances here lack their last root.
"""

from typing import Any

import numpy as np

from library.core import Array

_MOST_PAIRS = 2**21  # of a query and a point, at once
_SLACK = 1 - 1e-12  # so that no rounding puts a box farther off than a point in it


def build(data: Array, leafsize: int) -> tuple[Array, Array, Array]:
    """The points' numbers in each leaf, and each node's corners. The leaves are filled up with
    repeats, whose numbers count on from the last point's."""
    count, ndim = data.shape
    depth = (max(count - 1, 0) // leafsize).bit_length()
    order: Array = np.arange(-(-count // 2**depth) * 2**depth)
    lows, highs = [np.zeros((1, ndim))], [np.zeros((1, ndim))]
    for level in range(depth + 1):
        order = order.reshape(2**level, order.size // 2**level)
        points = data[order % max(count, 1)]
        lows.append(np.min(points, 1, initial=np.inf))
        highs.append(np.max(points, 1, initial=-np.inf))
        if level < depth:
            widest = np.argmax(highs[-1] - lows[-1], 1)[:, None, None]
            ranks = np.argsort(np.take_along_axis(points, widest, 2)[..., 0], 1)
            order = np.take_along_axis(order, ranks, 1)
    return order, np.concatenate(lows), np.concatenate(highs)


class Search:
    """Of a tree, from the rows of `points`, in the p-norm."""

    def __init__(self, tree: Any, points: Array, p: float) -> None:
        if not p >= 1:
            raise ValueError(f"p must be at least 1, not {p}")
        self.tree, self.p, self.box = tree, p, tree.boxsize
        self.points = (
            points if self.box is None else np.where(self.box > 0, points % self.box, points)
        )

    def raised(self, distance: Any) -> Any:
        return distance if self.p == np.inf else np.copysign(np.abs(distance) ** self.p, distance)

    def rooted(self, distance: Array) -> Any:
        return distance if self.p == np.inf else distance ** (1 / self.p)

    def _gaps(self, a: Array, b: Array) -> Any:
        gaps = np.abs(a - b)
        return gaps if self.box is None else np.minimum(gaps, np.abs(self.box - gaps))

    def _norm(self, gaps: Array) -> Any:
        return np.max(gaps, -1, initial=0) if self.p == np.inf else np.sum(gaps**self.p, -1)

    def _to_boxes(self, queries: Array, nodes: Array) -> Any:
        x, low, high = self.points[queries], self.tree._lows[nodes], self.tree._highs[nodes]
        gaps = np.minimum(self._gaps(x, low), self._gaps(x, high))
        return self._norm(np.where((x >= low) & (x <= high), 0, gaps)) * _SLACK

    def _to_points(self, queries: Array, numbers: Array) -> Any:
        others = self.tree.data[numbers % max(self.tree.n, 1)]
        return self._norm(self._gaps(self.points[queries][:, None], others))

    def bounds(self, k: int) -> Any:
        """Each query's k-th distance within a near node, which no k-th nearest exceeds. No point
        is there more than twice, so a node of 2k has enough."""
        leaves, count = self.tree._leaves, len(self.points)
        if 2 * k > leaves.size:
            return np.full(count, np.inf)
        levels = min(len(leaves), leaves.size // (2 * k)).bit_length() - 1
        queries, nodes = np.arange(count), np.ones(count, np.int64)
        for _ in range(levels):
            is_second = self._to_boxes(queries, 2 * nodes + 1) < self._to_boxes(queries, 2 * nodes)
            nodes = 2 * nodes + is_second
        members, parts = leaves.reshape(2**levels, -1), []
        step = max(_MOST_PAIRS // members.shape[1], 1)
        for start in range(0, max(count, 1), step):
            near = members[nodes[start : start + step] - 2**levels]
            distances = self._to_points(queries[start : start + step], near)
            farthest = np.max(distances, 1, keepdims=True)
            parts.append(np.sort(np.where(near < self.tree.n, distances, farthest))[:, k - 1])
        return np.concatenate(parts)

    def within(self, bounds: Array, take: Any) -> list[Any]:
        """What `take` makes of the queries' numbers, the points' numbers and the distances of the
        pairs that are within their query's bound. Each call gets whole queries, in rising order."""
        leaves, results = self.tree._leaves, []
        waiting = [(np.arange(len(self.points)), np.ones(len(self.points), np.int64), 1)]
        while waiting:
            queries, nodes, width = waiting.pop()
            if queries.size * max(leaves.shape[1], 2) > _MOST_PAIRS and queries[0] < queries[-1]:
                half = int(np.searchsorted(queries, (queries[0] + queries[-1]) // 2, "right"))
                waiting += [
                    (queries[half:], nodes[half:], width),
                    (queries[:half], nodes[:half], width),
                ]
            elif width < len(leaves):
                queries, nodes = np.repeat(queries, 2), (2 * nodes[:, None] + np.arange(2)).ravel()
                kept = np.flatnonzero(self._to_boxes(queries, nodes) <= bounds[queries])
                waiting.append((queries[kept], nodes[kept], 2 * width))
            else:
                numbers = leaves[nodes - width]
                distances = self._to_points(queries, numbers)
                pairs = np.nonzero(
                    (distances <= bounds[queries][:, None]) & (numbers < self.tree.n)
                )
                results.append(take(queries[pairs[0]], numbers[pairs], distances[pairs]))
        return results
