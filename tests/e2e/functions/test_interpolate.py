"""scipy.interpolate beside SciPy, within 1e-10 of the size of the results."""

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, numpy_run

SETUP = """ip = scipy.interpolate
y0, z, both = y[:, 0, 0], y[:, 0, 0] + 1j * y[:, 1, 0], y.transpose(1, 0, 2)
ring = concatenate([y[:-1], y[:1]]); inside = q[(q >= x[0]) & (q <= x[-1])]
t = concatenate([[x[0]] * 3, x, [x[-1]] * 3]); c = y[:8].reshape(4, 2, 6).repeat(4, 1)
def all_of(p): return (p(q), p(q, 1), p(q, 2, False), p(q, 0, 'periodic'), p(q[0]), p(q[:0]),
    p.derivative(2)(q), p.antiderivative(2)(q), p.integrate(0.3, 7.5), p.integrate(20, -3),
    p.integrate(-3, 5, False), p.integrate(-13, 25, 'periodic'))
cells = g.reshape(3, 3, 2, 3, 2)
def old_style(s): return (s(q[:-1]), s(q[:-1], 1, 'zeros'), s(q[:-1], ext=3), s.get_knots(), s.get_coeffs(),
    s.get_residual(), s.integral(-1, 5), s.derivatives(x[2] + 0.1), s.derivative()(inside),
    s.antiderivative(2)(inside))
def extended(p, *parts):
    for part in parts: p.extend(*part)
    return p.c, p.x
"""
AREAS = {
    "pieces": """
all_of(ip.PPoly(c, x)); all_of(ip.BPoly(c, x)); all_of(ip.PPoly(c[..., 0] * 1j, x))
all_of(ip.BPoly(c.transpose(2, 0, 1), x, 'periodic', 1)); ip.PPoly(c, x[::-1]).antiderivative()(q)
ip.BPoly(c, x[::-1])(q, 1); ip.PPoly(c, x[::-1], False)(q); ip.PPoly(c[:1], x)(q, 3)
ip.PPoly(c, x).derivative(5).c; ip.PPoly(c, x).derivative(-1).c; ip.BPoly(c, x).derivative(4).c
ip.PPoly.from_bernstein_basis(ip.BPoly(c, x)).c; ip.BPoly.from_power_basis(ip.PPoly(c, x)).c
ip.PPoly.from_spline(ip.make_interp_spline(x, y0))(q); ip.PPoly.from_spline((t, arange(11.), 3)).c
ip.BPoly.from_derivatives(x, y[:, :, 0]).c; ip.BPoly.from_derivatives(x, y, 2).c
ip.BPoly.from_derivatives([0, 1, 3], [[1], [2, 3, 4], [0, 1]]).c
ip.BPoly.from_derivatives([0, 1, 3], [[1, 5], [2, 3, 4], [0, 1]], [1, 3]).c
extended(ip.PPoly(c, x), (c[:2, :2], x[-1] + array([1, 2])), (c[:, :1], x[:1] - 1))
extended(ip.BPoly(c[:2], x[::-1]), (c[:, :2], x[0] - array([1, 2])))
ip.CubicSpline(x, y0).roots(extrapolate=False); sort(ip.CubicSpline(x, y0).solve(0.4))
sort(ip.PPoly(c[..., 0], x).roots()); sort(ip.PPoly(c[..., 1], x[::-1]).roots(False))
ip.PPoly([[1, 0, 1], [-1, 0, 0]], [0, 1, 2, 3]).roots(); ip.PPoly([[1.], [0], [1]], [0, 1]).roots()
ip.CubicSpline(arange(5), [0, 1, 0, -1, 0]).roots(extrapolate=False)
""",
    "cubics": """
ip.CubicSpline(x, y).c; ip.CubicSpline(x, both, 1, 'natural')(q); ip.CubicSpline(x, z, 0, 'clamped').c
ip.CubicSpline(x, y0, bc_type=((2, 1.5), (1, -1))).c; ip.CubicSpline(x, ring, bc_type='periodic')(q)
tuple([ip.CubicSpline(x[:n], y[:n], 0, kind).c for n in (2, 3, 4) for kind in ('not-a-knot', 'natural', ('not-a-knot', 'clamped'))])
tuple([ip.CubicSpline(x[:n], [1, 3, 2][:n - 1] + [1], 0, 'periodic').c for n in (2, 3, 4)])
ip.CubicHermiteSpline(x, both, both[::-1], 1).c; ip.PchipInterpolator(x, y).c
ip.PchipInterpolator(arange(6), [0, 0, 1, 1, 5, 4]).c; ip.PchipInterpolator(x[:2], y[:2]).c
tuple(ip.pchip_interpolate(x, y0, q, [0, 2])); ip.Akima1DInterpolator(x, y)(q)
ip.Akima1DInterpolator(x, both, 1, method='makima', extrapolate=True)(q)
ip.Akima1DInterpolator(arange(8), [0, 1, 2, 3, 3, 3, 3, 9]).c; ip.Akima1DInterpolator(x[:2], y[:2]).c
""",
    "splines": """
all_of(ip.BSpline(t, y0.repeat(2)[:11], 3)); all_of(ip.make_interp_spline(x, both, 4, axis=1))
ip.BSpline(t, arange(11), 3, False)(q, 4); ip.BSpline.basis_element([0, 1, 1, 4])(q)
ip.splder((t, arange(15.) ** 2, 3), 2); ip.splantider((t, arange(15.), 3), 2)
ip.splder(ip.BSpline(t, arange(11.), 3))(q); ip.splantider(ip.BSpline(t, arange(11.), 3))(q)
tuple([ip.make_interp_spline(x, z, k).tck for k in range(7)])
tuple([ip.make_interp_spline(x, ring, k, bc_type='periodic')(q) for k in range(1, 6)])
ip.make_interp_spline(x, y, bc_type='natural').c; ip.make_interp_spline(x, y0, 2, bc_type=(None, [(1, 2.)])).c
ip.make_interp_spline(x, y0, 5, bc_type=([(1, 1.), (2, 0.)], [(1, 0.), (3, 2.)])).c
ip.make_lsq_spline(x, y, concatenate([t[:4], x[4:5], t[-4:]]), w=x + 1).c
old_style(ip.InterpolatedUnivariateSpline(x, y0, k=4, bbox=[0, None])); ip.InterpolatedUnivariateSpline(x, y0).roots()
old_style(ip.LSQUnivariateSpline(x, y0, x[4:5], x + 1))
ip.make_lsq_spline(x, z, x[[0, 0, 3, -1, -1]], 1, method='norm-eq').c
""",
    "long systems": """
ip.CubicSpline(long, sin(long)).c; ip.CubicSpline(long, append(sin(long[:-1]), sin(long[0])), 0, 'periodic').c
tuple([ip.make_interp_spline(long, exp(1j * long), k).c for k in (2, 3, 7)])
ip.make_interp_spline(long, cos(long), 5, bc_type=([(1, 1.), (2, 0.)], [(1, 0.), (2, 0.)])).c
tuple([ip.make_interp_spline(long, append(sin(long[:-1]), sin(long[0])), k, bc_type='periodic')(q) for k in (2, 3, 5)])
ip.make_lsq_spline(long, sin(long), concatenate([[long[0]] * 4, long[4:-4:2], [long[-1]] * 4])).c
""",
    "lines": """
tuple([ip.interp1d(x[::-1], both, kind, 1, fill_value='extrapolate')(q[:-1]) for kind in 'linear nearest nearest-up previous next zero slinear quadratic cubic'.split() + [4]])
ip.interp1d(x, y, axis=0, bounds_error=False, fill_value=(y[0], 7))(q); ip.interp1d(x, z)(inside[0])
ip.interp1d([0, 1, 2], [1, 5, 2], 'nearest')([0.5, 1.5]); ip.interp1d([0, 1, 2], [1, 5, 2], 'nearest-up')([0.5, 1.5])
ip.interp1d(x, y0.astype('f4'), 'next')(inside); ip.interp1d([1], [3.], bounds_error=False)([0, 1])
ip.KroghInterpolator(x[:5], both[:, :5], 1).derivatives(inside[:4].reshape(2, 2))
ip.KroghInterpolator([0, 0, 0, 1, 2, 2], z[:6])(inside); ip.krogh_interpolate(x[:4], y0[:4], inside, [0, 2])
ip.BarycentricInterpolator(x, y)(append(inside, x[2])); ip.BarycentricInterpolator(x[:5], y0[:5]).derivatives(inside, 3)
ip.barycentric_interpolate(x, both, inside, 1, der=1)
""",
    "several axes": """
tuple([ip.RegularGridInterpolator((x, x[5::-1]), g, method, False, None)(p[:-1]) for method in ('linear', 'nearest', 'pchip')])
tuple([ip.interpn((x, x[:6]), g[..., 0] * 1j, p, method, False, 3) for method in ('linear', 'nearest')])
ip.RegularGridInterpolator((x, x[:6]), g.astype('f4'), 'nearest')((x[:2, None], x[1:4]))
ip.RegularGridInterpolator((x, x[:1]), g[:, :1])([[2., x[0]]]); ip.interpn((x,), y, inside)
ip.interpn((x, x[:6]), g[..., 0], p[:-1], 'splinef2d', False, 0)
ip.NdBSpline((t[1:-1], t[:9]), y0.repeat(10)[:60].reshape(10, 6), 2)(p, nu=(1, 0))
ip.NdBSpline((t[3:-1], t[2:10]), g, (1, 1), extrapolate=False)(p)
tuple([ip.RBFInterpolator(g[:, 0], y, kernel=kernel, epsilon=2)(p[:-1]) for kernel in 'linear thin_plate_spline cubic quintic multiquadric inverse_multiquadric inverse_quadratic gaussian'.split()])
tuple([ip.NdPPoly(cells, (x[:3], x[:4]))(p[:-1], nu, goes_on) for nu in (None, (1, 2)) for goes_on in (True, False)])
ip.NdPPoly(cells, (x[:3], x[:4])).antiderivative((1, 2)).c; ip.NdPPoly(cells, (x[:3], x[:4])).integrate([(1, 2), (0, 3)])
ip.NdPPoly(cells, (x[:3], x[:4])).integrate_1d(1, 2, 1).c; ip.NearestNDInterpolator(g[:, 0], y)(p[:-1])
ip.NearestNDInterpolator((x, y0), z, True)(q[:5, None], q[:4], distance_upper_bound=0.3)
ip.RBFInterpolator(g[:, 0], z, 6, x / 9)(p[:-1]); ip.RBFInterpolator(x[:, None], y0, None, 1, 'gaussian', 1, -1)(p[:0, :1])
""",
}
REFUSED = """
ip.PPoly(c, x[:-1]); ip.PPoly(c, y0); ip.PPoly(c, x)(q, -1); ip.PPoly(c * 1j, x).roots()
ip.PPoly(c, x).extend(c[:, :1], x[3:4]); ip.BPoly.from_power_basis(1); ip.CubicSpline(x[::-1], y)
ip.CubicSpline(x, y, bc_type='periodic'); ip.CubicSpline(x, y + inf); ip.CubicSpline(x, y, 0, 'odd')
ip.CubicSpline(x, y0, bc_type=((3, 0), 'natural')); ip.PchipInterpolator(x, z); ip.BSpline(t, y0, 3)
ip.BSpline(t[::-1], t, 3); ip.BSpline(t, t, 3).derivative(4); ip.make_interp_spline(x[:3], y[:3])
ip.make_interp_spline(x, y0, bc_type=([(1, 0)], None)); ip.make_interp_spline(x // 3, y)
ip.make_lsq_spline(x, y, t + 1); ip.interp1d(x, y0)(q); ip.InterpolatedUnivariateSpline(x, y0, ext=2)(q); ip.interp1d(x, y0, 'odd')
ip.UnivariateSpline(x, y0, s=-1); ip.UnivariateSpline(x[::-1], y0)
ip.interp1d(x, y0, bounds_error=True, fill_value='extrapolate'); ip.interpn((x, x[:6]), g, p)
ip.interpn((x, x), g, p); ip.interpn((y0, x[:6]), g, p); ip.interpn((x, x[:6]), g, y[0, :1, :1])
ip.RBFInterpolator(g[:, 0], y, kernel='gaussian'); ip.RBFInterpolator(g[:2, 0], y[:2])
ip.RBFInterpolator(ones((9, 2)), y); ip.BarycentricInterpolator([0, 1, 1], [1, 2, 3])
"""


def split(text):
    return [call for line in text.strip().splitlines() for call in line.split("; ")]


@pytest.fixture(scope="module")
def inputs():
    draw = np.random.default_rng(5)
    x = np.cumsum(draw.uniform(0.5, 1.5, 9))
    q = np.concatenate([draw.uniform(-1, 11, 9), x[[0, 3, -1]], [np.nan]])
    return {
        "x": x,
        "q": q,
        "y": draw.normal(size=(9, 3, 2)),
        "g": draw.normal(size=(9, 6, 2)),
        "p": np.stack([q, np.append(draw.uniform(0, 7, 12), 2)], 1),
        "long": np.cumsum(draw.uniform(0.01, 0.1, 301)),
    }


def flatten(call):
    return f"""def leaves(v): return [e for i in v for e in leaves(i)] if isinstance(v, tuple) else [v]
tuple(leaves(({call},)))"""


def compare(found, wanted, label):
    for number, (ours, theirs) in enumerate(zip(found, wanted, strict=True)):
        size = np.max(np.abs(theirs), initial=1, where=np.isfinite(theirs))
        assert_same(ours, theirs, 0, 1e-10 * size, f"{label}, part {number}")


@pytest.mark.parametrize("area", AREAS)
def test_values(server, inputs, area):
    for call in split(AREAS[area]):
        program = SETUP + flatten(call)
        compare(server.run(program, **inputs), numpy_run(program, **inputs), call)


def test_grid_splines_are_solved_exactly(server, inputs):
    """SciPy's default solver stops at 1e-6."""
    call = """tuple([ip.RegularGridInterpolator((x, x[:6]), g, method, False{})(p, nu=nu)
        for method in ('slinear', 'cubic', 'quintic') for nu in (None, (1, 1))])"""
    exact = call.format(", solver=scipy.sparse.linalg.spsolve")
    found = server.run(SETUP + call.format(""), **inputs)
    compare(found, numpy_run(SETUP + exact, **inputs), "grid splines")


def test_added_points_count_as_if_they_had_been_there(server, inputs):
    """SciPy's add_xi does not give that."""
    grown = """p = ip.BarycentricInterpolator(x[:4], y[:4]); p.add_xi(x[4:], y[4:]); first = p(inside)
p.set_yi(both, 1)
first, p(inside)"""
    whole = (
        "ip.barycentric_interpolate(x, y, inside), ip.barycentric_interpolate(x, both, inside, 1)"
    )
    compare(server.run(SETUP + grown, **inputs), numpy_run(SETUP + whole, **inputs), "add_xi")


def test_bad_arguments_raise_what_scipy_does(server, inputs):
    for call in split(REFUSED):
        with pytest.raises((ValueError, TypeError, NotImplementedError)) as theirs:
            numpy_run(SETUP + call, **inputs)
        with pytest.raises(ApiError) as ours:
            server.run(f"{SETUP}made = {call}\nmade if isinstance(made, ndarray) else 0", **inputs)
        assert ours.value.type == theirs.type.__name__, f"{call}: {ours.value}"


@pytest.mark.parametrize(
    ("count", "k", "share"), [(40, 1, 1), (200, 3, 0.7), (30, 5, 1e-6), (30, 2, 1e4)]
)
def test_a_smoothing_spline(server, count, k, share):
    """SciPy stops when its residual is within a thousandth of s."""
    random, s = np.random.default_rng(0), count * share
    x, w = np.sort(random.uniform(0, 9, count)), random.uniform(5, 15, count)
    y = np.sin(2 * x) + random.normal(size=count) / w
    program = f"""f = scipy.interpolate.UnivariateSpline(x, y, w, k={k}, s={s})
made = f.get_knots(), f.get_residual(), f(x)
f.set_smoothing_factor(0)
*made, f(x)"""
    knots, residual, values, through = server.run(program, x=x, y=y, w=w)
    wanted = numpy_run(program, x=x, y=y, w=w)
    np.testing.assert_array_equal(knots, wanted[0])
    np.testing.assert_allclose(residual, wanted[1], 1.25e-3)
    assert np.sum((w * (values - wanted[2])) ** 2) <= 1e-4 * s
    np.testing.assert_allclose(through, y, 0, 1e-10)


def test_the_legacy_methods_of_a_grid(server):
    x = np.arange(6.0)
    grid = "(x, x), cos(outer(x, x)), 'cubic_legacy'"
    program = f"scipy.interpolate.RegularGridInterpolator({grid})([1.5, 2.2])"
    assert_same(server.run(program, x=x), numpy_run(program, x=x), 0, 1e-12)


def test_the_design_matrix_of_a_product(server):
    program = """t, points = (arange(8.0), arange(5.0)), [[2.5, 1], [6, 2.2], [3, 3]]
scipy.interpolate.NdBSpline.design_matrix(points, t, (2, 1)).toarray()"""
    assert_same(server.run(program), numpy_run(program), 0, 1e-14)
