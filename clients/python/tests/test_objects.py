"""Objects of the server's classes, and Python's functions as arguments."""

import copy
import inspect
import pickle

import numpy as np
import pytest
from scipy import interpolate as theirs

import arrayd as cp
from arrayd.scipy import interpolate as ours

X = np.linspace(0, 3, 3000)
Y, POINTS = np.sin(X), np.linspace(-1, 4, 700)


def close(found, wanted):
    np.testing.assert_allclose(cp.asnumpy(found), wanted, 1e-7, 1e-7)


def test_an_object_keeps_its_arrays_on_the_server(session, held):
    x, y, points = cp.asarray(X), cp.asarray(Y), cp.asarray(POINTS)
    spline, wanted = ours.CubicSpline(x, y), theirs.CubicSpline(X, Y)
    results = spline(points), spline.antiderivative()(points), spline.integrate(0, 2)
    cp.evaluate(*results)
    assert isinstance(spline.c, cp.ndarray) and session.counts["bytes_downloaded"] < 100
    assert (spline.axis, spline.extrapolate) == (0, True)
    close(results[1][200:500], wanted.antiderivative()(POINTS[200:500]))
    close(results[2], wanted.integrate(0, 2))


def test_a_class_is_pythons():
    spline = ours.PchipInterpolator(X[:9], Y[:9])
    assert type(spline.derivative()) is ours.PchipInterpolator
    assert isinstance(spline, ours.PPoly) and not isinstance(spline, ours.BPoly)
    assert "integral" in ours.PPoly.integrate.__doc__ and "roots" in dir(spline)
    assert list(inspect.signature(ours.PPoly).parameters) == ["c", "x", "extrapolate", "axis"]
    assert type(ours.BPoly.from_power_basis(spline)) is ours.BPoly
    for same in (pickle.loads(pickle.dumps(spline)), copy.deepcopy(spline)):
        assert type(same) is type(spline)
        close(same(X[:9]), Y[:9])
    with pytest.raises(NotImplementedError, match="no kind"):
        ours.interp1d(X, Y, "odd")


def test_changes_show():
    line = ours.interp1d([0, 1], [0, 2], bounds_error=False)
    line.fill_value = 5, 6
    assert line([-1, 0.5, 2]).tolist() == [5, 1, 6] and line.fill_value == (5, 6)
    pieces = ours.PPoly([[1.0]], [0, 1])
    assert pieces.extend([[2.0]], [3]) is None and pieces.x.tolist() == [0, 1, 3]
    pieces.c[0, 0], pieces.extrapolate = 7, False
    close(pieces([0.5, 2, 4]), [7, 2, np.nan])


def test_a_tree_gives_lists_and_sets():
    tree = cp.scipy.spatial.KDTree([[0, 0], [0, 1], [5, 5]])
    assert tree.query_pairs(1.5) == {(0, 1)} and tree.query([4, 4])[1] == 2
    assert [each.tolist() for each in tree.query_ball_tree(tree, 1)] == [[0, 1], [0, 1], [2]]


def test_slices_come_back_and_functions_go_along():
    image = cp.asarray([[0, 1], [2, 2]])
    assert cp.scipy.ndimage.find_objects(image) == [np.s_[0:1, 1:2], np.s_[1:2, 0:2]]
    spans = cp.scipy.ndimage.generic_filter(image[1] * [1, 3], lambda a: a.max() - a.min(), 2)
    assert spans.tolist() == [0, 4]


def test_a_check_that_no_array_depends_on_is_made_at_the_call():
    with pytest.raises(ValueError, match="inf"):
        cp.asarray_chkfinite(cp.full(3, np.inf) + cp.arange(3))
    with pytest.raises(ValueError, match="^method="):
        ours.RegularGridInterpolator([[0, 1]], [2, 3])([0.5], "odd")


def test_operators():
    p = cp.poly1d([1, 2])
    p[2] = 3
    assert (np.float64(2) * p + p**2).coeffs.tolist() == (
        2 * np.poly1d(p) + np.poly1d(p) ** 2
    ).c.tolist()
    assert len(p) == 2 and [int(each) for each in p] == [3, 1, 2] and p != "text" and p == +p
    assert (repr(p), str(p)) == (repr(np.poly1d([3, 1, 2])), str(np.poly1d([3, 1, 2])))


def test_a_remote_function_takes_changes_and_gives_objects():
    @cp.remote
    def grow(pieces):
        pieces.extend([[2.0]], [3])
        return ours.BPoly.from_power_basis(pieces)

    pieces = ours.PPoly([[1.0]], [0, 1])
    assert grow(pieces)(2.0) == 2 and pieces.x.tolist() == [0, 1, 3]
