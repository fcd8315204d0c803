"""Where rounding, NaN or a limit of a dtype decides the result."""

import itertools
import warnings

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, check, edge_values, random_array
from scipy import stats
from standin import standin_server

COUNT = 20000

# With ordinary parameters, which each test replaces one at a time.
LAWS = {
    **dict.fromkeys(["normal", "lognormal", "laplace", "logistic", "gumbel"], (1, 2)),
    **dict.fromkeys(["uniform", "gamma", "beta", "f"], (1, 2)),
    **dict.fromkeys(["exponential", "rayleigh", "weibull", "pareto", "chisquare"], (2,)),
    **dict.fromkeys(["standard_gamma", "standard_t", "poisson"], (2,)),
    "triangular": (0, 1, 2),
    "geometric": (0.5,),
    "negative_binomial": (3, 0.5),
}


def kinds_of(sample):
    """Which of NaN, the infinities and finite values make up a tenth of the sample or more."""
    masks = np.isnan(sample), sample == np.inf, sample == -np.inf, np.isfinite(sample)
    return [bool(mask.mean() > 0.1) for mask in masks]


@pytest.mark.parametrize("name", LAWS)
def test_a_parameter_that_is_not_finite(server, name):
    for place, value in itertools.product(range(len(LAWS[name])), (np.nan, np.inf, -np.inf)):
        parameters = [*LAWS[name][:place], value, *LAWS[name][place + 1 :]]
        for spelling in ("{}", "full(400, {})"):
            program = f"random.{name}({', '.join(map(spelling.format, parameters))}, 400, seed=1)"
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    expected = getattr(np.random.default_rng(1), name)(*parameters, 400)
            except (ValueError, OverflowError):
                with pytest.raises(ApiError, match="^400"):
                    server.run(program)
            else:
                assert kinds_of(server.run(program)) == kinds_of(expected), program


@pytest.mark.parametrize(
    ("call", "mean", "deviation"),
    [
        *((f"gamma({shape}", shape, shape**0.5) for shape in (1e19, 1e21, 1e25, 1e28)),
        ("chisquare(1e27", 1e27, 2e27**0.5),
        ("beta(1e26, 3e26", 0.25, (0.1875 / 4e26) ** 0.5),
        ("beta(1e10, 1e200", 1e-190, 1e-195),
        ("f(1e26, 1e26", 1, 2e-13),
        ("standard_t(1e300", 0, 1),
        ("poisson(9e18", 9e18, 3e9),
        ("binomial(2**62, 0.25", 2**60, (3 * 2**58) ** 0.5),
        ("negative_binomial(1e25, 1 - 2.0**-40", 1e25 / (2**40 - 1), (1e25 / 2**40) ** 0.5),
    ],
)
def test_a_huge_parameter_keeps_the_spread(server, call, mean, deviation):
    scores = (server.run(f"random.{call}, size={COUNT}, seed=3)") - mean) / deviation
    assert abs(scores.mean()) < 0.05 and abs(scores.std() - 1) < 0.05


@pytest.mark.parametrize("tiny", [1e-30, 1e-305, 1e-310, 5e-324])
def test_tiny_shapes_keep_their_odds(server, tiny):
    beta, shares = server.run(
        f"random.beta({tiny}, 3 * {tiny}, {COUNT}, seed=4), "
        f"random.dirichlet([{tiny}, 2 * {tiny}, {tiny}], {COUNT}, seed=4)"
    )
    assert set(beta) == set(shares.flat) == {0, 1}
    np.testing.assert_allclose([beta.mean(), *shares.mean(0)], [0.25, 0.25, 0.5, 0.25], atol=0.02)


def test_counts_beyond_float64(server):
    assert server.run("random.binomial(2**62 + 1, 1.0)") == 2**62 + 1
    failures = 2**55 + 1 - server.run(f"random.binomial(2**55 + 1, 1 - 2.0**-53, {COUNT}, seed=5)")
    assert abs(failures.mean() - 4) < 0.1 and abs((failures == 3).mean() - 0.195) < 0.02
    assert server.run("random.geometric(1e-300)") == 2**63 - 1


@pytest.mark.parametrize(
    "call",
    [
        "poisson(1000, 5, dtype='int8')",
        "multinomial(1000, [0.5, 0.5], dtype='uint8')",
        "uniform(-1e308, 1e308)",
        "integers(0, array([5, nan]))",
        "integers(array([1e30]))",
    ],
)
def test_a_draw_that_cannot_be_represented_is_refused(server, call):
    with pytest.raises(ApiError, match="^400"):
        server.run(f"random.{call}")


@pytest.mark.parametrize("signed", ["int8", "int64"])
def test_membership_across_signs(server, signed):
    near = [2**53 + 1, 2**62, 2**62 + 1]
    u = np.array([*edge_values("uint64").tolist(), 2**63, *near[1:]], "uint64")
    s = np.append(edge_values(signed), np.array(near[:2] * (signed == "int64"), signed))
    expected = [[int(value) in b.tolist() for value in a] for a, b in ((u, s), (s, u))]
    found = server.run("isin(u, s), ~isin(s, u, invert=True)", u=u, s=s)
    assert [part.tolist() for part in found] == expected


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int16"])
@pytest.mark.parametrize(
    "call",
    [
        "histogram(x, 100, (x.min(), x.max()))",
        "histogram(x, 100, (0, x.max()))",
        "histogram(x, 100, array([x[10], x[90]]))",
        "histogram(x, 70, (0.1, 4.3))",
        "histogram(x, 7, (float32(0.1), float32(4.3)))",
        "histogram(x[33:34], 5)",
        "histogram(x[:0], 3)",
        "histogram(x, 'auto', (x[5], x[80]))",
        *(f"histogram(x, '{rule}')" for rule in ("sturges", "sqrt", "fd")),
        "histogram(x, 3, (1e16, 1e16 + 2))",
        "histogram(x, 5000)[0]",
        "histogram2d(x, x[::-1], 20, [(x.min(), x.max()), (0, 5)])",
        "digitize(x, [1, 2, nan]), digitize(x, [nan, 2, 1])",
    ],
)
def test_bin_edges(server, call, dtype):
    check(server, call, x=(np.arange(101) / 20).astype(dtype))


@pytest.mark.parametrize("edges", ["[1, nan, 2]", "[2, 1, nan]", "[nan, 1, 2]"])
@pytest.mark.parametrize("name", ["digitize", "histogram"])
def test_edges_that_nan_leaves_without_an_order_are_refused(server, name, edges):
    with pytest.raises(ApiError, match="^400.*NaN"):
        server.run(f"{name}(arange(4), {edges})")


def test_edges_without_a_direction_are_refused(server):
    with pytest.raises(ApiError, match="^400.*NaN"):
        server.run("digitize(arange(4), [1, nan])")


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int16"])
def test_filters_truncate_as_scipy_does(server, dtype):
    # Where the image is flat, a sum lies within a rounding error of a whole number.
    x = np.kron(random_array((3, 4), dtype), np.ones((9, 8), dtype))
    calls = [
        *(f"ndimage.gaussian_filter(x, {sigma})" for sigma in (0.5, 1, 1.3)),
        "ndimage.correlate(x, full((3, 3), 1 / 9))",
        "ndimage.convolve(x, [[0.1, 0.2], [0.3, 0.4]], mode='constant', cval=1)",
        "ndimage.uniform_filter(x, 3), ndimage.uniform_filter(x, (2, 7))",
        "ndimage.correlate(x / 2, [[0.5, 0.5]], output=bool)",
    ]
    check(server, ", ".join(calls), x=x)


@pytest.mark.parametrize("mode", ["reflect", "symmetric"])
def test_odd_reflection(server, mode):
    for dtype, widths in itertools.product(("f4", "u1"), (2, 11, ((0, 3), (9, 1)))):
        call = f"pad(x, {widths}, '{mode}', reflect_type='odd')"
        for shape in ((3, 4), (1, 2)):
            check(server, call, x=random_array(shape, dtype))


@pytest.mark.parametrize(
    "key",
    [
        "0:1:n * 1j",
        "0:1:n * 1j, :n",
        "x[0]:x[1]:4j",
        "x[0]:x[1]:4j, 0:1:0.25",
        "x[0]:x[1]:x[0], n:9",
        "0:1:1j, 2:3:2.9j",
    ],
)
def test_grids_between_computed_bounds(server, key):
    program = f"n = arange(5)[3]; x = array([0.7, 4], 'f4'); mgrid[{key}], ogrid[{key}], r_[{key}]"
    check(server, program.replace(f"ogrid[{key}]", f"*ogrid[{key},]"), 1)


def test_a_small_sample_is_uniform(server):
    for count in (10**10, 2**62):
        sample = server.run(f"random.choice({count}, {COUNT}, replace=False, seed=6)")
        assert len(set(sample)) == COUNT and sample.min() >= 0 and sample.max() < count
        assert stats.kstest(sample / count, "uniform").pvalue > 1e-4


@pytest.mark.parametrize(
    ("count", "size"), [(65536, 1), (65536, 1024), (100003, 17), (2**22, 2**16)]
)
def test_a_small_sample_begins_the_permutation(server, count, size):
    for seed in range(3):
        sample, order = server.run(
            f"random.choice({count}, {size}, replace=False, seed={seed}), "
            f"random.permutation({count}, seed={seed})[:{size}]"
        )
        assert sample.tolist() == order.tolist()


def test_a_large_permutation_keeps_its_seeded_order(server):
    program = "p = random.permutation(2**22 + 5, seed=1); k = arange(p.size)\n"
    assert server.run(program + "all(sort(p) == k), sum(p * k % 1000003)") == (True, 2097502484635)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize(
    "method", ["lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf"]
)
def test_a_narrow_quantile_chooses_numpys_element(server, dtype, method):
    for count in (10, 11, 101):
        x, q = np.arange(count) * 2.0, np.arange(0, 101, 5, dtype)
        program = f"quantile(x, q / 100, method='{method}'), percentile(x, q, method='{method}')"
        check(server, program, x=x, q=q)


def test_points_that_nan_leaves_without_an_order_are_refused(server):
    check(server, "interp([0.5, 3], [0, 1, nan], [1, 2, 3])")
    with pytest.raises(ApiError, match="^400.*NaN"):
        server.run("interp([0.5, 1.5], [0, nan, 2], [1, 2, 3])")


def test_whole_comparisons_give_python_bools(server):
    check(server, "x = arange(3); allclose(x, x) + array_equal(x, x) + array_equiv(x, x)")


def test_a_filter_of_integers_with_very_many_weights(server):
    x = random_array(70, "uint8")
    check(server, "ndimage.correlate(x, arange(5001) % 3 / 5000, mode='wrap')", x=x)
    assert server.run("ndimage.correlate(ones(9, int), ones(70000))").tolist() == [70000] * 9
    with pytest.raises(ApiError, match="output=float64"):
        server.run("ndimage.correlate(x, full(70000, 1 / 70000))", x=x)


@pytest.mark.slow
@pytest.mark.one_build
def test_the_device_code_agrees_on_the_stand_in(server):
    program = (
        "random.choice(70000, 9, replace=False, seed=1), random.gamma([nan, 1e25, 2], seed=2), "
        "random.beta(1e-310, 3e-310, 9, seed=3)"
    )
    with standin_server() as standin:
        assert_same(standin.run(program), server.run(program), 64)
