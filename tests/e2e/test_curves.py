"""Polynomials, sampled curves, histograms of points and the parts of floats, against NumPy."""

import numpy as np
import pytest
from oracle import FLOATS, assert_same, check, edge_values, random_array
from scipy import special

POLYNOMIALS = """
polyval(k[0], x), polyval([1, 2, 3], 2), polyval([], x), polyval(x[0].astype('f4'), x[1].astype('f4')), polyval(x, x[0]), polyval([1j, 2], x[:0])
polyval(2, x)
polyadd(k[0], [1.5, 2]), polysub(1, k[0]), polyadd([], [1]), polymul(k[0], [0, 0, 2, 1]), polymul([0], x[0]), polymul(2, [1j, 1])
*polydiv(x[0], [2, 1, 3]), *polydiv([1, 0, -1], [1, 1]), *polydiv([1, 2], [1, 2, 3]), *polydiv(k[0], 2j)
polydiv([], [1])
polyder(k[0]), polyder(x[0, ::-1], 3), polyder(k[0], 9), polyder([1], 0), polyint(k[0]), polyint(x[0], 2, [1, 2j]), polyint([1], 3, 4), polyint([], 1), polyint(k[0], 0)
p = polyder(x[0], 0); p[0] = 1; x
polyder([1], -1)
polyint([1], 3, [1, 2])
poly([1, 2, 3]), poly(x[0].astype('f4')[:2]), poly([1j, -1j]), poly([1j, 2]), poly([]), poly([2]), poly([[2, 1], [1, 3]])
poly(x)
sort(roots([1, -6, 11, -6])), sort_complex(roots([0, 1, 2, 5, 0, 0])), roots([0, 0]), roots([3, 0]), roots([2, 1]), roots([])
roots(x)
polyfit(x[0], x[1], 2), polyfit(k[0], x.T, 1, w=abs(x[2])), *polyfit(x[0], x[1], 1, full=True), polyfit([0, 1], [1j, 2], 1)
*polyfit(x[0], x[1], 1, cov=True), *polyfit(x[0], x.T, 2, cov=True), *polyfit(x[0], x.T, 1, cov='unscaled')
polyfit(x[0], x[1], -1)
polyfit(x[0], x[1, :3], 1)
polyfit([1, 2], [1, 2], 1, cov=True)
vander(k[0]), vander(x[0], 3, True), vander(x[0].astype('f4'), 1), vander([1j, 2], 0), vander(x[0, :0], 2)
vander(x)
"""  # noqa: E501

SAMPLES = """
geomspace(1, 1000, 4), geomspace(-8, -1, 3, False), geomspace([1, 2], [[10], [30]], 3, axis=-1), geomspace(1j, 100, 5), geomspace(2, 3, 1), geomspace(2, 3, 0), geomspace(1, 9, 3, dtype='f4')
geomspace(0, 1)
trapezoid(x), trapezoid(k, dx=2, axis=0), trapezoid(x.T, k[0], axis=0), trapezoid(x, x * x), trapezoid(x[:, :1]), trapezoid(x[:, :0]), trapezoid(x[0].astype('f4')), trapezoid(x * 1j, x[0])
trapezoid(x, [1, 2, 3])
ediff1d(k.T), ediff1d(x[0], [1, 2], 3), ediff1d(5), ediff1d([], to_begin=1), ediff1d(k.astype('u1'))
ediff1d(k, 0.5)
ediff1d(k > 0)
unwrap(x * 9), unwrap(k, axis=0, period=8), unwrap(k, period=7), unwrap(x * 9, 5), unwrap([0, 180, 0, 540], period=360.0), unwrap(x[:, :0]), unwrap(k)
array_equiv(x, x), array_equiv([1, 1], [[1], [1]]), array_equiv(x, x.T), array_equiv(x, x[0]), array_equiv([], [])
a = asarray_chkfinite(x); a[0] = 1; x, asarray_chkfinite([1, 2], 'f4'), asarray_chkfinite(x[:0])
asarray_chkfinite(x / 0)
r = real_if_close(x); r[0] = 2; x, real_if_close(x + 1e-15j), real_if_close(x + 1e-13j), real_if_close(x + 1e-3j, 0.01), real_if_close([1 + 1e-15j], 2)
i0(k[0] % 9), i0(0), i0(x[:0])
i0(1j)
"""  # noqa: E501

BITS = """
packbits(k > 0), packbits(k.T, 0, 'little'), packbits(k % 2, -1), packbits(k[:0], 1), packbits(k[:, :0], 1), packbits(True)
u = k.astype('u1'); unpackbits(u), unpackbits(u.T, 0, -3), unpackbits(u, 1, 70, 'little'), unpackbits(u, count=0), unpackbits(u[:0], 1)
packbits(x)
unpackbits(k)
unpackbits(k.astype('u1'), count=-999)
*frexp(k), *frexp(k.astype('i1')), *frexp(8), spacing(k), spacing(1), *frexp(x[:0])
frexp(1j)
spacing(1j)
"""  # noqa: E501

HISTOGRAMS = """
histogram_bin_edges(x), histogram_bin_edges(k, 3, (0, 1)), histogram_bin_edges(x, [1, 2]), histogram_bin_edges([])
*histogram2d(x[0], x[1]), *histogram2d(k[0], x[1], (2, [-1, 0, 2]), weights=x[2]), *histogram2d(x[0], x[1], [-1, 0, 0.5, 1], density=True), *histogram2d([], [], 2)
*histogram2d([0, 1, nan, 2, 3], [0, 1, 1, 2, -1], 2, [[0, 2], [0, 2]]), *histogram2d(x[0].astype('f4'), x[1].astype('f4'), 1)
h, e = histogramdd(x.T, (2, 3, 1, 2), density=True); g, f = histogramdd([x[0], x[1]], 2, [None, (0, 1)]); h, *e, g, *f, histogramdd(k[0], 3)[0]
histogram2d(x[0], x[1, :3])
histogramdd(x, (2, 3))
histogramdd(x, 0)
histogramdd(x.T, 2, weights=[1])
"""  # noqa: E501


@pytest.mark.parametrize(
    "program",
    [
        line
        for text in (POLYNOMIALS, SAMPLES, BITS, HISTOGRAMS)
        for line in text.strip().splitlines()
    ],
)
def test_as_in_numpy(server, program):
    x, k = random_array((4, 7), "float64"), random_array((4, 7), "int32")
    # Fits, roots and sums of mixed signs round at the scale of their operands, which is 1 to 100.
    check(server, program, ulps=16, atol=1e-13, x=x, k=k)


@pytest.mark.parametrize("dtype", FLOATS)
def test_the_parts_of_floats_are_exact(server, dtype):
    info = np.finfo(dtype)
    powers = np.ldexp(1.0, np.arange(info.minexp - info.nmant, info.maxexp)).astype(dtype)
    beside = [np.nextafter(powers, np.array(limit, dtype)) for limit in (0, np.inf)]
    check(server, "*frexp(x), spacing(x)", x=np.concatenate([edge_values(dtype), powers, *beside]))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_i0_on_both_sides_of_its_switch(server, dtype):
    x = np.concatenate([np.linspace(-40, 40, 641), [1e-9, 19.999, 80, np.nan]]).astype(dtype)
    assert_same(server.run("i0(x)", x=x), special.i0(x.astype(float)).astype(dtype), ulps=16)
