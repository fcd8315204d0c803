# Written by tests/stubs.py from the server's table.
from typing import Any

def CubicHermiteSpline(x: Any, y: Any, dydx: Any, axis: Any = 0, extrapolate: Any = None) -> Any:
    """The cubic pieces with these values and slopes."""

def PchipInterpolator(x: Any, y: Any, axis: Any = 0, extrapolate: Any = None) -> Any:
    """Cubic pieces that rise and fall only where the points do."""

def pchip_interpolate(xi: Any, yi: Any, x: Any, der: Any = 0, axis: Any = 0) -> Any:
    """The values of that interpolator at x, or those of one or several derivatives."""

def Akima1DInterpolator(
    x: Any, y: Any, axis: Any = 0, *, method: Any = "akima", extrapolate: Any = None
) -> Any:
    """Cubic pieces whose slopes follow the straighter side of each point."""

def CubicSpline(
    x: Any, y: Any, axis: Any = 0, bc_type: Any = "not-a-knot", extrapolate: Any = None
) -> Any:
    """The cubic pieces through the points that have two continuous derivatives."""

def make_interp_spline(
    x: Any,
    y: Any,
    k: Any = 3,
    t: Any = None,
    bc_type: Any = None,
    axis: Any = 0,
    check_finite: Any = True,
) -> Any:
    """The BSpline of degree k through the points."""

def make_lsq_spline(
    x: Any,
    y: Any,
    t: Any,
    k: Any = 3,
    w: Any = None,
    axis: Any = 0,
    check_finite: Any = True,
    *,
    method: Any = "qr",
) -> Any:
    """The BSpline with the knots t that is nearest to the points in weighted least
    squares."""

def RegularGridInterpolator(
    points: Any,
    values: Any,
    method: Any = "linear",
    bounds_error: Any = True,
    fill_value: Any = ...,
) -> Any:
    """Interpolates values on a grid, whose lines need not be evenly spaced."""

def interpn(
    points: Any,
    values: Any,
    xi: Any,
    method: Any = "linear",
    bounds_error: Any = True,
    fill_value: Any = ...,
) -> Any:
    """The values of such an interpolator at xi."""

def interp1d(
    x: Any,
    y: Any,
    kind: Any = "linear",
    axis: Any = -1,
    copy: Any = True,
    bounds_error: Any = None,
    fill_value: Any = ...,
    assume_sorted: Any = False,
) -> Any:
    """A function through the points: linear, by a neighbour, or a spline."""

def PPoly(c: Any, x: Any, extrapolate: Any = None, axis: Any = 0) -> Any:
    """A piecewise polynomial in powers of the distance from each piece's start, the
    highest first."""

def BPoly(c: Any, x: Any, extrapolate: Any = None, axis: Any = 0) -> Any:
    """A piecewise polynomial in the Bernstein basis."""

def KroghInterpolator(xi: Any, yi: Any, axis: Any = 0) -> Any:
    """The polynomial through the points. The values at a repeated xi are its derivatives."""

def krogh_interpolate(xi: Any, yi: Any, x: Any, der: Any = 0, axis: Any = 0) -> Any:
    """Its values at x, or those of one or several derivatives."""

def BarycentricInterpolator(
    xi: Any, yi: Any = None, axis: Any = 0, *, wi: Any = None, rng: Any = None
) -> Any:
    """The polynomial through the points, in a form that is stable at high degrees."""

def barycentric_interpolate(
    xi: Any, yi: Any, x: Any, axis: Any = 0, *, der: Any = 0, rng: Any = None
) -> Any:
    """Its values at x, or those of one or several derivatives."""

def NdBSpline(t: Any, c: Any, k: Any, *, extrapolate: Any = None) -> Any:
    """A product of splines along several axes, with a vector of knots for each."""

def NdPPoly(c: Any, x: Any, extrapolate: Any = None) -> Any:
    """A piecewise polynomial on a grid. c has an axis of powers for each of the grid's,
    and then one of pieces for each."""

def RBFInterpolator(
    y: Any,
    d: Any,
    neighbors: Any = None,
    smoothing: Any = 0.0,
    kernel: Any = "thin_plate_spline",
    epsilon: Any = None,
    degree: Any = None,
) -> Any:
    """Interpolates scattered values by radial basis functions and a polynomial."""

def NearestNDInterpolator(x: Any, y: Any, rescale: Any = False, tree_options: Any = None) -> Any:
    """Gives each point the value of the nearest scattered one."""

def BSpline(t: Any, c: Any, k: Any, extrapolate: Any = True, axis: Any = 0) -> Any:
    """A spline of degree k with the knots t, as a sum of B-splines."""

def splder(tck: Any, n: Any = 1) -> Any:
    """The n-th derivative of a BSpline, or of its knots, coefficients and degree."""

def splantider(tck: Any, n: Any = 1) -> Any:
    """The n-th integral, likewise."""

def UnivariateSpline(
    x: Any,
    y: Any,
    w: Any = None,
    bbox: Any = (None, None),
    k: Any = 3,
    s: Any = None,
    ext: Any = 0,
    check_finite: Any = False,
) -> Any:
    """A smooth spline of degree k whose weighted squares of the differences from the
    points add up to s, by default their number."""

def InterpolatedUnivariateSpline(
    x: Any,
    y: Any,
    w: Any = None,
    bbox: Any = (None, None),
    k: Any = 3,
    ext: Any = 0,
    check_finite: Any = False,
) -> Any:
    """The spline of degree k through the points."""

def LSQUnivariateSpline(
    x: Any,
    y: Any,
    t: Any,
    w: Any = None,
    bbox: Any = (None, None),
    k: Any = 3,
    ext: Any = 0,
    check_finite: Any = False,
) -> Any:
    """The spline with the inner knots t that is nearest to the points in weighted least
    squares."""
