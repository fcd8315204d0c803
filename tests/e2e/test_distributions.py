"""The distributions follow their laws, by SciPy's tests, and their seeded streams never change."""

import warnings

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same
from scipy import stats
from standin import standin_server

COUNT = 50000
LEAST_P = 1e-4  # the seeds are fixed, so a pass is for good

CONTINUOUS = {
    "uniform(-2, 5": stats.uniform(-2, 7),
    "normal(3, 0.5": stats.norm(3, 0.5),
    "lognormal(1, 0.5": stats.lognorm(0.5, scale=np.e),
    "exponential(4": stats.expon(scale=4),
    "standard_exponential(": stats.expon(),
    "laplace(1, 2": stats.laplace(1, 2),
    "logistic(1, 2": stats.logistic(1, 2),
    "gumbel(1, 2": stats.gumbel_r(1, 2),
    "rayleigh(3": stats.rayleigh(scale=3),
    "weibull(1.5": stats.weibull_min(1.5),
    "pareto(3": stats.lomax(3),
    "standard_cauchy(": stats.cauchy(),
    "gamma(0.2, 3": stats.gamma(0.2, scale=3),
    "gamma(1": stats.gamma(1),
    "standard_gamma(7.5": stats.gamma(7.5),
    "standard_gamma(1e8": stats.gamma(1e8),
    "beta(2, 5": stats.beta(2, 5),
    "beta(0.1, 3": stats.beta(0.1, 3),
    "chisquare(3": stats.chi2(3),
    "standard_t(4": stats.t(4),
    "f(3, 7": stats.f(3, 7),
    "triangular(-1, 0, 3": stats.triang(0.25, -1, 4),
    "triangular(0, 1, 1": stats.triang(1),
    "power(0.4": stats.powerlaw(0.4),
    "wald(2, 3": stats.invgauss(2 / 3, scale=3),
    "noncentral_chisquare(0.5, 3": stats.ncx2(0.5, 3),
    "noncentral_f(3, 7, 2": stats.ncf(3, 7, 2),
    "vonmises(0, 0": stats.uniform(-np.pi, 2 * np.pi),
    "vonmises(0, 2": stats.vonmises(2),
    "vonmises(2 * pi, 1e8": stats.norm(0, 1e-4),
}
DISCRETE = {
    **{f"poisson({mean}": stats.poisson(mean) for mean in (0.3, 9.9, 10, 40, 1e6)},
    **{
        f"binomial({n}, {p}": stats.binom(n, p)
        for n, p in ((1, 0.5), (19, 0.5), (20, 0.5), (100, 0.97), (400, 0.7), (10**12, 3e-11))
    },
    "negative_binomial(2.5, 0.2": stats.nbinom(2.5, 0.2),
    "geometric(0.1": stats.geom(0.1),
    "logseries(0.9": stats.logser(0.9),
    "zipf(3": stats.zipf(3),
    "hypergeometric(7, 12, 15": stats.hypergeom(19, 7, 15),
    "integers(-3, 8": stats.randint(-3, 8),
    "random_integers(6": stats.randint(1, 7),
    "randint(1000": stats.randint(0, 1000),
    "choice(7": stats.randint(0, 7),
    "choice(4, p=[0.1, 0, 0.6, 0.3]": stats.rv_discrete(values=([0, 2, 3], [0.1, 0.6, 0.3])),
}


def call(opening, rest):
    return f"random.{opening}{'' if opening.endswith('(') else ', '}{rest})"


def draw_all(server, laws, rest):
    return server.run(", ".join(call(opening, rest) for opening in laws))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_continuous_laws(server, dtype):
    samples = draw_all(server, CONTINUOUS, f"size={COUNT // 2}, dtype='{dtype}', seed=1")
    for (name, law), sample in zip(CONTINUOUS.items(), samples, strict=True):
        assert sample.dtype == dtype and stats.kstest(sample, law.cdf).pvalue > LEAST_P, name


def test_discrete_laws(server):
    jitter = np.random.default_rng(0).random(COUNT)
    samples = draw_all(server, DISCRETE, f"size={COUNT}, seed=2")
    for (name, law), sample in zip(DISCRETE.items(), samples, strict=True):
        # Spread over its own step of the distribution function, each value is uniform.
        values, places = np.unique(sample, return_inverse=True)
        levels = law.cdf(values - 1)[places] + jitter * law.pmf(values)[places]
        assert sample.dtype == "int64" and (law.pmf(values) > 0).all(), name
        assert stats.kstest(levels, "uniform").pvalue > LEAST_P, name


def test_the_components_of_vectors_follow_their_laws(server):
    alpha, chances = np.array([0.2, 2, 5]), np.array([0.2, 0, 0.5, 0.3, 0])
    program = "random.dirichlet(a, (2, n), seed=1), random.multinomial(30, p, n, seed=1)"
    shares, counts = server.run(program, a=alpha, p=chances, n=9999)
    assert shares.shape == (2, 9999, 3) and np.allclose(shares.sum(-1), 1)
    for a, sample in zip(alpha, shares[1].T, strict=True):
        assert stats.kstest(sample, stats.beta(a, alpha.sum() - a).cdf).pvalue > LEAST_P
    assert counts.dtype == "int64" and (counts.sum(1) == 30).all()
    jitter = np.random.default_rng(0).random(len(counts))
    for chance, sample in zip(chances, counts.T, strict=True):
        law = stats.binom(30, chance)
        levels = law.cdf(sample - 1) + jitter * law.pmf(sample)
        assert stats.kstest(levels, "uniform").pvalue > LEAST_P
    assert server.run("random.multinomial([3, 9], ones(200) / 200).sum(1)").tolist() == [3, 9]
    bad = """dirichlet([1, -1]); dirichlet(1); multinomial(-1, [1]); multinomial(1, [])
        multinomial(1, [0.7, 0.7, 0]); triangular(0, 2, 1); negative_binomial(1e30, 0.5); zipf(1)
        logseries(1); hypergeometric(1, 1, 3); hypergeometric([1], 1, 3); wald(0, 1); power(0)
        vonmises(0, -1); noncentral_f(1, 1, -1); multivariate_hypergeometric([1, 2], 4)"""
    for call in bad.replace("\n", ";").split(";"):
        with pytest.raises(ApiError, match="ValueError"):
            server.run(f"random.{call.strip()}")


def test_urns_and_lines(server):
    program = """x = arange(60).reshape(3, 20)
(random.multivariate_hypergeometric([5, 0, 9, 2, 4], 8, 2000, seed=1),
 random.hypergeometric(10**9, 3 * 10**9, 2 * 10**9, 2000, seed=1), random.tomaxint(2000, seed=1),
 random.permuted(x, axis=1, seed=1), random.permuted(x, seed=1))"""
    picks, many, words, lines, mixed = server.run(program)
    assert (picks.sum(1) == 8).all()
    jitter = np.random.default_rng(0).random(len(picks))
    for stock, sample in zip([5, 0, 9, 2, 4], picks.T, strict=True):
        places, law = np.arange(9), stats.hypergeom(20, stock, 8)
        levels = law.cdf(places - 1)[sample] + jitter * law.pmf(places)[sample]
        assert stats.kstest(levels, "uniform").pvalue > LEAST_P
    assert stats.kstest(many, stats.norm(5e8, np.sqrt(2e9 * 3 / 32)).cdf).pvalue > LEAST_P
    assert stats.kstest(words / 2**63, "uniform").pvalue > LEAST_P
    assert_same(np.sort(lines), np.arange(60).reshape(3, 20))
    assert (lines[0] + 20 != lines[1]).any() and mixed[0].max() >= 20
    assert_same(np.sort(mixed, None), np.arange(60))


def test_draws_into_an_array(server):
    for law in ("random(", "standard_normal(", "standard_exponential(", "standard_gamma(2"):
        program = f"x = zeros((2, 3)); {call(law, 'out=x, seed=1')}; x, "
        assert_same(*server.run(program + call(law, "(2, 3), seed=1")))
        for bad in ("out=zeros(2, 'f4')", "3, out=zeros(2)", "out=zeros(4)[::2]"):
            with pytest.raises(ApiError, match="TypeError" if "f4" in bad else "ValueError"):
                server.run(call(law, bad))


FROZEN = {
    "integers(1000": [468, 340, 126],
    "integers(3 * 2**62, dtype=uint64": [
        6482921685144056894,
        4715839324557376641,
        1746674062638082446,
    ],
    "exponential(2": [1.2644297517950362, 0.8336433491317148, 0.26992163718567375],
    "gamma(0.5": [0.0016864577743183513, 0.13774133109681702, 0.031099758035627232],
    "beta(2, 5": [0.4959269815893208, 0.22004896966478574, 0.21904964622454318],
    "standard_t(4": [-1.7159033666949781, 0.4479259062663317, 1.0799048611388091],
    "poisson(3": [3, 2, 1],
    "poisson(300": [303, 318, 303],
    "binomial(9, 0.7": [6, 7, 8],
    "binomial(900, 0.3": [273, 284, 273],
    "choice(50, replace=False": [26, 41, 34],
}
OTHERS = (
    "special.erfinv(x), special.ndtri(x), special.gamma(x), special.gammaln(x), special.erfc(x)"
)


def test_the_streams_never_change(server):
    for opening, sample in zip(FROZEN, draw_all(server, FROZEN, "size=3, seed=42"), strict=True):
        np.testing.assert_allclose(sample, FROZEN[opening], 1e-12, err_msg=opening)


@pytest.mark.slow
@pytest.mark.one_build
def test_the_device_code_agrees_on_the_stand_in(server):
    draws = ", ".join(call(opening, "size=49, seed=1") for opening in FROZEN)
    program = f"x = rand(99, seed=2); concatenate([{draws}, {OTHERS}])"
    with standin_server() as standin:
        assert_same(standin.run(program), server.run(program), 4096)


def test_large_parameters_do_not_cancel(server):
    program = "(random.poisson(1e17, n, seed=3) - 10**17) / sqrt(1e17), "
    program += "(random.binomial(10**17, 0.5, n, seed=3) - 5 * 10**16) / sqrt(2.5e16)"
    for sample in server.run(program, n=COUNT):
        assert stats.kstest(sample, "norm").pvalue > LEAST_P


def test_chunks_of_a_stream_can_be_drawn_apart(server):
    laws = ["random(", "standard_normal(", "beta(2, 3", "poisson(30", "integers(99", "choice(5"]
    laws += ["zipf(2", "multivariate_hypergeometric([3, 4, 5], 6"]
    laws.append("multivariate_normal([0, 1], eye(2)")
    laws += ["dirichlet([1, 2]", "multinomial(9, [0.2, 0.3, 0.5]"]
    whole, part = (
        draw_all(server, laws, f"{size}, seed=4") for size in ("size=40", "size=9, offset=31")
    )
    assert_same(part, tuple(sample[31:] for sample in whole), 4)
    far = server.run(
        "rand(2, 2, seed=4, offset=2**50 + 1).T.ravel(), rand(5, seed=4, offset=2**50)"
    )
    assert_same(far[0], far[1][[1, 3, 2, 4]])


def test_integers_cover_their_range_without_bias(server):
    for dtype in ("bool", "int8", "uint8", "int64", "uint64"):
        low, high = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        sample = server.run(f"integers({low}, {high}, 9999, '{dtype}', endpoint=True, seed=5)")
        assert sample.dtype == dtype and abs((sample > (low + high) // 2).mean() - 0.5) < 0.02
    # Without rejection, one value in three would come twice as often as the others.
    thirds = server.run(f"integers(3 * 2**62, size={COUNT}, dtype=uint64, seed=5) % 3")
    assert stats.chisquare(np.bincount(thirds.astype(int))).pvalue > LEAST_P
    sample = server.run("integers([0, 10], [[12], [20]], (500, 2, 2), seed=5)")
    assert sample.min(0).tolist() == [[0, 10]] * 2 and sample.max(0).tolist() == [
        [11, 11],
        [19, 19],
    ]


def test_parameters_broadcast_and_may_be_degenerate(server):
    assert_same(server.run("normal([[1], [2]], zeros(3))"), np.array([[1.0] * 3, [2.0] * 3]))
    program = (
        "poisson(0), binomial(5, [0, 1]), binomial(0, 0.5), random.gamma(0), random.geometric(1)"
    )
    assert [part.tolist() for part in server.run(program)] == [0, [0, 5], 0, 0, 1]
    assert server.run("integers(0, size=0), choice(0, 0), permutation(0)")[0].shape == (0,)


def test_permutations_and_picks_without_replacement(server):
    program = """
firsts = zeros((2, 300), int)
for i in range(300):
    firsts[0, i] = permutation(3, seed=(6, i))[0]
    firsts[1, i] = choice(3, 2, False, [0.1, 0.3, 0.6], seed=(6, i))[0]
x = arange(12).reshape(3, 4); y = x.copy(); random.shuffle(y, axis=1, seed=7)
firsts, y, permutation(x, axis=1, seed=7), choice(1000, (30, 30), False), choice(x, 5, axis=1)
"""
    firsts, shuffled, permuted, picked, columns = server.run(program)
    for row, chances in zip(firsts, ([1 / 3] * 3, [0.1, 0.3, 0.6]), strict=True):
        assert stats.chisquare(np.bincount(row), 300 * np.array(chances)).pvalue > LEAST_P
    assert_same(shuffled, permuted)
    assert sorted(shuffled[0]) == [0, 1, 2, 3] and (np.diff(shuffled, axis=0) == 4).all()
    assert len(np.unique(picked)) == 900 and columns.shape == (3, 5)


def test_multivariate_normal(server):
    cov = np.array([[4, 2, 2], [2, 2, 2], [2, 2, 2.0]])
    x = server.run(f"multivariate_normal([1, 2, 3], cov, (2, {COUNT // 2}), seed=8)", cov=cov)
    assert x.shape == (2, COUNT // 2, 3) and abs(x.mean((0, 1)) - [1, 2, 3]).max() < 0.04
    assert abs(np.cov(x.reshape(-1, 3).T) - cov).max() < 0.1 and np.allclose(
        x[..., 2] - x[..., 1], 1, atol=1e-6
    )


def test_sobol_points_are_scipys(server):
    with warnings.catch_warnings(action="ignore"):
        expected = stats.qmc.Sobol(40, scramble=False).random(1100)
    points, tail, shifted = server.run(
        "sobol(1000, 40), sobol(99, 40, offset=1001), sobol(256, 3, seed=1)"
    )
    assert_same((points, tail), (expected[:1000], expected[1001:]))
    assert (np.arange(256) == np.sort((shifted * 256).astype(int), 0).T).all() and shifted[0].all()


def test_mrg32k3a(server):
    program = "rand(n, seed=1, generator=g), random.gamma(2, size=n, seed=1, generator=g), "
    uniform, gamma, other = server.run(
        program + "rand(n, seed=1, generator='xorwow')", n=9999, g="mrg32k3a"
    )
    assert stats.kstest(uniform, "uniform").pvalue > LEAST_P and (uniform != other).all()
    assert stats.kstest(gamma, stats.gamma(2).cdf).pvalue > LEAST_P


@pytest.mark.parametrize(
    ("program", "text"),
    [
        ("normal(0, -1)", "scale must not be negative"),
        ("normal(0, arange(3) - 1)", "parameter"),
        ("poisson(nan)", "lam must be from 0"),
        ("binomial(5, arange(3.0))", "parameter"),
        ("random.beta(0, 1)", "a must be above 0"),
        ("normal(zeros(3), size=2)", "broadcast"),
        ("normal(zeros((3, 1)), size=2)", "smaller"),
        ("normal(1j)", "complex"),
        ("uniform(dtype=int)", "float16"),
        ("integers(5, 5)", "no integer"),
        ("integers(arange(3), 2)", "parameter"),
        ("integers(257, dtype=uint8)", "out of bounds"),
        ("integers(arange(255, 258), dtype=uint8)", "parameter"),
        ("choice(0)", "too few"),
        ("choice(3, 4, replace=False)", "too few"),
        ("choice(3, p=[0.5, 0.5])", "shape"),
        ("choice(2, p=[0.5, 0.6])", "add up to 1"),
        ("choice(2, p=[-1, 2])", "negative"),
        ("choice(2, 2, False, [1, 0])", "enough"),
        ("multivariate_normal([0, 0], [[1, 2], [2, 1]])", "semidefinite"),
        ("multivariate_normal([0, 0], [[1, 0.5], [0, 1]])", "symmetric"),
        ("rand(3, offset=-1)", "offset"),
        ("rand(3, offset=1, generator='xorwow')", "philox"),
        ("sobol(3, 20001)", "20000"),
    ],
)
def test_a_wrong_draw_says_why(server, program, text):
    with pytest.raises(ApiError, match=f"^400.*{text}"):
        server.run(program)
