"""KDTree beside SciPy's. Its numbers are equal, and its distances within 8 units."""

import numpy as np
import pytest
from oracle import check

TREES = """tree, other = spatial.KDTree(data, 4, boxsize=box), spatial.cKDTree(x[0] % 1, boxsize=box)
def flat(lists): return array([len(each) for each in lists]), concatenate([sort(each) for each in lists]).astype(int)
"""  # noqa: E501
CALLS = [
    "*tree.query(x, p=p), *tree.query(x[0, 0], 5, p=p), *tree.query(x, [3, 1], p=p)",
    "*tree.query(x, 7, 0, p, 0.2), *tree.query(x[0], 400, p=p), *tree.query(x[:0], 2)",
    "*flat(tree.query_ball_point(x[0], 0.3, p)), *flat(other.query_ball_tree(tree, 0.2, p))",
    "tree.query_ball_point(x, x[..., 0] ** 2, p, return_length=True), tree.mins, tree.maxes",
    "array(sorted(tree.query_pairs(0.1, p))), len(tree.query_pairs(0.2, p, 0, 'ndarray'))",
    "tree.count_neighbors(other, [0.3, 0.1], p), tree.count_neighbors(other, 0.2, p)",
    "tree.count_neighbors(other, [0.1, 0.3], p, (rint(9 * data[:, 0]), None), False),",
]


@pytest.fixture(scope="module")
def points():
    draw = np.random.default_rng(1)
    return {"data": draw.random((301, 3)), "x": draw.uniform(-0.2, 1.2, (2, 20, 3))}


@pytest.mark.parametrize(("p", "box"), [(2, None), (1, 1), ("inf", [1, 0, 2]), (3.5, None)])
def test_queries(server, points, p, box):
    for call in CALLS:
        check(server, f"p, box = {p}, {box}\n{TREES}{call}", 8, **points)


def test_few_points_and_repeats(server, points):
    for data in ("data[:0]", "data[:1]", "data[:3]"):
        check(server, f"spatial.KDTree({data}, 1).query(x, 2)", 8, **points)
    check(server, "spatial.KDTree(ones((50, 3))).query(x, 4)[0]", 8, **points)


def test_more_pairs_than_fit_at_once(server):
    x = np.random.default_rng(2).random((1600, 2))
    check(server, "tree = spatial.KDTree(x)\ntree.count_neighbors(tree, [0.5, 2])", x=x)


@pytest.mark.parametrize(
    "call",
    [
        "(data[0])",
        "(data + nan)",
        "(data, boxsize=0.5)",
        "(data).query(x[..., :2])",
        "(data).query(x, 0)",
        "(data).query(x, p=0.5)",
        "(data).query(x + inf)",
    ],
)
def test_bad_arguments(server, points, call):
    check(server, f"made = spatial.KDTree{call}\n0", **points)
