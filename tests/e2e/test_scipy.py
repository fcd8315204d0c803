"""The functions that come from SciPy, against SciPy."""

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, check, edge_values, random_array
from scipy import special

OF_ONE = ["erf", "erfc", "erfinv", "erfcinv", "ndtr", "ndtri", "gamma", "gammaln", "expit", "logit"]


def arguments(dtype):
    tiny = np.geomspace(np.finfo(dtype).tiny, 0.5, 300)
    near = np.geomspace(np.finfo(dtype).eps, 0.5, 100)
    spread = np.linspace(-8.01, 8, 400)
    values = [tiny, -tiny, 1 - near, near - 1, 0.5 + near, 2 - near, spread, [-1, -2, 30, 170, 172]]
    return np.concatenate([*values, edge_values(dtype)]).astype(dtype)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_special_functions(server, dtype):
    x = arguments(dtype)
    results = server.run(", ".join(f"special.{name}(x)" for name in OF_ONE), x=x)
    for name, result in zip(OF_ONE, results, strict=True):
        with np.errstate(all="ignore"):
            expected = getattr(special, name)(x.astype("float64")).astype(dtype)
        # SciPy's own tail is only as exact as x * x, and it overflows at subnormal arguments.
        # gammaln has zeros.
        usable = (abs(x) >= np.finfo(dtype).tiny) | (x == 0) | np.isnan(x)
        ulps = {"erfc": 64, "ndtr": 64}.get(name, 8) if dtype == "float64" else 8
        atol = np.finfo(dtype).eps * 8 if name == "gammaln" else np.finfo(dtype).tiny
        assert_same(result[usable], expected[usable], ulps, atol, name)


def test_special_dtypes_and_pairs(server):
    x, y = edge_values("float64")[:, None], edge_values("float64")
    check(server, "special.xlogy(x, y), special.xlog1py(x, y)", 4, 1e-320, x=x, y=y)
    check(
        server,
        "special.gamma(arange(1, 20)), special.erf(1), special.xlogy(f, f)",
        8,
        f=y[:5].astype("f4"),
    )
    with pytest.raises(ApiError, match="TypeError.*complex"):
        server.run("special.erf(1j)")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_logsumexp_and_softmax(server, dtype):
    x = (random_array((3, 4, 50), dtype) * 30 + 500).astype(dtype)
    calls = [f"special.logsumexp(x, {rest})" for rest in ("None", "1", "(0, 2), keepdims=True")]
    calls += ["special.logsumexp(x, -1, b=abs(x[0]) * (x[0] > 490))"]
    calls += ["special.softmax(x)", "special.softmax(x.T, axis=0)"]
    check(server, ", ".join(calls), 8, np.finfo(dtype).tiny, x=x)
    exact = special.log_softmax(x.astype(np.longdouble), axis=2).astype(dtype)
    assert_same(server.run("special.log_softmax(x, axis=2)", x=x), exact, 16, 1e-18)
    rows = np.array([[0, -40], [-np.inf, -np.inf], [np.inf, 1], [np.nan, 1], [3, 3]], dtype)
    check(server, "special.logsumexp(x, axis=1), special.logsumexp(x[:, :0], axis=1)", 4, x=rows)
