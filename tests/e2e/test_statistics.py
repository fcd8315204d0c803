"""Differences, bins and the reductions that skip NaN, against NumPy."""

import numpy as np
import pytest
from oracle import check, random_array

# x is of integers, f of floats, and y of floats with NaN.
PROGRAMS = """
diff(x), diff(x, 2, 0), diff(x > 0), diff(x, 0), diff(x, 9), diff(x, prepend=0.5), diff(x, 1, 1, x[:, :2], 7), diff(x.astype('u1'))
diff(x, -1)
diff(3)
*gradient(x), gradient(f, 0.5, axis=1), *gradient(f, 2, cumsum(abs(f[0, 0]) + 1), axis=(0, 2)), gradient(x[0, 0, :2]), gradient(f[0, 0] * 1j)
*gradient(f[0], edge_order=2), gradient(f, arange(5) ** 2, axis=1, edge_order=2), gradient(x[0, 0].astype('f4'), 4)
gradient(x[:1])
gradient(x, 1, 2)
gradient(x, [1, 2], axis=0)
average(x), average(x, 1, arange(5)), average(f, weights=abs(f)), *average(x, (2, 0), abs(x[:, 0].T) + 1, True, keepdims=True), *average(x, 0, returned=True)
average(x, weights=[1, 2])
average(x, 0, [1, 2])
average(x, 0, [1, -1, 0, 0])
isclose(f, f + 1e-6 * x), isclose(y, y), isclose(y, y, equal_nan=True), isclose(x, 3, atol=20), isclose([inf, inf, 1], [inf, -inf, inf]), isclose(f * 1j, 1j, 0.5)
allclose(f, f.astype('f4')), allclose(x, x + 1), allclose([], []), array_equal(x, x * 1.0), array_equal(x, x[0]), array_equal(y, y), array_equal(y, y, True)
nansum(y), nansum(y, 1, keepdims=True), nanprod(y, 0), nansum(x, 2), nanmean(y), nanmean(y, 0), nanmean(x, 1), nanmean(y * 1j, 2), nanmean(y.astype('f4'), 0)
nanvar(y), nanstd(y, 0, ddof=1), nanvar(y, (0, 2), keepdims=True), nanstd(x, 1), nanvar(y * (1 + 2j), 1), nanmean(y[:0], 0)
nanmin(y), nanmax(y, 0), nanmin(y, 1, keepdims=True), nanmax(x, 2), nanmax(y, 0, initial=0), nanargmin(y), nanargmax(y, 2), nanargmax(x, 0)
nanargmin(y, 0)
nanmin(y[:0])
i = abs(x).ravel(); bincount(i), bincount(i, f.ravel()), bincount(i % 3, minlength=9), bincount(i[:0], minlength=2), bincount(i > 50), bincount(i, i)
bincount(x.ravel())
bincount(abs(x))
bincount([0.5] * ones(1))
bincount([1, 2], [1])
*histogram(x), *histogram(f, 7, (-1, 1)), *histogram(y, [-3, 0, 0, 0.5, 1]), *histogram(f, 4, weights=x), *histogram(f, 5, density=True, weights=abs(f))
*histogram(f.astype('f4'), 9), *histogram(ones(3), 2), *histogram(x[:0]), *histogram(x, arange(-100, 101, 25)), *histogram(y, 3, [-1, 1])
histogram(y)
histogram(x, 0)
histogram(x, [2, 1])
histogram(x, 3, (1, 0))
digitize(x, [-50, 0, 0, 31]), digitize(x, [31, 0, -50], True), digitize(y, [0.5, 0]), digitize(x, x[0, 0, :1], right=True), digitize(0.5, [])
digitize(x, [0, 2, 1])
interp(y, [-1, 0, 0.5], [3, -2, 7]), interp(x, sort(x[0, 0]), f[0, 0], -9, 9), interp(0.25, [0, 1], [1j, 2]), interp(x, [3], [4]), interp([0, 0.5, 1], [0, 1], [inf, inf])
interp(x, [0, 1], [1])
interp(x, [], [])
"""  # noqa: E501


@pytest.mark.parametrize("program", PROGRAMS.strip().splitlines())
def test_as_in_numpy(server, program):
    x, f = random_array((4, 5, 6), "int32"), random_array((4, 5, 6), "float64", 1)
    y = np.where(f > 0.8, np.nan, f)
    y[:, 0, 0] = np.nan
    check(server, program, 8, 1e-14, x=x, f=f, y=y)


def test_many_values_in_few_bins(server):
    program = (
        "i = x % 7; bincount(i), bincount(i, x / 4), *histogram(x, 13), bincount(x % 9 * 9999)"
    )
    check(server, program, 1, x=random_array(300000, "int64"))
