"""Sparse solvers."""

from typing import Any

import numpy as np

from library.core import Array, choice, compute, flag, fresh, pick, scatter
from library.scipy.ndimage._components import lowest_linked
from library.scipy.sparse._base import entries_of
from library.scipy.sparse._spans import counting
from library.scipy.sparse.classes import issparse


def _lowest_reached(edges: Any) -> Any:
    """For each node, the lowest that it has a path to."""
    (spans, targets, _), lowest = edges.rows(), counting(edges.shape[0])

    def nearest(places: Array, inside: Array) -> Any:
        return np.min(pick(lowest, pick(targets, places)), 1, initial=lowest.size, where=inside)

    while True:
        found = np.minimum(lowest, spans.reduce(nearest))
        compute(found)
        found = pick(found, pick(found, found))
        compute(found)
        if np.all(found == lowest):
            return found
        lowest = found


def _strong_roots(edges: Any) -> Any:
    """For each node, a number that stands for its component.

    The nodes of a component agree on the lowest node that they reach and on the lowest that reaches
    them, and where those two are the same it is in the component. Each round drops the edges that
    this settles. The nodes are shuffled, so that a long path is split evenly.
    """
    left = roots = counting(edges.shape[0])
    names = np.random.permutation(left.size, seed=0)  # type: ignore[call-overload]
    edges = edges.moved(pick(names, edges.row), pick(names, edges.col), edges.shape)
    while edges.size > 0:
        # Only the nodes that still have edges take part, numbered anew in the same order.
        used, ends = np.unique(np.stack([edges.row, edges.col]), return_inverse=True)
        left, edges = pick(left, used), edges.moved(*ends.reshape(2, -1), (used.size, used.size))
        ahead, behind = _lowest_reached(edges.computed()), _lowest_reached(edges.transposed())
        roots = scatter(roots, left, pick(left, ahead), only=ahead == behind)
        compute(roots, left)
        is_open = pick(ahead != behind, edges.row)
        for lowest in (ahead, behind):
            is_open = is_open & (pick(lowest, edges.row) == pick(lowest, edges.col))
        edges = edges.where(is_open)
    return pick(roots, names)


def connected_components(
    csgraph: Any, directed: bool = True, connection: str = "weak", return_labels: bool = True
) -> Any:
    """The number of a graph's weak or strong components, and each node's, in the order of their
    first nodes. Each stored entry is an edge; of a dense matrix, each finite element but 0."""
    edges, has_labels = entries_of(csgraph), flag(return_labels)
    kind = choice(
        connection.lower() if isinstance(connection, str) else connection,
        "connection",
        "weak strong",
    )
    if edges.shape[0] != edges.shape[1]:
        raise ValueError(f"the matrix of a graph must be square, not of shape {edges.shape}")
    edges, nodes = (
        edges if issparse(csgraph) else edges.where(np.isfinite(edges.data)),
        counting(edges.shape[0]),
    )
    if flag(directed) and kind == "strong":
        named, firsts = _strong_roots(edges), np.full_like(nodes, nodes.size)
        np.minimum.at(firsts, named, nodes)
        roots = pick(firsts, named)
    else:
        roots = lowest_linked(nodes, edges.row, edges.col)
    numbers = np.cumsum(roots == nodes, None, np.int32 if nodes.size < 2**31 else np.int64)
    count = int(numbers[-1]) if nodes.size else 0
    return (count, fresh(pick(numbers, roots) - 1)) if has_labels else count
