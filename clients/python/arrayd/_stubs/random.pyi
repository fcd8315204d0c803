# Written by tests/stubs.py from the server's table.
from typing import Any

def randn(
    *shape: Any, dtype: Any = float, seed: Any = None, offset: Any = 0, generator: Any = "philox"
) -> Any:
    """Standard normal values."""

def rand(
    *shape: Any, dtype: Any = float, seed: Any = None, offset: Any = 0, generator: Any = "philox"
) -> Any:
    """Uniform values in [0, 1)."""

def standard_normal(
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
    out: Any = None,
) -> Any:
    """As randn, with the shape as one argument."""

def random(
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
    out: Any = None,
) -> Any:
    """As rand, with the shape as one argument."""

def random_sample(
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
    out: Any = None,
) -> Any:
    """As rand, with the shape as one argument."""

def ranf(
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
    out: Any = None,
) -> Any:
    """As rand, with the shape as one argument."""

def sample(
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
    out: Any = None,
) -> Any:
    """As rand, with the shape as one argument."""

def sobol(n: Any, d: Any = 1, *, dtype: Any = float, seed: Any = None, offset: Any = 0) -> Any:
    """n points of Sobol's sequence in d dimensions; a seed shifts their digits at random."""

def integers(
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = ...,
    endpoint: Any = False,
    *,
    seed: Any = None,
    offset: Any = 0,
) -> Any:
    """Integers from low up to high, or from 0 up to low."""

def randint(
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
) -> Any:
    """As integers, without endpoint."""

def vonmises(
    mu: Any, kappa: Any, size: Any = None, dtype: Any = ..., *, seed: Any = None, offset: Any = 0
) -> Any:
    """Angles from -pi to pi, gathered about mu."""

def zipf(a: Any, size: Any = None, dtype: Any = ..., *, seed: Any = None, offset: Any = 0) -> Any:
    """Counts from 1 whose chances go as k ** -a, as far as int64 reaches."""

def hypergeometric(
    ngood: Any,
    nbad: Any,
    nsample: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
) -> Any:
    """Counts of good items among nsample that are picked without replacement."""

def multivariate_hypergeometric(
    colors: Any,
    nsample: Any,
    size: Any = None,
    method: Any = "marginals",
    *,
    seed: Any = None,
    offset: Any = 0,
) -> Any:
    """The same for items of several colours: a count of each."""

def choice(
    a: Any,
    size: Any = None,
    replace: Any = True,
    p: Any = None,
    axis: Any = 0,
    shuffle: Any = True,
    *,
    dtype: Any = None,
    seed: Any = None,
    offset: Any = 0,
) -> Any:
    """Picks from an array, or from the integers below a."""

def permutation(x: Any, axis: Any = 0, *, dtype: Any = None, seed: Any = None) -> Any:
    """An array, or the integers below x, in a random order."""

def shuffle(x: Any, axis: Any = 0, *, seed: Any = None) -> Any:
    """Permutes an array in place."""

def permuted(x: Any, *, axis: Any = None, out: Any = None, seed: Any = None) -> Any:
    """Each line along an axis in a random order of its own; without an axis, all the
    elements."""

def random_integers(
    low: Any, high: Any = None, size: Any = None, *, seed: Any = None, offset: Any = 0
) -> Any:
    """Integers from low to high inclusive, or from 1 to low."""

def tomaxint(size: Any = None, *, seed: Any = None, offset: Any = 0) -> Any:
    """Integers from 0 to the largest int64."""

def uniform(
    low: Any = 0.0,
    high: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Uniform values."""

def normal(
    loc: Any = 0.0,
    scale: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Normal values."""

def lognormal(
    mean: Any = 0.0,
    sigma: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """exp of normal values."""

def exponential(
    scale: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Waiting times with the mean scale."""

def standard_exponential(
    size: Any = None,
    dtype: Any = ...,
    method: Any = "zig",
    out: Any = None,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Waiting times with the mean 1. Both methods give the same."""

def laplace(
    loc: Any = 0.0,
    scale: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Laplace's distribution."""

def logistic(
    loc: Any = 0.0,
    scale: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """The logistic distribution."""

def gumbel(
    loc: Any = 0.0,
    scale: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Gumbel's distribution of maxima."""

def rayleigh(
    scale: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Rayleigh's distribution."""

def weibull(
    a: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Weibull's distribution."""

def pareto(
    a: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Pareto's second distribution, from 0 on."""

def standard_cauchy(
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Cauchy's distribution."""

def triangular(
    left: Any,
    mode: Any,
    right: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """The triangular distribution."""

def power(
    a: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Values from 0 to 1 whose density grows as x ** (a - 1)."""

def wald(
    mean: Any,
    scale: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """The inverse Gaussian distribution."""

def poisson(
    lam: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Counts of events with the mean lam."""

def binomial(
    n: Any,
    p: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Counts of successes in n trials."""

def negative_binomial(
    n: Any,
    p: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Counts of failures before n successes."""

def geometric(
    p: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Counts of trials up to the first success."""

def logseries(
    p: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Counts from 1 whose chances go as p ** k / k."""

def gamma(
    shape: Any,
    scale: Any = 1.0,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """The gamma distribution."""

def standard_gamma(
    shape: Any,
    size: Any = None,
    dtype: Any = ...,
    out: Any = None,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """The same with the scale 1."""

def beta(
    a: Any,
    b: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """The beta distribution."""

def chisquare(
    df: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """The chi-squared distribution."""

def standard_t(
    df: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Student's distribution."""

def f(
    dfnum: Any,
    dfden: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Fisher's distribution."""

def noncentral_chisquare(
    df: Any,
    nonc: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """The noncentral chi-squared distribution."""

def noncentral_f(
    dfnum: Any,
    dfden: Any,
    nonc: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Fisher's distribution with a noncentral numerator."""

def multivariate_normal(
    mean: Any,
    cov: Any,
    size: Any = None,
    check_valid: Any = "warn",
    tol: Any = 1e-06,
    *,
    method: Any = "svd",
    dtype: Any = float,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Normal vectors with a covariance. Every method gives the same."""

def dirichlet(
    alpha: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """Shares that sum to 1."""

def multinomial(
    n: Any,
    pvals: Any,
    size: Any = None,
    dtype: Any = ...,
    *,
    seed: Any = None,
    offset: Any = 0,
    generator: Any = "philox",
) -> Any:
    """How often each outcome comes in n trials."""
