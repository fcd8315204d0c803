"""Classes and the functions around them. The calls of a class make no array, so the client's are in
test_objects.py."""

_IP = """PPoly(r[:, :3], i); BPoly(r[:, :3], i); BSpline(i[::-1], r, 1)
CubicHermiteSpline(i[::-1], r, r)
PchipInterpolator(i[::-1], r); Akima1DInterpolator(i[::-1], r); CubicSpline(i[::-1], r)
make_interp_spline(i[::-1], r); make_lsq_spline(i[::-1], r, [0, 0, 3, 3], 1); interp1d(i, r)
KroghInterpolator(i, r); BarycentricInterpolator(i, r); NdBSpline((i[::-1],), r[:2], 1)
RegularGridInterpolator((i, i), r); RBFInterpolator(i[:, None], r); splder((i[::-1], r, 1))
splantider((i[::-1], r, 1)); NdPPoly(r[:, :3], (i[::-1],)); NearestNDInterpolator(r, i)
InterpolatedUnivariateSpline(i[::-1], i); LSQUnivariateSpline(i[::-1], i, [])
UnivariateSpline(i[::-1], i)"""
_FUNCTIONS = """pchip_interpolate(i[::-1], r, r); krogh_interpolate(i, r, r)
barycentric_interpolate(i, r, r); interpn((i, i), r, [1, 1.5])"""


def _qualified(text):
    return "\n".join(f"scipy.interpolate.{call}" for call in text.replace("\n", "; ").split("; "))


AGREED = {"functions/test_interpolate.py": _qualified(_FUNCTIONS)}
ELSEWHERE = {
    "functions/test_interpolate.py": _qualified(_IP),
    "functions/test_trees.py": "spatial.KDTree(r)",
    "functions/test_poly1d.py": "poly1d(v)",
    "functions/test_system_classes.py": """signal.lti(v, v); signal.dlti(v, v); signal.CZT(4)
        signal.TransferFunction(v, v); signal.ZerosPolesGain(v, v, 1); signal.ZoomFFT(4, 0.5)
        signal.StateSpace(r, r, r, r); signal.BadCoefficients()
        signal.TransferFunctionContinuous(v, v); signal.TransferFunctionDiscrete(v, v, dt=1)
        signal.ZerosPolesGainContinuous(v, v, 1); signal.ZerosPolesGainDiscrete(v, v, 1, dt=1)
        signal.StateSpaceContinuous(r, r, r, r); signal.StateSpaceDiscrete(r, r, r, r, dt=1)""",
    "test_outline.py": """object_with(poly1d); class_members(poly1d)
        method_outcome(poly1d(v), 'deriv')""",
}
