"""NumPy's less common functions."""

JUDGED = """
piecewise(x, [x == 1, x.real < 0], [negative if x.dtype != bool else 0, 1, square])
apply_along_axis(sort, 0, x); apply_over_axes(sum, x, [0, 1]); fromfunction(add, (2, 2), dtype=x.dtype)
mask_indices(len(x), triu, 1); require(x, requirements='FW')
polynomial.polynomial.polyval(x, v); polynomial.polynomial.polyvalfromroots(x, v)
polynomial.polynomial.polyvander(x, 2); polynomial.polynomial.polycompanion(v)
polynomial.polyutils.as_series(x); polynomial.polyutils.trimseq(v); polynomial.polyutils.trimcoef(v, 1)
"""  # noqa: E501

ELSEWHERE = {
    "functions/test_numpy_rest.py": """common_type(x); min_scalar_type(3); base_repr(5)
        binary_repr(5)""",
    "test_distributions.py": """random.permuted(x); random.random_integers(3)
        random.tomaxint(); random.zipf(2); random.logseries(0.5)
        random.multivariate_hypergeometric(i, 2)""",
}
