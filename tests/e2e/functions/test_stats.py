"""scipy.stats and scipy.spatial.distance, against SciPy."""

import numpy as np
import pytest
from oracle import assert_same, check, numpy_run, random_array
from refusals import assert_refused_alike

OF_NUMBERS = """braycurtis canberra chebyshev cityblock correlation cosine euclidean hamming
    minkowski sqeuclidean"""
OF_TRUTHS = "dice jaccard rogerstanimoto russellrao sokalsneath yule"


def check_calls(server, module, calls, ulps, atol, **inputs):
    program = "".join(f"{module}.{call}, " for call in calls)
    results, expected = server.run(program, **inputs), numpy_run(program, **inputs)
    for call, result, wanted in zip(calls, results, expected, strict=True):
        assert_same(result, wanted, ulps, atol, call)


def test_distances(server):
    calls = [
        call
        for names, x in ((OF_NUMBERS, "x"), (OF_TRUTHS, "t"))
        for name in names.split()
        for call in (
            f"{name}({x}[0], {x}[1])",
            f"{name}({x}[2], {x}[3], w=w)",
            f"cdist({x}[:2], {x}, '{name}', w=w)",
            f"pdist({x}, '{name}')",
        )
    ]
    calls += """minkowski(x[0], x[1], 3, w); minkowski(x[0] * 1j, x[1], inf); pdist(x[:1])
        correlation(x[0], x[1], centered=False); seuclidean(x[0], x[1], w + 1); pdist(x, 'SE')
        mahalanobis(x[0], x[1], eye(6) + 0.1); cdist(x, x[:3] + 1, 'mahalanobis'); pdist(x[:0])
        jensenshannon(x * x, [w], 2, axis=1, keepdims=True)
        cityblock(arange(3, dtype='i1'), ones(3, 'i1')); cosine(*x[:2].astype('f4'))
        squareform(arange(10)); squareform([]); squareform(x.T @ x, checks=False)
        pdist(x, lambda u, v: u @ v); cdist(x[:2], x, lambda u, v, p: p * u[0] + v[1], p=2)
        pdist(x, out=ones(36)); cdist(x * x, [w, 0 * w, x[0]], 'js')""".replace("\n", ";").split(
        ";"
    )
    inputs = {"x": random_array((9, 6), "f8"), "t": random_array((9, 6), "bool")}
    calls = [call.strip() for call in calls]
    check_calls(server, "spatial.distance", calls, 64, 1e-14, w=np.arange(6.0), **inputs)
    check(server, "spatial.distance_matrix(x, x[:2].astype('f4'), 3)", 16, x=inputs["x"])


def test_distances_that_only_cupy_has(server):
    program = "spatial.distance.hellinger([u], u[::-1]), spatial.distance.kl_divergence([0, 1], u)"
    wanted = np.sqrt(1 - 2 * np.sqrt(0.2 * 0.8)), np.log(1 / 0.8)
    assert_same(server.run(program, u=np.array([0.2, 0.8])), wanted, 16)


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
def test_statistics(server, dtype):
    x = (1 + abs(random_array((5, 8), dtype))).astype(dtype)
    y = x.copy()
    if dtype != "int16":
        y[1, 2:4] = y[3, 3] = np.nan
    calls = [
        f"{call}, {settings})"
        for call in ("trim_mean(y, 0.25", "entropy(y", "entropy(x, y, 2", "boxcox_llf(-1.5, y")
        for settings in ("axis=0", "axis=None, keepdims=True", "axis=-1, nan_policy='omit'")
    ]
    calls += """zscore(y); zscore(y, 1, 1, 'omit'); zscore(x, (0, 1)); zscore(x * 0 + 3)
        zscore(x[:0]); zscore(x * (1 + 2j)); trim_mean(x, 0.1, (1, 0)); trim_mean(3, 0.1)
        zmap(x[0], y, None, nan_policy='omit'); zmap(2, x); trim_mean(x[:0], 0.1); entropy(x[:0])
        trim_mean(x[:4], 0.5); entropy([0, 1, 3]); entropy([-1, 3]); entropy([1, 1], [0, 1])
        boxcox_llf(0, x); boxcox_llf(500, x); boxcox_llf(1, -x)""".replace("\n", ";").split(";")
    atol = 64 * float(np.finfo("f4" if dtype == "float32" else "f8").eps)
    check_calls(server, "scipy.stats", [call.strip() for call in calls], 64, atol, x=x, y=y)


def test_bad_arguments(server):
    setup = "from scipy import stats; from scipy.spatial import distance as d; x = eye(3)"
    calls = """d.cityblock(x, x); d.minkowski(x[0], x[1], 0); d.cosine(x[0], x[1], -x[0])
        d.hamming(x[0], [1]); d.sokalsneath([0], [0]); d.pdist(x[0]); d.cdist(x, x, 3)
        d.cdist(x, x, w=[1]); d.cdist(x, x, 'se', V=[1]); d.pdist(x, 'mahalanobis')
        d.cdist(x, x, out=ones((3, 3), 'f4')); d.squareform([1, 2]); d.squareform(x)
        d.squareform(tri(3, k=-1)); d.squareform([1], 'tovector'); stats.trim_mean(x, 0.7)
        stats.entropy(x, base=0); stats.entropy(x * 1j); stats.zscore(x, nan_policy='x')
        stats.zscore([nan], nan_policy='raise')"""
    assert_refused_alike(server, setup, calls)
